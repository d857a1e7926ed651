"""What `explain` costs: on the transformer example, and on a million tiny ops."""

import io
import runpy
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from pathlib import Path

import tensorlite as torch
from tensorlite import viz

from .measure import print_table

TRANSFORMER = Path(__file__).parents[1] / "examples" / "transformer.py"
MILLION = 1_000_000


def _transformer() -> None:
    with redirect_stdout(io.StringIO()):
        runpy.run_path(str(TRANSFORMER), run_name="__main__")


def _tiny_ops(count: int = MILLION) -> None:
    x = torch.zeros(4)
    for _ in range(count):
        x = x + 1


def _seconds(program: Callable[[], object]) -> float:
    start = time.perf_counter()
    program()
    return time.perf_counter() - start


def _row(name: str, program: Callable[[], None]) -> list[str | float]:
    pages = []

    def explained() -> None:
        with viz.explain() as trace:
            program()
        pages.append(trace._repr_html_())

    plain, traced = _seconds(program), _seconds(explained)
    return [name, plain, traced, traced / plain, len(pages[0].encode()) / 1e3]


def _kilobytes_kept(count: int) -> float:
    tracemalloc.start()
    with viz.explain():
        _tiny_ops(count)
        kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return kept / 1e3


def explain() -> None:
    def rows() -> Iterator[list[str | float]]:
        yield _row("examples/transformer.py", _transformer)
        yield _row("a million additions of 4 numbers", _tiny_ops)

    header = ["", "plain, s", "explained, s", "ratio", "KB of HTML"]
    print_table("Under `explain`, with pictures and HTML", header, rows())
    kept = ([f"{count:,} ops", _kilobytes_kept(count)] for count in (1000, 100_000))
    print_table("What a trace keeps", ["", "KB"], kept)
