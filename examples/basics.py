"""A first look: making tensors, asking about them, and doing arithmetic."""

import tensorlite as torch

print("A week of temperatures, morning and evening:")
celsius = torch.tensor(
    [[3.5, 4.0, 1.5, -2.0, 0.5, 6.0, 8.5], [7.0, 9.5, 4.0, 1.0, 5.5, 11.0, 12.5]]
)
print(celsius)
print("shape", celsius.shape, "| dims", celsius.dim(), "| elements", celsius.numel())
print("dtype", celsius.dtype, "| device", celsius.device)

print("\nArithmetic works on every element at once:")
print(celsius * 9 / 5 + 32)

print("\nA reduction removes the dim that you name:")
print("each day's mean    ", celsius.mean(dim=0))
print("each row's warmest ", celsius.max(dim=1).values)
print("frosty readings    ", (celsius < 0).sum())

print("\nA tensor with no dims is one number, and item() takes it out:")
average = celsius.mean()
print(average, average.shape, f"{average.item():.2f}")

print("\nTensors from nothing:")
print(torch.zeros(2, 3))
print(torch.arange(0, 10, 3))
print(torch.linspace(0, 1, 5))
print(torch.eye(2))

print("\nThe same seed gives the same random numbers:")
for _ in range(2):
    torch.manual_seed(7)
    print(torch.rand(3), torch.randint(1, 7, (5,)))

print("\n* multiplies element by element, and @ is the matrix product:")
quarter_turn = torch.tensor([[0, -1], [1, 0]])
print(quarter_turn * quarter_turn)
print(quarter_turn @ quarter_turn)
