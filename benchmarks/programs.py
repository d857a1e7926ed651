"""Whole programs: a backward pass, a training step, a lesson from process start."""

import statistics
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType

import torch

import tensorlite

from .measure import ROUNDS, output_of, print_race, print_table, race_calls, run_process, typical
from .pyodide import MODEL, seconds_per_token
from .training import STEPS, example_for

LIBRARIES = (tensorlite, torch)
RIVALS = ("tensorlite", "PyTorch")
ROOT = Path(__file__).parents[1]
LESSON = ROOT / "examples" / "language_model_batch.py"
_IMPORT = """
import numpy, sys, time
sys.path.insert(0, sys.argv[1])
start = time.perf_counter()
import tensorlite
print(time.perf_counter() - start)"""


def _two_layers(library: ModuleType, batch: int) -> Callable[[], None]:
    library.manual_seed(0)
    inputs, targets = library.randn(batch, 32), library.randn(batch, 10)
    shapes = [(32, 64), (64,), (64, 10), (10,)]
    w1, b1, w2, b2 = weights = [library.randn(shape, requires_grad=True) for shape in shapes]

    def step() -> None:
        for weight in weights:
            weight.grad = None
        outputs = (inputs @ w1 + b1).relu() @ w2 + b2
        ((outputs - targets) ** 2).mean().backward()

    return step


def backward() -> None:
    results = (
        (f"batch {batch}", race_calls(*[_two_layers(lib, batch) for lib in LIBRARIES], pause=True))
        for batch in (4, 32, 256)
    )
    print_race("Forward and backward of a 32-64-10 network", RIVALS, "µs", results)


def training() -> None:
    results = (
        (name, race_calls(*[build(library) for library in LIBRARIES], pause=True))
        for name, build in STEPS.items()
    )
    print_race("One training step", RIVALS, "ms", results)


def _typical_runs(first: str, second: str) -> list[tuple[float, float]]:
    runs = [(run_process(first), run_process(second)) for _ in range(ROUNDS)]
    figures = typical([(a[0], b[0], a[1], b[1]) for a, b in runs])
    return [(figures[0], figures[2]), (figures[1], figures[3])]


def startup() -> None:
    def rows() -> Iterator[list[str | float]]:
        lesson = LESSON.read_text("utf-8")
        ours, theirs = _typical_runs(
            lesson, lesson.replace("import tensorlite as", "import torch as")
        )
        yield [f"{LESSON.name}, ms", ours[0] * 1e3, theirs[0] * 1e3, ours[0] / theirs[0]]
        yield [f"{LESSON.name}, peak MB", ours[1], theirs[1], ours[1] / theirs[1]]

    print_table("From process start", ["", *RIVALS, "ratio"], rows())
    times = [float(output_of(_IMPORT, str(ROOT))) * 1e3 for _ in range(2 * ROUNDS + 1)]
    row: list[str | float] = ["`import tensorlite`", statistics.median(times)]
    print_table("What the import adds to NumPy's", ["", "ms"], [row])


def gpt2() -> None:
    """The lesson's speed, and the peak memory of a whole run of it."""
    folder = example_for(tensorlite, "gpt2/gpt2.py").find(MODEL)
    tokens = [("distilgpt2", [seconds_per_token(library, folder) for library in LIBRARIES])]
    print_race("One generated token", RIVALS, "ms", tokens)
    model = example_for(tensorlite, "gpt2/gpt2.py").load(folder)
    weights = sum(parameter.nbytes for parameter in model.parameters()) / 2**20
    _, peak = run_process((ROOT / "examples" / "gpt2" / "gpt2.py").read_text("utf-8"))
    header = ["", "the process's peak, MB", "the weights, MB", "ratio"]
    print_table(
        "Memory of the GPT-2 lesson", header, [["distilgpt2", peak, weights, peak / weights]]
    )
