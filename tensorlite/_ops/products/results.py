"""The named results of the decompositions. Each class has the name that PyTorch prints."""

# ruff: noqa: N801

from ..results import Field, NamedResult

__all__ = [
    "linalg_eigh", "linalg_lstsq", "linalg_qr", "linalg_slogdet", "linalg_svd", "qr", "slogdet",
    "svd",
]  # fmt: skip


class linalg_eigh(NamedResult):
    """What `linalg.eigh` returns."""

    __slots__ = ()
    eigenvalues = Field()
    eigenvectors = Field()


class linalg_lstsq(NamedResult):
    """What `linalg.lstsq` returns."""

    __slots__ = ()
    solution = Field()
    residuals = Field()
    rank = Field()
    singular_values = Field()


class linalg_qr(NamedResult):
    """What `linalg.qr` returns."""

    __slots__ = ()
    Q = Field()
    R = Field()


class linalg_slogdet(NamedResult):
    """What `linalg.slogdet` returns."""

    __slots__ = ()
    sign = Field()
    logabsdet = Field()


class linalg_svd(NamedResult):
    """What `linalg.svd` returns."""

    __slots__ = ()
    U = Field()
    S = Field()
    Vh = Field()


class qr(NamedResult):
    """What `torch.qr` returns."""

    __slots__ = ()
    Q = Field()
    R = Field()


class slogdet(NamedResult):
    """What `torch.slogdet` returns."""

    __slots__ = ()
    sign = Field()
    logabsdet = Field()


class svd(NamedResult):
    """What `torch.svd` returns."""

    __slots__ = ()
    U = Field()
    S = Field()
    V = Field()
