"""The named tuples that this family returns."""

# ruff: noqa: N801  (each class prints under the name of its op)

from ..results import Field, NamedResult, ValuesAndIndices


class aminmax(NamedResult):
    """The smallest and the largest values."""

    __slots__ = ()
    min = Field()
    max = Field()


class histogram(NamedResult):
    """The count in each bin, and the edges of the bins."""

    __slots__ = ()
    hist = Field()
    bin_edges = Field()


class cummax(ValuesAndIndices):
    """The running maxima, and their indexes in the input."""

    __slots__ = ()


class cummin(ValuesAndIndices):
    """The running minima, and their indexes in the input."""

    __slots__ = ()


class kthvalue(ValuesAndIndices):
    """The k-th smallest values, and their indexes in the input."""

    __slots__ = ()


class max(ValuesAndIndices):
    """The largest values, and their indexes in the input."""

    __slots__ = ()


class median(ValuesAndIndices):
    """The middle values, and their indexes in the input."""

    __slots__ = ()


class min(ValuesAndIndices):
    """The smallest values, and their indexes in the input."""

    __slots__ = ()


class mode(ValuesAndIndices):
    """The most frequent values, and their indexes in the input."""

    __slots__ = ()


class nanmedian(ValuesAndIndices):
    """The middle values among those that are not NaN, and their indexes in the input."""

    __slots__ = ()


class sort(ValuesAndIndices):
    """The values in order, and their indexes in the input."""

    __slots__ = ()


class topk(ValuesAndIndices):
    """The k largest or smallest values, and their indexes in the input."""

    __slots__ = ()
