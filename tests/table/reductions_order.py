"""Sorting, ranks, counting and searching."""

from .reductions import forms_with_untracked_out
from .rows import FLOATS, INTEGERS, WIDE, forms, row

CUBE = (2, 3, 4)


def unordered_nan(dtype, variant):
    # Here PyTorch sorts with a comparison that NaN breaks, so its result is undefined.
    return variant == "non_finite"


def nan_as_integer(dtype, variant):
    # The median of nothing is NaN, and casting that to an integer is a listed difference.
    return variant == "empty" and dtype in INTEGERS


def misread_by_pytorch(dtype, variant):
    # Along a dim of stride 0, PyTorch's median returns uninitialised memory.
    return variant == "expanded"


ROWS = [
    *forms("sort", "", CUBE),
    *forms("sort", "0, True", (5, 2)),
    *forms("sort", "dim=0, descending=True, stable=True", (40, 2)),
    *row("x.sort(), x.sort(descending=True)", (2, 90)),
    *row("x.argsort(), torch.argsort(x, -1, True)", (2, 30)),
    *forms("argsort", "dim=0, descending=True, stable=True", (20, 3)),
    *forms("msort", "", (4, 3)),
    *forms("topk", "2", CUBE),
    *forms("topk", "5, 0, largest=False", (12, 3)),
    *row("x.topk(3), x.topk(40), x.topk(200), x.topk(0)", (2, 200)),
    *row("x.topk(4, sorted=False), x.topk(1, sorted=False)", (3, 9)),
    *row("x.topk(4)", (2, 3)),
    *forms("kthvalue", "2", (3, 9)),
    *forms("kthvalue", "17, 0, True", (40, 3)),
    *forms("kthvalue", "1", (3, 2)),
    *row("x.median(), torch.median(x)", (2, 5), differs=nan_as_integer),
    *forms("median", "-1", (3, 6)),
    *forms("median", "dim=0, keepdim=True", (21, 2), differs=misread_by_pytorch),
    *row("x.nanmedian(), torch.nanmedian(x)", (2, 5), differs=nan_as_integer),
    *forms("nanmedian", "-1", (3, 8)),
    *forms("mode", "", (3, 7), differs=unordered_nan),
    *forms("mode", "0, keepdim=True", (40, 3), differs=unordered_nan),
    *forms_with_untracked_out("quantile", "0.3", (2, 5)),
    *forms_with_untracked_out(
        "quantile", "torch.tensor([0, 0.4, 1], dtype=x.dtype), 1, True", CUBE
    ),
    *row("x.quantile(y, dim=0)", (5, 2), (3,), domain=(0.0, 1.0), dtypes=WIDE),
    *[
        each
        for way in ("lower", "higher", "midpoint", "nearest")
        for each in row(f"x.quantile(0.5, -1, interpolation='{way}')", (3, 6), dtypes=WIDE)
    ],
    *row("x.quantile(1.5)", (3,)),
    *forms_with_untracked_out("nanquantile", "0.6, -1", (4, 5)),
    *row("torch.unique(x)", (3, 4), finite_differences=False),  # it has no derivative
    *row("x.detach().unique(return_inverse=True, return_counts=True)", (3, 4)),
    *row("x.detach().unique(dim=0)", (4, 2), differs=unordered_nan),
    *row("(x > 0).unique(False, True, True, dim=-1)", (2, 1, 9)),
    *row("torch.unique_consecutive(x)", (3, 4), finite_differences=False),  # no derivative
    *row("(x > 0).unique_consecutive(True, True)", (3, 4)),
    *row("(x > 0).unique_consecutive(return_counts=True, return_inverse=True, dim=1)", (2, 9)),
    *forms("bincount", "", (9,), domain=(0, 5)),
    *forms("bincount", "minlength=9", (9,)),
    *row("x.long().bincount(y.detach())", (9,), (9,), domain=(0, 5)),
    *forms("histc", "4", (3, 5)),
    *forms("histc", "bins=5, min=-1, max=1", (3, 5)),
    *row("torch.histogram(x, 4)", (3, 5), dtypes=WIDE, finite_differences=False),  # no derivative
    *row(
        "x.detach().histogram(3, range=(-1, 1), weight=y.detach(), density=True)",
        (9,),
        (9,),
        dtypes=WIDE,
        slack=8,
    ),
    *row(
        "x.detach().histogram(torch.tensor([-1, 0, 0.5, 1], dtype=x.dtype))", (3, 5), dtypes=FLOATS
    ),
    *row("torch.searchsorted(x.sort().values, y)", (7,), (2, 3)),
    *row("torch.searchsorted(x.sort().values, y, right=True, out_int32=True)", (2, 7), (2, 3)),
    *row("torch.searchsorted(x, y, side='right', sorter=x.argsort())", (2, 7), (2, 3)),
    *row("[torch.searchsorted(x.sort().values, v) for v in (1, 0.5, 300)]", (7,), dtypes=INTEGERS),
    *forms("bucketize", "torch.tensor([-1, 0, 0, 2])", (2, 3)),
    *row("torch.bucketize(1, x.sort().values, right=True)", (5,)),
    *forms("isin", "y", (2, 3), (5,)),
    *row("torch.isin(x, x[:2], invert=True)", (5,)),
    *row("torch.isin(x, 1), torch.isin(1.0, x.contiguous())", (2, 3)),
]
