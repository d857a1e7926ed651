"""Single ops on small and large float32 tensors, beside PyTorch and plain NumPy."""

import timeit
import tracemalloc
from collections.abc import Iterator, Sequence
from types import ModuleType

import numpy as np
import torch

import tensorlite

from .measure import ROUNDS, output_of, print_race, print_table, race

RIVALS = ("tensorlite", "PyTorch", "NumPy")
SOFTMAX = "(e := np.exp(a - a.max({0}, keepdims=True))) / e.sum({0}, keepdims=True)"

# Each op, and the nearest NumPy where that is spelled differently.
SMALL = {
    "a + b": None,
    "a * b": None,
    "a / b": None,
    "a * 2.0": None,
    "a + row": None,
    "a.T + b": None,
    "a ** 2": None,
    "a > b": None,
    "scratch.add_(b)": "np.add(scratch, b, scratch)",
    "a.exp()": "np.exp(a)",
    "a.relu()": "np.maximum(a, 0)",
    "a.clamp(0, 1)": "a.clip(0, 1)",
    "torch.where(mask, a, b)": "np.where(mask, a, b)",
    "a.transpose(0, 1)": "a.swapaxes(0, 1)",
    "a.view(-1)": "a.reshape(-1)",
    "a.reshape(4, 16)": None,
    "a.unsqueeze(0)": "a[None]",
    "a.permute(1, 0)": "a.transpose(1, 0)",
    "a[2]": None,
    "a[:, 1:5]": None,
    "a[2, 3].item()": None,
    "a[mask]": None,
    "a.index_select(0, rows)": "a.take(rows, 0)",
    "a.gather(1, index)": "np.take_along_axis(a, index, 1)",
    "torch.cat([a, b])": "np.concatenate([a, b])",
    "a.sum()": None,
    "a.sum(dim=1)": "a.sum(1)",
    "a.mean()": None,
    "a.max()": None,
    "a.argmax(1)": None,
    "a.softmax(1)": SOFTMAX.format(1),
    "a.to(torch.float64)": "a.astype(np.float64)",
    "a.long()": "a.astype(np.int64)",
    "a.clone()": "a.copy()",
    "a @ b": None,
    "torch.zeros(8, 8)": "np.zeros((8, 8), np.float32)",
    "torch.arange(64)": "np.arange(64)",
    "torch.tensor(numbers)": "np.array(numbers, np.float32)",
}
LARGE = {
    "a + b": None,
    "a * row": None,
    "a * 2.0": None,
    "a[:, ::2] + b[:, ::2]": None,
    "a.T + b.T": None,
    "a.exp()": "np.exp(a)",
    "a.tanh()": "np.tanh(a)",
    "a > b": None,
    "a.sum()": None,
    "a.sum(0)": None,
    "a.sum(1)": None,
    "a.T.sum(1)": None,
    "a.mean()": None,
    "a.mean(0)": None,
    "a.mean(1)": None,
    "a.argmax()": None,
    "a.argmax(0)": None,
    "a.argmax(1)": None,
    "a.softmax(1)": SOFTMAX.format(1),
    "a.softmax(0)": SOFTMAX.format(0),
    "a.T.contiguous()": "a.T.copy()",
    "a.index_select(0, rows)": "a.take(rows, 0)",
    "a.index_select(1, columns)": "a.take(columns, 1)",
    "a.gather(1, index)": "np.take_along_axis(a, index, 1)",
    "a.masked_fill(mask, 0.0)": "np.where(mask, np.float32(0), a)",
    "torch.cat([a, b], 1)": "np.concatenate([a, b], 1)",
    "a.to(torch.uint8)": "a.clip(0, 255).astype(np.uint8)",
    "a.double()": "a.astype(np.float64)",
    "a.bfloat16()": "(a.view(np.uint32) >> 16).astype(np.uint16)",
    "a.half()": "a.astype(np.float16)",
    "a @ b.T": None,
    "half @ half.T": "half.astype(np.float32) @ half.T.astype(np.float32)",
}
SMALL_SHAPE, LARGE_SHAPE = (8, 8), (1950, 2100)
VIEWS = ("a.transpose(0, 1)", "a[1:, ::2]", "a.view(-1)", "a.unsqueeze(0)", "a.unfold(0, 3, 2)")


