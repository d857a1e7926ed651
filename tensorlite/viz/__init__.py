"""Pictures of your own tensors: their storage, their strides and what an op does to them.

A picture shows itself in a notebook, prints as text, and saves as a web page.

>>> x = torch.arange(6).view(2, 3)
>>> print(torch.viz.layout(x[:, 1:]))
x[:, 1:]: shape (2, 2), strides (3, 1), offset 1, not contiguous
↓ dim 0  → dim 1
  │ 0  1
──┼─────
0 │ 1  2
1 │ 4  5
<BLANKLINE>
storage: 6 slots of int64
    slot │ 0    1    2  3    4    5
─────────┼─────────────────────────
   value │ 0    1    2  3    4    5
x[:, 1:] │ ·  0,0  0,1  ·  1,0  1,1
"""

from .._core.naming import export as _export
from ._bits import bits
from ._broadcast import broadcast
from ._explain import Trace, explain, summary
from ._gather import gather, index_select
from ._graph import graph
from ._heatmap import heatmap
from ._image import image
from ._index import index
from ._joining import cat, stack
from ._layout import layout
from ._live import playground
from ._mask import mask
from ._notebook import set_tensor_html
from ._picture import Picture
from ._products import einsum, matmul
from ._reduce import reduce
from ._scatter import scatter
from ._windows import conv, pool

__all__ = [
    "Picture", "bits", "broadcast", "cat", "gather", "graph", "index", "index_select", "layout",
    "mask", "playground", "set_tensor_html", "stack",
    "conv", "einsum", "heatmap", "image", "matmul", "pool", "reduce", "scatter",
    "Trace", "explain", "summary",
]  # fmt: skip

_export(globals())
