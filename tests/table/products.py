"""Matrix products, contractions and distances."""

from .rows import WIDE, forms, row


def _has_nothing_to_add(dtype, variant):
    # Listed: PyTorch refuses bool only once it has work to do.
    return dtype == "bool" and variant in ("empty", "zero_dim")


def _fails_by_accident(dtype, variant):
    # Listed: PyTorch asks a 0-d batch for a size before it checks the rank, and writes an expanded
    # input over itself.
    return variant in ("zero_dim", "expanded") or _has_nothing_to_add(dtype, variant)


def _is_transposed(dtype, variant):
    return variant == "transposed"


# A sum of products is rounded at other moments than PyTorch rounds it.
SUM = {"slack": 4, "differs": _has_nothing_to_add}
FEW = {"dtypes": ("int32", *WIDE), "slack": 4}
FRAGILE = {"slack": 8, "differs": _fails_by_accident}

MATMUL_SHAPES = [
    ((3,), (3,)), ((2, 3), (3,)), ((3,), (3, 2)), ((2, 1), (1, 3)), ((5, 2, 3), (3, 4)),
    ((2, 3), (5, 3, 4)), ((2, 3), (5, 3, 1)), ((5, 2, 3), (3,)), ((3,), (5, 3, 2)),
    ((5, 2, 3), (5, 3, 4)), ((1, 2, 3), (5, 3, 4)), ((5, 2, 3), (1, 3, 4)),
    ((2, 1, 4, 3), (5, 3, 2)), ((2, 0), (0, 3)), ((2, 3), (2, 3)), ((5, 2, 3), (4, 3, 2)),
    ((4, 2, 3), (2,)),
]  # fmt: skip

EQUATIONS = [
    ("ij,jk->ik", (2, 3), (3, 4)), ("ij,jk->ki", (2, 3), (3, 4)), ("ij,jk", (2, 3), (3, 4)),
    ("ba", (2, 3)), ("aB", (2, 3)), ("ij->", (2, 3)), ("ijk->ki", (2, 3, 4)), ("ii", (3, 3)),
    ("ii->i", (3, 3)), ("iji,j->ij", (3, 2, 3), (2,)), ("i,i", (3,), (3,)), ("i,j", (2,), (3,)),
    ("ij,ij->ij", (2, 3), (2, 3)), ("ij,ij->i", (2, 3), (2, 3)), ("ij,k->k", (2, 3), (4,)),
    ("ij,jk", (2, 1), (3, 4)), ("b q h d, b k h d -> b h q k", (2, 3, 2, 4), (2, 5, 2, 4)),
    ("...ij,...jk->...ik", (2, 1, 2, 3), (4, 3, 2)), ("i...j,j", (2, 4, 3), (3,)),
    ("...i->i", (2, 3)), ("bn,anm,bm->ba", (2, 3), (4, 3, 5), (2, 5)), (",i->i", (), (3,)),
    ("ij,jk", (2, 3), (4, 4)), ("ij,jk", (2, 3)), ("ijk", (2, 3)), ("ij->k", (2, 3)),
    ("ij->ii", (2, 3)), ("ii", (2, 3)), ("i1", (2, 3)), ("i..", (2, 3)), ("......", (2, 3)),
]  # fmt: skip


