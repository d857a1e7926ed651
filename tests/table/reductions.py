"""Sums, extremes, spreads, norms, softmax and scans."""

from dataclasses import replace

from .rows import FLOATS, WIDE, forms, row

CUBE = (2, 3, 4)


def non_finite(dtype, variant):
    # Whether PyTorch makes inf or NaN of an infinity here depends on the order of its steps.
    return variant == "non_finite"


def forms_with_untracked_out(name, arguments, *shapes, **options):
    """`forms` for an op that PyTorch, unlike its others, lets write a tracked result to `out`."""
    return [
        replace(each, code=each.code.replace("(x,", "(x.detach(),"))
        if "out=" in each.code
        else each
        for each in forms(name, arguments, *shapes, **options)
    ]


ROWS = [
    *row("x.sum(), torch.sum(x), x.sum(dim=None), x.sum([])", CUBE),
    *forms("sum", "1", CUBE),
    *forms("sum", "dim=(-1, 0), keepdim=True", CUBE),
    *row("x.sum(axis=0, keepdims=True), x.sum(dtype=torch.float64)", (2, 3)),
    *row("x.sum(0, dtype=torch.int32), x.sum(1, dtype=torch.bool)", (2, 3), dtypes=("int64",)),
    *row("torch.sum(x, 0, out=torch.zeros(0, dtype=torch.float64))", (2, 3)),
    *row("x.sum(0), x.sum(1), x.mean()", (300, 3), dtypes=WIDE, slack=20),
    *row("x.sum(0, 1)", (2, 3)),
    *row("x.sum((0, 0))", (2, 3)),
    *row("x.sum(2)", (2, 3)),
    *forms("sum_to_size", "3, 1", CUBE),
    *row("x.sum_to_size(1, 3), x.sum_to_size((3,)), x.sum_to_size(2, 3)", (2, 3)),
    *row("x.sum_to_size(()), x.sum_to_size(size=x.shape)", (2, 3)),
    *row("x.mean(), x.mean(None, True)", CUBE),
    *forms("mean", "(0, -1)", CUBE),
    *forms("mean", "0, keepdim=True, dtype=torch.float64", (2, 3)),
    *row("x.nansum()", (2, 3)),
    *forms("nansum", "-1, True", (2, 3)),
    *forms("nanmean", "0", (2, 3)),
    *row("x.prod(), (x * (x > 0)).prod()", (2, 3), slack=2),
    *forms("prod", "-1, keepdim=True", (2, 3), slack=2),
    *row("(x * (x > -1)).prod(0), x.prod(0, dtype=torch.float64)", (3, 4), slack=2),
    *row("x.all(), x.any(), x.all(()), x.any((0, -1), keepdim=True)", CUBE),
    *forms("all", "0", (2, 3)),
    *forms("any", "-1, True", (2, 3)),
    *forms("count_nonzero", "", (2, 3)),
    *forms("count_nonzero", "(0, -1)", CUBE),
    *[
        each
        for end in ("max", "min")
        for each in (
            *forms(end, "", (2, 3)),
            *forms(end, "1", CUBE),
            *forms(end, "dim=0, keepdim=True", (2, 3)),
            *forms(end, "y", (2, 3), (3,)),
            *row(
                f"x.round().{end}(), x.round().a{end}(0), x.{end}(other=x * 2)", (3, 4), dtypes=WIDE
            ),
            *row(f"x.{end}(torch.tensor(0))", (2, 3)),
            *row(f"x.{end}(0.5)", (2, 3)),
            *forms(f"a{end}", "", (2, 3)),
            *forms(f"a{end}", "(0, -1), True", CUBE),
            *forms(f"arg{end}", "", CUBE),
            *forms(f"arg{end}", "-1", CUBE),
            *row(f"x.arg{end}(0, True), x.arg{end}(keepdim=True), x.arg{end}(axis=0)", (2, 3)),
            *forms(f"cum{end}", "0", (4, 3)),
        )
    ],
    *forms("aminmax", "", (2, 3)),
    *forms("aminmax", "dim=-1, keepdim=True", (2, 3)),
    *[
        each
        for name in ("var", "std")
        for each in (
            *row(f"x.{name}(), x.{name}(False), x.{name}(unbiased=False)", (2, 3)),
            *forms(name, "-1", CUBE),
            *forms(name, "0, False, True", (2, 3)),
            *forms(name, "dim=(0, 2), correction=1.5, keepdim=True", CUBE),
            *row(f"x.detach().{name}(0, correction=5), x.detach().{name}([])", (2, 3)),
            *forms(f"{name}_mean", "", (2, 3), differs=non_finite),
            *forms(f"{name}_mean", "-1, unbiased=False, keepdim=True", (2, 3), differs=non_finite),
        )
    ],
    *row("x[:, :1].expand(2, 3).std(1)", (2, 3), dtypes=WIDE),
    *forms("cov", "", (3, 5), slack=4),
    *row("x.cov(correction=0), x.cov(fweights=torch.tensor([1, 0, 3, 2]))", (4,), dtypes=WIDE),
    *row("x.cov(fweights=torch.tensor([1, 0, 3, 2]), aweights=y.abs())", (2, 4), (4,), dtypes=WIDE),
    *forms("corrcoef", "", (3, 5), slack=4),
    *row("x.norm(), torch.norm(x, 'fro'), x.norm(dim=0), x.norm(None, -1, True)", (2, 3)),
    *row("[x.norm(p, -1) for p in (0, 1, 3, 0.5, -1, torch.inf, -torch.inf)]", (2, 3), slack=2),
    *forms("norm", "p=1, dim=(0, 2), keepdim=True", CUBE),
    *row("x.norm(dtype=torch.float64)", (2, 3)),
    *row("x.norm(dtype=torch.float16)", (2, 3)),
    *row("x.norm('nuc'), x.norm('nuc', keepdim=True)", (2, 3), dtypes=WIDE, differs=non_finite),
    *row("[(x * 0).norm(p) for p in (1, 2, 3)]", (2, 3), dtypes=WIDE),
    *forms("dist", "y", (2, 3), (3,), slack=2),
    *forms("dist", "y, p=1", (2, 3), (2, 3), slack=2),
    *forms("renorm", "2, 0, 1.9", (4, 3), slack=2),
    *forms("renorm", "1, -2, 8", CUBE, slack=2),
    *forms_with_untracked_out("softmax", "-1", CUBE),
    *forms_with_untracked_out("softmax", "dim=0, dtype=torch.float64", (2, 3)),
    *forms_with_untracked_out("log_softmax", "-1", (2, 3), slack=2),
    *forms_with_untracked_out("log_softmax", "0, torch.float64", CUBE),
    *row("x.softmax(-1), x.log_softmax(-1)", (70, 5), dtypes=FLOATS, slack=2),
    *forms("logsumexp", "-1", (2, 3), slack=2),
    *forms("logsumexp", "(0, 2), keepdim=True", CUBE, slack=2),
    *forms("cumsum", "-1", CUBE),
    *forms("cumsum", "dim=0, dtype=torch.float64", (2, 3)),
    *forms("cumprod", "0", (3, 4)),
    *row("(x * (x > -1)).cumprod(-1)", (4, 6)),
    *forms("logcumsumexp", "-1", (2, 4), slack=2),
    *forms("diff", "", (2, 4)),
    *forms("diff", "2, 0, y, append=y", (3, 4), (1, 4)),
    *row("x.diff(0), x.diff(n=7)", (2, 3)),
    *forms("trapezoid", "", (2, 4), slack=2, differs=non_finite),
    *forms("trapezoid", "y, dim=0", (4, 2), (4,), slack=4),
    *forms("trapz", "dx=0.5", (2, 4), slack=2),
    *forms("cumulative_trapezoid", "dx=2", (2, 4)),
    *forms("cumulative_trapezoid", "y", CUBE, (3, 4)),
]
