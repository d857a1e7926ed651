"""How long each picture of a 100-million-element tensor takes, and how large its HTML is."""

import timeit
from collections.abc import Callable, Iterator

import tensorlite as torch

from .measure import print_table

SIDE = 10_000
REPEATS = 5


def _drawings() -> dict[str, Callable[[], object]]:
    from tensorlite import viz  # only now: from here on, autograd keeps details for `viz.graph`

    t = torch.linspace(-3, 3, SIDE * SIDE).view(SIDE, SIDE).requires_grad_()
    positive = t > 0
    rows = torch.arange(SIDE).flip(0)
    return {
        "a bare tensor": lambda: t,
        "`layout(t)`": lambda: viz.layout(t),
        "`layout(t, t.T, column_major=True)`": lambda: viz.layout(t, t.T, column_major=True),
        "`layout` of rank 4": lambda: viz.layout(t.view(100, 100, 100, 100)),
        "`broadcast(t, t[0])`": lambda: viz.broadcast(t, t[0]),
        "`index(t)[1:, ::2]`": lambda: viz.index(t)[1:, ::2],
        "`index(t)[positive]`": lambda: viz.index(t)[positive],
        "`cat([t, t], 1)`": lambda: viz.cat([t, t], 1),
        "`stack([t, t], 0)`": lambda: viz.stack([t, t], 0),
        "`gather`": lambda: viz.gather(t, 1, rows.expand(SIDE, SIDE)),
        "`index_select`": lambda: viz.index_select(t, 0, rows),
        "`mask(t, positive)`": lambda: viz.mask(t, positive),
        "`matmul(t, t)`": lambda: viz.matmul(t, t),
        "`reduce(t, 'sum', 1)`": lambda: viz.reduce(t, "sum", 1),
        "`heatmap(t)`": lambda: viz.heatmap(t),
        "`image(t)`": lambda: viz.image(t),
        "`bits(t[0, 0])`": lambda: viz.bits(t[0, 0]),
        "`graph(t.T)`": lambda: viz.graph(t.T),
    }


def pictures() -> None:
    def rows() -> Iterator[list[str | float]]:
        for name, draw in _drawings().items():
            timer = timeit.Timer(lambda draw=draw: draw()._repr_html_())
            seconds = min(timer.repeat(REPEATS, number=1))
            yield [name, seconds * 1e3, len(draw()._repr_html_().encode()) / 1e3]

    print_table(f"Pictures of a {SIDE}x{SIDE} tensor", ["", "ms", "KB of HTML"], rows())
