"""What the simulated GPU costs, as a multiple of the time on the CPU with no simulation."""

import timeit

import tensorlite as torch
from tensorlite import nn

from .measure import output_of, print_race, typical

NAMES = ("8 x 8 add", "1M gelu", "512 x 512 matmul", "transformer step")


def _print_seconds(device: str) -> None:
    if device == "cuda":
        torch.cuda.simulate()
    with torch.device(device):
        small, large, square = torch.rand(8, 8), torch.rand(1 << 20), torch.rand(512, 512)
        model = nn.TransformerEncoderLayer(128, 4, 512, batch_first=True)
        batch = torch.rand(16, 64, 128)
    optimizer = torch.optim.AdamW(model.parameters())

    def step() -> None:
        optimizer.zero_grad()
        model(batch).square().mean().backward()
        optimizer.step()

    calls = [
        lambda: small + small,
        lambda: nn.functional.gelu(large),
        lambda: square @ square,
        step,
    ]
    for call, count in zip(calls, (1000, 3, 3, 1), strict=True):
        print(min(timeit.repeat(call, number=count, repeat=5)) / count)


def simulated_gpu() -> None:
    """Each device gets a process of its own, because a simulation cannot be switched off."""
    code = "import sys; from benchmarks import devices; devices._print_seconds(sys.argv[1])"
    rounds = [[output_of(code, device).split() for device in ("cuda", "cpu")] for _ in range(3)]
    results = [
        (name, typical([[float(times[place]) for times in pair] for pair in rounds]))
        for place, name in enumerate(NAMES)
    ]
    print_race("The simulated GPU", ("simulated", "CPU"), "µs", results)
