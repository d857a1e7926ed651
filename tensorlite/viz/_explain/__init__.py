"""`explain`: what every line of a program did to its tensors.

`tracer.py` watches the program and fills the tree in `record.py`. `listing.py` and `totals.py` lay
that tree out as lines, which `trace.py` gives as text and `page.py` as HTML.
"""

from .summary import summary
from .trace import Trace, explain

__all__ = ["Trace", "explain", "summary"]
