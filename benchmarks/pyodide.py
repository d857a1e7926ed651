"""tensorlite in Pyodide, under Node, beside native PyTorch on one thread."""

import json
import tempfile
import time
import timeit
from pathlib import Path
from types import ModuleType

from .measure import print_race
from .training import STEPS, example_for

PRODUCTS = {
    "256 x 256": ((256, 256), (256, 256)),
    "512 x 512": ((512, 512), (512, 512)),
    "1024 x 1024": ((1024, 1024), (1024, 1024)),
    "8 of 256 x 256": ((8, 256, 256), (8, 256, 256)),
}
ACTIVATIONS = ("x.exp()", "x.tanh()", "x.sigmoid()", "x.relu()", "F.gelu(x)", "x.softmax(1)")
MODEL, TOKENS = "distilbert/distilgpt2", 30


def best(timer: timeit.Timer) -> float:
    """The quickest call in about a second, after a few that let the engine optimise."""
    once = timer.timeit(2) / 2
    return min(timer.repeat(max(2, min(int(1 / once), 200)), 1))


def seconds_per_token(library: ModuleType, folder: str | Path) -> float:
    """Of the GPT-2 lesson, once it has read its prompt."""
    tokens = example_for(library, "gpt2/gpt2.py").load(Path(folder)).generate([464], TOKENS + 2)
    next(tokens), next(tokens)
    start = time.perf_counter()
    count = len(list(tokens))
    return (time.perf_counter() - start) / count


def pyodide() -> None:
    import torch

    import tensorlite
    from tests.pyodide.kit import make_kit, run_in_pyodide

    model = example_for(tensorlite, "gpt2/gpt2.py").find(MODEL)
    with tempfile.TemporaryDirectory() as folder:
        kit = make_kit(Path(folder))
        ours = json.loads(run_in_pyodide(kit, "benchmarks/in_pyodide.py", model=model))
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    scope = {"F": torch.nn.functional, "x": torch.randn(1000, 1000)}
    rivals = ("tensorlite in Pyodide", "native PyTorch")
    products = [(name, ours[name]) for name in PRODUCTS]
    print_race("Matrix products in Pyodide", ("tensorlite", "NumPy"), "ms", products)
    ops = ((f"`{c}`", (ours[c], best(timeit.Timer(c, globals=scope)))) for c in ACTIVATIONS)
    print_race("A million elements", rivals, "ms", ops)
    steps = (
        (name, (ours[name], best(timeit.Timer(build(torch))))) for name, build in STEPS.items()
    )
    print_race("One training step", rivals, "ms", steps)
    tokens = [("distilgpt2", (ours["gpt2"], seconds_per_token(torch, model)))]
    print_race("One generated token", rivals, "ms", tokens)
    torch.set_num_threads(threads)
