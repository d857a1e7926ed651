"""Devices: where a tensor lives, what it costs there, and how to size up a model for nothing."""

import tensorlite as torch
from tensorlite import nn

MIB = 2**20

# Only this line is not PyTorch. Without it, the lesson needs a real GPU.
torch.cuda.simulate("64MiB")
print("The GPU:", torch.cuda.get_device_name())

print("\nMoving a tensor copies it:")
on_cpu = torch.tensor([1.0, 2.0])
on_gpu = on_cpu.to("cuda")
on_gpu += 10
print(on_cpu, on_gpu)

print("\nAn op needs all its tensors on one device, and NumPy needs the CPU:")
try:
    on_cpu + on_gpu
except RuntimeError as error:
    print(error)
try:
    on_gpu.numpy()
except TypeError as error:
    print(error)
print(on_gpu.cpu().numpy())
del on_gpu


def report(what: str) -> None:
    print(f"  {what:34}{torch.cuda.memory_allocated() / MIB:3.0f} MiB")


print("\nTraining with Adam takes four times the memory of the weights:")
model = nn.Linear(1024, 1024, bias=False).to("cuda")
optimizer = torch.optim.Adam(model.parameters())
report("1024 x 1024 weights of 4 bytes")
model(torch.ones(1, 1024, device="cuda")).sum().backward()
report("and their gradients")
optimizer.step()
report("and Adam's two averages")

print("\nA batch of 64 MiB does not fit beside them:")
try:
    torch.ones(16384, 1024, device="cuda")
except torch.OutOfMemoryError as error:
    print(str(error).partition(" GPU 0")[0])

print("\nOn `meta`, a tensor has a shape and no values, so any model fits:")
with torch.device("meta"):
    block = nn.TransformerEncoderLayer(4096, 32, 16384, batch_first=True)
    large = nn.Sequential(nn.Embedding(32000, 4096), nn.TransformerEncoder(block, 32))
    hidden = large(torch.randint(32000, (1, 512)))
count = sum(parameter.numel() for parameter in large.parameters())
print(f"{count:,} parameters would take {count * 4 / 2**30:.1f} GiB")
print(hidden.detach())
try:
    hidden.sum().item()
except RuntimeError as error:
    print(error)

print("\nA model built on `meta` takes saved weights as they are, with no copy:")
with torch.device("meta"):
    small = nn.Linear(2, 1)
small.load_state_dict({"weight": torch.tensor([[3.0, 4.0]]), "bias": torch.ones(1)}, assign=True)
print(small(torch.ones(2)))