ROWS = [
    *forms("matmul", "y", (2, 3), (3, 4), **SUM),
    *[each for shapes in MATMUL_SHAPES for each in row("x @ y", *shapes, **FEW)],
    *row("x.__rmatmul__(y)", (3, 4), (2, 3), **FEW),
    *row("torch.linalg.matmul(x, y.T)", (2, 3), (4, 3), **FEW),
    *row("x.T @ x", (4, 3), **FEW),
    *row("x @ y.long()", (2, 3), (3, 4), **FEW),
    *row("x @ 2", (2, 3), **FEW),
    *forms("mm", "y", (2, 3), (3, 4), **SUM),
    *forms("bmm", "y", (5, 2, 3), (5, 3, 4), **SUM),
    *row("torch.bmm(x, mat2=y)", (5, 2, 3), (1, 3, 4), **FEW),
    *forms("mv", "y", (2, 3), (3,), **SUM),
    *forms("dot", "y", (4,), (4,), **SUM),
    *forms("vdot", "y", (4,), (4,), **SUM),
    *row("torch.dot(x, tensor=y)", (4,), (3,), **FEW),
    *forms("addmm", "y, z", (2, 4), (2, 3), (3, 4), **SUM),
    *forms("addmv", "y, z", (2,), (2, 3), (3,), **FRAGILE),
    # Listed: the result is row-major.
    *forms("addr", "y, z", (2, 3), (2,), (3,), slack=4, differs=_is_transposed),
    *forms("baddbmm", "y, z", (5, 2, 4), (5, 2, 3), (5, 3, 4), **FRAGILE),
    *forms("addbmm", "y, z", (2, 4), (5, 2, 3), (5, 3, 4), **FRAGILE),
    *row("torch.addmm(x, y, z.T, beta=2, alpha=-3)", (4,), (2, 3), (4, 3), **FEW),
    *row("torch.addmm(x, y, z, beta=0)", (2, 1), (2, 3), (3, 4), **FEW),
    *row("torch.addmm(x, y, z)", (3,), (2, 3), (3, 4), **FEW),
    *row("torch.addmv(x, y, z, beta=2, alpha=3)", (), (2, 3), (3,), **FEW),
    *row("torch.addr(x, y, z, beta=0.5, alpha=3)", (3,), (2,), (3,), **FEW),
    *row("torch.baddbmm(x, y, z, beta=2, alpha=3)", (4,), (5, 2, 3), (5, 3, 4), **FRAGILE),
    *row("torch.addbmm(x, y, z, beta=2, alpha=3)", (4,), (5, 2, 3), (5, 3, 4), **FRAGILE),
    *forms("outer", "y", (2,), (3,)),
    *forms("ger", "y", (2,), (3,)),
    # Listed: PyTorch's kron fails on a transposed operand.
    *forms("kron", "y", (2, 3), (4,), differs=_is_transposed),
    *row("torch.kron(x.contiguous(), y.contiguous())", (2, 3), (2, 3, 2), **FEW),
    *forms("cross", "y", (2, 3), (2, 3), **SUM),
    *row("torch.cross(x, y, dim=0)", (3, 3), (3, 1), **FEW),
    *row("torch.linalg.cross(x, y)", (3, 3), (1, 3), **FEW),
    *row("torch.inner(x, y), x.inner(y)", (2, 3), (4, 3), **SUM),
    *row("torch.inner(x, y)", (3,), (3,), **FEW),
    *row("torch.tensordot(x, y)", (2, 3, 4), (3, 4, 2), **SUM),
    *row("torch.tensordot(x, y, dims=([2, 0], [0, 1]))", (2, 3, 4), (4, 2, 5), **FEW),
    *row("torch.tensordot(x, y, 0)", (2, 3), (4,), **FEW),
    *row("torch.tensordot(x, y, 1)", (2, 3), (1, 4), **FEW),
    *row("torch.tensordot(x, y, 1)", (2, 3), (2, 4), **FEW),
    *row("torch.linalg.vecdot(x, y)", (2, 3), (3,), **SUM),
    *row("torch.linalg.vecdot(x, y, dim=0)", (3,), (3,), **FEW),
    *forms("trace", "", (3, 4), **SUM),
    *row("torch.linalg.diagonal(x, offset=1)", (2, 3, 4)),
    *[
        each
        for equation, *shapes in EQUATIONS
        for each in row(
            f"torch.einsum({equation!r}, {', '.join('xyz'[: len(shapes)])})", *shapes, **FEW
        )
    ],
    *row("torch.einsum('ij,j', [x, y])", (2, 3), (3,), **SUM),
    *row("torch.einsum(x, [..., 0, 1], y, [1, 2], [2, ..., 0])", (5, 2, 3), (3, 4), **FEW),
    *row("torch.cdist(x, y)", (5, 2, 3), (4, 3), **SUM),
    *row("torch.cdist(x, y)", (26, 3), (2, 4, 3), dtypes=WIDE, slack=20),
    *[
        each
        for p in ("0", "0.5", "1", "3", "-1")
        for each in row(f"torch.cdist(x, y, p={p})", (2, 3), (4, 3), **FEW)
    ],
    # Listed: PyTorch's largest gap skips NaN.
    *row("torch.cdist(x.nan_to_num(0, 9, -9), y.nan_to_num(0, 8, -8), torch.inf)", (2, 3), (4, 3)),
]
