"""`explain` and the `Trace` that it gives."""

from __future__ import annotations

import sys
from typing import Self

from ..._core.tracebacks import entry_point
from .._console import printable
from .._picture import Picture
from . import listing, page, totals
from .drawing import Studio
from .record import Record
from .tracer import Tracer

DEFAULT_KB = 200
LEAST_KB = 20


class Trace(Picture):
    """What each line of a `with viz.explain()` block did.

    A notebook shows its HTML, `print` gives its text, and `save` writes a web page.
    """

    def __init__(self, max_kb: int, *, pictures: bool) -> None:
        super().__init__("What each line did")
        self._limit, self._has_pictures = max_kb * 1000, pictures
        self._record = Record()
        self._tracer: Tracer | None = None

    def __enter__(self) -> Self:
        if self._tracer is not None:
            raise RuntimeError("this trace is already running: call viz.explain() for another")
        self._tracer = Tracer(self._record, Studio(self._limit * self._has_pictures))
        self._tracer.start(outside=sys._getframe(1).f_back)
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        assert self._tracer is not None
        if error is not None and not isinstance(error, SystemExit):
            self._record.error = f"{type(error).__name__}: {error}".strip(": ").splitlines()[0]
        self._tracer.stop()
        self._tracer = None

    def __repr__(self) -> str:
        lines = listing.body(self._record) + totals.ending(self._record)
        return printable("\n".join(map(str, lines)))

    def _repr_html_(self) -> str:
        return page.html(listing.body(self._record), totals.ending(self._record), self._limit)

    @property
    def mistakes(self) -> list[str]:
        """Each quiet mistake that was found, with its line."""
        return [f"{where}: {text}" for where, text in totals.alarms(self._record)]

    @property
    def peak_bytes(self) -> int:
        """The most memory that tensors made in the block held at one time."""
        return self._record.peak


@entry_point
def explain(*, max_kb: int = DEFAULT_KB, pictures: bool = True) -> Trace:
    """Record what each line of a `with` block does to its tensors. The block runs as usual.

    `max_kb` limits the size of the HTML. `pictures=False` saves the time of drawing each op.

    >>> with torch.viz.explain() as trace:
    ...     x = torch.zeros(2, 3)
    ...     y = x.T.reshape(6)
    >>> print(trace)
                             in → out     dtype    strides  memory
    2  x = torch.zeros(2, 3)
         torch.zeros(2, 3)      → (2, 3)  float32  (3, 1)   new 24 B
    3  y = x.T.reshape(6)
         x.T             (2, 3) → (3, 2)  float32  (1, 3)   view of x
         x.T.reshape(6)  (3, 2) → (6,)    float32  (1,)     copy 24 B
    ...
    """
    if not isinstance(max_kb, int) or isinstance(max_kb, bool):
        raise TypeError(f"viz.explain(): max_kb must be a whole number, but got {max_kb!r}")
    if max_kb < LEAST_KB:
        raise ValueError(f"viz.explain(): max_kb must be at least {LEAST_KB}, but got {max_kb}")
    return Trace(max_kb, pictures=bool(pictures))
