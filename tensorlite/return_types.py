"""The named tuples that ops with several results return.

>>> isinstance(torch.ones(2).max(0), torch.return_types.max)
True
"""

from ._core import naming as _naming
from ._ops.products.results import (
    linalg_eigh,
    linalg_lstsq,
    linalg_qr,
    linalg_slogdet,
    linalg_svd,
    qr,
    slogdet,
    svd,
)
from ._ops.reductions.results import (
    aminmax,
    cummax,
    cummin,
    histogram,
    kthvalue,
    max,
    median,
    min,
    mode,
    nanmedian,
    sort,
    topk,
)

__all__ = [
    "aminmax", "cummax", "cummin", "histogram", "kthvalue", "linalg_eigh", "linalg_lstsq",
    "linalg_qr", "linalg_slogdet", "linalg_svd", "max", "median", "min", "mode", "nanmedian", "qr",
    "slogdet", "sort", "svd", "topk",
]  # fmt: skip


__getattr__ = _naming.refusing(__name__)
