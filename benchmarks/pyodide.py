"""tensorlite in Pyodide, under Node, beside native PyTorch on one thread."""

import json
import tempfile
import time
import timeit
from collections.abc import Iterable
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
# A slow spell of a shared machine can last through a whole turn, so each rival keeps its best.
TURNS = 4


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


def timings(library: ModuleType, model: str | Path) -> dict[str, float]:
    """Seconds for each row that both rivals run."""
    scope = {"F": library.nn.functional, "x": library.randn(1000, 1000)}
    found = {code: best(timeit.Timer(code, globals=scope)) for code in ACTIVATIONS}
    found |= {name: best(timeit.Timer(build(library))) for name, build in STEPS.items()}
    return found | {"distilgpt2": seconds_per_token(library, model)}


def pyodide() -> None:
    import torch

    import tensorlite
    from tests.pyodide.kit import make_kit, run_in_pyodide

    model, threads = example_for(tensorlite, "gpt2/gpt2.py").find(MODEL), torch.get_num_threads()
    torch.set_num_threads(1)
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as folder:
        kit = make_kit(Path(folder))
        for _ in range(TURNS):
            ours.append(json.loads(run_in_pyodide(kit, "benchmarks/in_pyodide.py", model=model)))
            theirs.append(timings(torch, model) | ours[-1].pop("NumPy"))
    torch.set_num_threads(threads)

    def rows(names: Iterable[str]) -> list[tuple[str, list[float]]]:
        return [(n, [min(turn[n] for turn in turns) for turns in (ours, theirs)]) for n in names]

    rivals = ("tensorlite in Pyodide", "native PyTorch")
    print_race("Matrix products in Pyodide", ("tensorlite", "NumPy"), "ms", rows(PRODUCTS))
    print_race("A million elements", rivals, "ms", rows(ACTIVATIONS))
    print_race("One training step", rivals, "ms", rows(STEPS))
    print_race("One generated token", rivals, "ms", rows(["distilgpt2"]))