def scopes_for(
    shape: tuple[int, int], libraries: Sequence[ModuleType] = (tensorlite, torch)
) -> list[dict[str, object]]:
    """The same operands for each library, and then for NumPy."""
    rng = np.random.default_rng(0)
    height, width = shape
    a, b, scratch = (rng.standard_normal(shape, np.float32) for _ in range(3))
    arrays = {
        "a": a, "b": b, "scratch": scratch, "row": b[0].copy(), "mask": a > b,
        "rows": rng.integers(height, size=height), "columns": rng.integers(width, size=width),
        "index": rng.integers(width, size=shape), "half": a[:500, :500].astype(np.float16),
    }  # fmt: skip
    shared = {"np": np, "numbers": a.ravel()[:64].tolist()}
    return [
        {"torch": library, **shared, **{name: library.tensor(x) for name, x in arrays.items()}}
        for library in libraries
    ] + [shared | arrays]


def _races(
    ops: dict[str, str | None], shape: tuple[int, int], pause: bool
) -> Iterator[tuple[str, list[float]]]:
    scopes = scopes_for(shape)
    for code, in_numpy in ops.items():
        codes = (code, code, in_numpy or code)
        timers = [timeit.Timer(c, globals=scope) for c, scope in zip(codes, scopes, strict=True)]
        yield f"`{code}`", race(*timers, pause=pause)


def small() -> None:
    print_race("Small tensors: 8 x 8", RIVALS, "µs", _races(SMALL, SMALL_SHAPE, pause=False))


def large() -> None:
    title = f"Large tensors: {LARGE_SHAPE[0]} x {LARGE_SHAPE[1]}"
    print_race(title, RIVALS, "ms", _races(LARGE, LARGE_SHAPE, pause=True))


def views() -> None:
    scopes = [scopes_for(shape)[0] for shape in (LARGE_SHAPE, SMALL_SHAPE)]
    results = ((f"`{c}`", race(*[timeit.Timer(c, globals=s) for s in scopes])) for c in VIEWS)
    print_race("Views at two sizes", ("4 million elements", "64 elements"), "µs", results)


_PLAIN_TIMINGS = """
import sys, timeit, tensorlite as torch
a = b = torch.ones(8, 8)
if sys.argv[1] == "used":
    named, sparse = a.rename("A", "B"), a.to_sparse()
    for _ in range(1000):
        (named + named).exp().transpose(0, 1).sum("A")[2], sparse @ a
print(*[min(timeit.repeat(code, globals=globals(), number=500, repeat=40)) / 500
        for code in sys.argv[2:]])
"""


def other_kinds() -> None:
    """Plain tensors in a process that has used named and sparse ones, and in one that has not."""
    codes = ("a + b", "a.exp()", "a.transpose(0, 1)", "a[2]", "a.sum(dim=1)", "a @ b")

    def timings(state: str) -> list[float]:
        return list(map(float, output_of(_PLAIN_TIMINGS, state, *codes).split()))

    best = np.min([[timings("used"), timings("never loaded")] for _ in range(ROUNDS)], axis=0)
    results = zip([f"`{code}`" for code in codes], best.T.tolist(), strict=True)
    title = "Plain tensors beside named and sparse ones"
    print_race(title, ("with those in use", "without"), "µs", results)


def scaling() -> None:
    """Time at ten times the size, and the memory that an op needs beyond its result."""
    height, width = LARGE_SHAPE
    scopes = [scopes_for(shape)[0] for shape in (LARGE_SHAPE, (height * 10, width))]
    for scope in scopes:
        exec("narrow = a.bfloat16()", scope)

    def scratch(code: str, scope: dict[str, object]) -> float:
        tracemalloc.start()
        result = eval(code, scope)
        kept, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        del result
        return (peak - kept) / 2**20

    def rows() -> Iterator[list[str | float]]:
        for code in (
            "a * row", "a.sigmoid()", "narrow * 2", "a.to(torch.uint8)", "a.sum(0)", "narrow.sum()",
            "a.argmax(0)", "a.softmax(1)", "a.T.contiguous()", "a.gather(1, index)",
            "a.masked_fill(mask, 0.0)", "repr(narrow)",
        ):  # fmt: skip
            once, tenfold = race(*[timeit.Timer(code, globals=scope) for scope in scopes])
            yield [f"`{code}`", tenfold / once, *[scratch(code, s) for s in scopes]]

    header = ["", "time, 41M over 4.1M", "scratch at 4.1M, MB", "scratch at 41M, MB"]
    print_table("Ten times the elements", header, rows())
