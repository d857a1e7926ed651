"""Linear algebra. Singular vectors and eigenvectors are compared up to their sign."""

from .rows import WIDE, forms, row

# Adding a multiple of the identity keeps a random matrix far from singular.
REGULAR = "(x + 5 * torch.eye(x.size(-1), dtype=x.dtype))"
SYMMETRIC = "(x + x.mT)"
POSITIVE = "(x @ x.mT + torch.eye(x.size(-1), dtype=x.dtype))"


def _is_undefined(dtype, variant):
    # An expanded matrix is singular but for rounding, and LAPACK promises nothing for NaN.
    # Listed: PyTorch refuses integers only once it has work to do.
    return variant in ("expanded", "non_finite") or (dtype == "int64" and variant != "contiguous")


OPTIONS = {"dtypes": ("int64", *WIDE), "slack": 50, "differs": _is_undefined}


def linalg(code, *shapes):
    return row(code.replace("la.", "torch.linalg."), *shapes, **OPTIONS)


def each_shape(code, *shapes):
    return [each for shape in shapes for each in linalg(code, shape)]


ANY_SHAPE = ((3, 3), (4, 2), (2, 2, 4))

ROWS = [
    *each_shape(f"la.inv({REGULAR})", (3, 3), (2, 3, 3)),
    *each_shape("la.inv(x * 0)", (3, 3), (2, 3)),
    *forms("inverse", "", (2, 2), **OPTIONS),
    *[
        each
        for shapes in (((3, 3), (3,)), ((3, 3), (2, 3, 4)), ((2, 3, 3), (3, 4)), ((3, 3), (2, 2)))
        for each in linalg(f"la.solve({REGULAR}, y)", *shapes)
    ],
    *linalg(f"la.solve({REGULAR}, y).contiguous() * 1", (2, 3, 3), (2, 3)),
    *linalg(f"la.solve({REGULAR}, y, left=False)", (3, 3), (2, 3)),
    *[
        each
        for options in ("upper=True", "upper=False, unitriangular=True", "upper=True, left=False")
        for each in linalg(f"la.solve_triangular({REGULAR}, y, {options})", (3, 3), (2, 3, 3))
    ],
    *each_shape("la.det(x)", (1, 1), (3, 3), (2, 4, 4), (2, 3)),
    *each_shape("la.slogdet(x)", (3, 3), (2, 4, 4)),
    *forms("det", "", (3, 3), **OPTIONS),
    *linalg("torch.slogdet(x), x.slogdet()", (3, 3)),
    *linalg(f"torch.logdet({POSITIVE}), {POSITIVE}.logdet()", (2, 3, 3)),
    *each_shape("la.qr(x)", *ANY_SHAPE),
    *linalg("la.qr(x, mode='complete')", (2, 4)),
    *linalg("la.qr(x.detach(), 'complete'), la.qr(x.detach(), 'r')", (4, 2)),
    *linalg("la.qr(x, 'thin')", (4, 2)),
    *linalg("torch.qr(x), x.detach().qr(some=False)", (4, 2)),
    *linalg("tuple(la.qr(x, out=blank(la.qr(x))))[1].contiguous()", (4, 2)),
    *each_shape("[part**2 for part in la.svd(x, full_matrices=False)]", *ANY_SHAPE),
    *linalg("[part**2 for part in la.svd(x)]", (3, 3)),
    *linalg("la.svd(x).U[:, :2] ** 2", (4, 2)),
    *linalg("[part**2 for part in (*torch.svd(x), *x.svd())]", (4, 2)),
    *linalg("torch.svd(x, compute_uv=False)", (4, 2)),
    *each_shape("la.svdvals(x)", *ANY_SHAPE),
    *each_shape(f"[part**2 for part in la.eigh({SYMMETRIC})]", (3, 3), (2, 4, 4)),
    *linalg(f"la.eigvalsh({SYMMETRIC})", (3, 3)),
    *linalg("la.eigvalsh(x.detach()), la.eigvalsh(x.detach(), UPLO='U')", (3, 3)),
    *each_shape(f"la.cholesky({POSITIVE})", (3, 3), (2, 3, 3)),
    *linalg(f"la.cholesky({POSITIVE}, upper=True)", (3, 3)),
    *linalg(f"la.cholesky(-{POSITIVE})", (3, 3)),
    *linalg(f"torch.cholesky({POSITIVE} * 1.0), ({POSITIVE} * 1.0).cholesky(True)", (3, 3)),
    *each_shape("la.pinv(x)", *ANY_SHAPE),
    *linalg(f"la.pinv({SYMMETRIC}, hermitian=True)", (3, 3)),
    *linalg("la.pinv(x.detach(), rtol=0.6), la.pinv(x.detach(), atol=2.1)", (4, 3)),
    *forms("pinverse", "", (4, 2), **OPTIONS),
    *each_shape("la.matrix_rank(x)", *ANY_SHAPE),
    *linalg("la.matrix_rank(x @ x.mT, hermitian=True), la.matrix_rank(x, tol=2.1)", (4, 2)),
    *[
        each
        for shapes in (((5, 2), (5,)), ((2, 4), (2, 3)), ((2, 5, 2), (2, 5, 3)), ((5, 2), (4,)))
        for each in linalg("la.lstsq(x, y).solution.flatten() * 1", *shapes)
    ],
    *[
        each
        for driver in ("gels", "gelsy", "gelsd")
        for each in linalg(f"la.lstsq(x, y, driver={driver!r})", (5, 2), (5,))
    ],
    *[
        each
        for order in ("'fro'", "'nuc'", "1", "-1", "2", "-2", "torch.inf", "-torch.inf", "3")
        for each in (
            *linalg(f"la.matrix_norm(x, {order})", (2, 3, 4)),
            *linalg(f"la.norm(x, {order}, dim=(2, 1), keepdim=True)", (2, 3, 4)),
            *linalg(f"la.cond({REGULAR}.detach(), {order})", (2, 3, 3)),
        )
    ],
    *each_shape("la.norm(x)", (3,), (2, 3, 4)),
    *each_shape("la.norm(x, ord=1)", (3,), (2, 3), (2, 3, 4)),
    *linalg("la.norm(x, axis=1, keepdims=True, dtype=torch.float64)", (2, 3)),
    *linalg("la.vector_norm(x, 3, dim=0)", (2, 3)),
    *linalg("la.cond(x)", (4, 2)),
    *linalg(
        "la.matrix_norm(x, 1, (2, 1)), la.matrix_norm(x.movedim(0, 1), 2, (2, 0), True)", (2, 3, 4)
    ),
    *linalg("la.multi_dot([x, y, z, w])", (2, 5), (5, 1), (1, 4), (4, 3)),
    *linalg("la.multi_dot([x, y, z])", (3,), (3, 4), (4,)),
    *forms("matrix_power", "5", (3, 3), **OPTIONS),
    *[
        each
        for n in (1, 2, -1, -3)
        for each in linalg(f"la.matrix_power({REGULAR}, {n})", (2, 3, 3))
    ],
    *linalg("la.matrix_power(x.detach(), 0)", (2, 3, 3)),
    *forms("matrix_exp", "", (3, 3), **OPTIONS),
    *linalg("la.matrix_exp(x)", (2, 3, 3)),
]
