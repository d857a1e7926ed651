"""The buffer of a tensor on `meta`: an array that has a shape and a dtype, but no elements.

NumPy hands its functions to it, as it does to a CuPy array, and it answers with the shape and dtype
that the result would have. So an op runs its usual body, with its checks, strides and gradient.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial, partialmethod
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NoReturn, cast

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.lib.mixins import NDArrayOperatorsMixin

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

Shape = tuple[int, ...]
Axes = int | Shape | None


class NoDataError(NotImplementedError):
    """Something needs the elements of a meta array."""

    def __init__(self) -> None:
        super().__init__("Cannot copy out of meta tensor; no data!")


def _no_data(*args: object, **kwargs: object) -> NoReturn:
    raise NoDataError


def _shape_of(value: object) -> Shape:
    shape: Shape = getattr(value, "shape", ())  # a Python number has none
    return shape


def _sample(value: object) -> object:
    """For an array, one element of its dtype, from which NumPy can find a result's dtype."""
    return np.ones(1, value.dtype) if isinstance(value, (MetaArray, np.ndarray)) else value


def _elementwise(function: Callable[..., np.ndarray], *operands: object, **options: object) -> Any:
    with np.errstate(all="ignore"):
        samples = function(*map(_sample, operands), **options)
    shape = np.broadcast_shapes(*map(_shape_of, operands))
    if isinstance(samples, tuple):
        return tuple(MetaArray(shape, sample.dtype) for sample in samples)
    return MetaArray(shape, samples.dtype)


def _product(left: MetaArray, right: MetaArray) -> MetaArray:
    batch = np.broadcast_shapes(left.shape[:-2], right.shape[:-2])
    columns = right.shape[-1:] if right.ndim > 1 else ()
    return MetaArray(
        (*batch, *left.shape[-2:-1], *columns), np.result_type(left.dtype, right.dtype)
    )


class MetaArray(NDArrayOperatorsMixin):
    """Stands where an ndarray would. It passes for row-major: a tensor's Layout has the strides."""

    __slots__ = ("dtype", "shape")
    flags = SimpleNamespace(c_contiguous=True, f_contiguous=False)

    def __init__(self, shape: int | Sequence[int], dtype: DTypeLike = float, **_: object) -> None:
        self.shape: Shape = tuple(map(int, shape if isinstance(shape, Sequence) else [shape]))
        self.dtype = np.dtype(dtype)

    def __reduce__(self) -> tuple[object, ...]:
        return meta_array, (self.shape, self.dtype)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def itemsize(self) -> int:
        return self.dtype.itemsize

    @property
    def nbytes(self) -> int:
        return self.size * self.itemsize

    @property
    def strides(self) -> Shape:
        return tuple(math.prod(self.shape[d + 1 :]) * self.itemsize for d in range(self.ndim))

    def __len__(self) -> int:
        return self.shape[0]

    # Values

    __array__ = __float__ = __int__ = __index__ = item = tolist = tobytes = nonzero = _no_data

    def __bool__(self) -> bool:
        """As with an empty array, no element passes a test, such as for being out of range."""
        return False

    def __setitem__(self, key: object, value: object) -> None:
        """There is nowhere to write."""

    # Views. NumPy works out their shapes on one byte that is repeated.

    @property
    def _outline(self) -> np.ndarray:
        return np.broadcast_to(False, self.shape)

    def _viewed(self, function: Callable[..., np.ndarray], *args: object, **kwargs: object) -> Any:
        return type(self)(function(self._outline, *args, **kwargs).shape, self.dtype)

    diagonal = partialmethod(_viewed, np.ndarray.diagonal)
    reshape = partialmethod(_viewed, np.ndarray.reshape)
    squeeze = partialmethod(_viewed, np.ndarray.squeeze)
    swapaxes = partialmethod(_viewed, np.ndarray.swapaxes)
    transpose = partialmethod(_viewed, np.ndarray.transpose)

    @property
    def T(self) -> MetaArray:  # noqa: N802
        return MetaArray(self.shape[::-1], self.dtype)

    def ravel(self, order: str = "C") -> MetaArray:
        return MetaArray(self.size, self.dtype)

    flatten = ravel

    def view(self, dtype: DTypeLike) -> MetaArray:
        last = [size * self.itemsize // np.dtype(dtype).itemsize for size in self.shape[-1:]]
        return MetaArray((*self.shape[:-1], *last), dtype)

    def __iter__(self) -> Iterator[MetaArray]:
        return (self[position] for position in range(len(self)))

    def __getitem__(self, key: object) -> MetaArray:
        parts = key if isinstance(key, tuple) else (key,)
        indexes = [part for part in parts if isinstance(part, (MetaArray, np.ndarray))]
        if any(index.dtype == np.bool_ for index in indexes):
            raise NoDataError

        def shape_with(index_shape: Shape) -> Shape:
            index = np.zeros(index_shape, np.intp)
            stand_ins: list[Any] = [index if hasattr(p, "__len__") else p for p in parts]
            return _shape_of(self._outline[tuple(stand_ins)])

        # Two empty indexes cost nothing, and show where NumPy puts the indexes' dims.
        shape, wider = shape_with((0, 1)), shape_with((0, 2))
        if indexes:
            place = next(dim for dim in range(len(shape)) if shape[dim] != wider[dim])
            together = np.broadcast_shapes(*[index.shape for index in indexes])
            shape = (*shape[: place - 1], *together, *shape[place + 1 :])
        return MetaArray(shape, self.dtype)

    # Copies

    def astype(self, dtype: DTypeLike, *args: object, **kwargs: object) -> MetaArray:
        return type(self)(self.shape, dtype)

    def copy(self, *args: object, **kwargs: object) -> MetaArray:
        return MetaArray(self.shape, self.dtype)

    clip = fill = partition = put = sort = copy

    def argsort(self, *args: object, **kwargs: object) -> MetaArray:
        return self.astype(np.intp)

    argpartition = argsort

    def searchsorted(self, values: MetaArray, *args: object, **kwargs: object) -> MetaArray:
        return MetaArray(values.shape, np.intp)

    def take(self, indices: MetaArray, axis: int | None = None) -> MetaArray:
        return self.ravel()[indices] if axis is None else self._with_dim(axis, _shape_of(indices))

    def repeat(self, repeats: int, axis: int | None = None) -> MetaArray:
        if axis is None:
            return self.ravel().repeat(repeats, 0)
        return self._with_dim(axis, (self.shape[axis] * int(repeats),))

    def _with_dim(self, axis: int, sizes: Shape) -> MetaArray:
        axis %= self.ndim
        return MetaArray((*self.shape[:axis], *sizes, *self.shape[axis + 1 :]), self.dtype)

    # Arithmetic

    def _reduced(
        self,
        reduce: Callable[..., np.ndarray],
        axis: Axes = None,
        dtype: DTypeLike | None = None,
        out: None = None,
        keepdims: bool = False,
    ) -> MetaArray:
        dims = range(self.ndim) if axis is None else normalize_axis_tuple(axis, self.ndim)
        shape = [
            1 if d in dims else n for d, n in enumerate(self.shape) if keepdims or d not in dims
        ]
        return MetaArray(shape, dtype or reduce(_sample(self)).dtype)

    def all(self, *args: Any, **kwargs: Any) -> MetaArray:
        return _Passed(self.any(*args, **kwargs).shape, np.bool_)

    any = partialmethod(_reduced, np.any)
    argmax = argmin = partialmethod(_reduced, np.argmax)
    max = min = partialmethod(_reduced, np.max)
    mean = partialmethod(_reduced, np.mean)
    prod = sum = partialmethod(_reduced, np.sum)
    dot = _product

    def cumsum(self, axis: int | None = None, dtype: DTypeLike | None = None) -> MetaArray:
        return (self.ravel() if axis is None else self).astype(self.sum(dtype=dtype).dtype)

    cumprod = cumsum

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any, **options: Any) -> Any:
        if out := options.pop("out", None):
            return out[0]
        if ufunc is np.matmul:
            return _product(*operands)
        if method == "__call__":
            return _elementwise(ufunc, *operands, **options)
        if method == "reduce":
            return self._reduced(ufunc.reduce, options.pop("axis", 0), **options)
        if method == "accumulate":
            return self.astype(
                ufunc.accumulate(np.ones(1, self.dtype), 0, options.get("dtype")).dtype
            )
        raise NoDataError

    def __array_function__(
        self, function: Callable[..., object], types: object, args: Any, kwargs: dict[str, object]
    ) -> object:
        return _FUNCTIONS.get(function, _no_data)(*args, **kwargs)


class _Passed(MetaArray):
    """What `all` gives: no element fails a test, either."""

    __slots__ = ()

    def __bool__(self) -> bool:
        return True


def meta_array(shape: int | Sequence[int], dtype: DTypeLike = float) -> np.ndarray:
    """A `MetaArray`, under the type that ops and kernels are written for."""
    return cast("np.ndarray", MetaArray(shape, dtype))


def _like(
    model: MetaArray, dtype: DTypeLike | None = None, order: str = "K", shape: Shape | None = None
) -> MetaArray:
    return MetaArray(model.shape if shape is None else shape, dtype or model.dtype)


def _concatenate(arrays: Sequence[MetaArray], axis: int = 0) -> MetaArray:
    length = sum(array.shape[axis] for array in arrays)
    return arrays[0]._with_dim(axis, (length,)).astype(np.result_type(*[a.dtype for a in arrays]))


def _einsum(equation: str, *operands: MetaArray) -> MetaArray:
    """For an equation with an arrow, in which any `...` comes first."""
    *terms, result = re.split(",|->", equation.replace("...", ""))
    sizes: dict[str, int] = {}
    for term, operand in zip(terms, operands, strict=True):
        sizes.update(zip(reversed(term), reversed(operand.shape), strict=False))
    leading = [a.shape[: a.ndim - len(term)] for term, a in zip(terms, operands, strict=True)]
    shape = (*np.broadcast_shapes(*leading), *[sizes[letter] for letter in result])
    return MetaArray(shape, np.result_type(*[operand.dtype for operand in operands]))


def _broadcast_arrays(*arrays: MetaArray) -> list[MetaArray]:
    shape = np.broadcast_shapes(*[array.shape for array in arrays])
    return [MetaArray(shape, array.dtype) for array in arrays]


def _view_by(function: Callable[..., np.ndarray]) -> Callable[..., MetaArray]:
    return lambda array, *args, **kwargs: array._viewed(function, *args, **kwargs)


# The rules for NumPy's functions. Any other, such as `nonzero`, needs the elements.
_FUNCTIONS: dict[object, Callable[..., object]] = {
    **{view: _view_by(view) for view in (np.atleast_2d, np.broadcast_to, np.moveaxis)},
    **dict.fromkeys((np.empty_like, np.ones_like, np.zeros_like), _like),
    **dict.fromkeys((np.nan_to_num, np.partition, np.roll, np.sort), MetaArray.copy),
    **dict.fromkeys((np.tril, np.triu), MetaArray.copy),
    **dict.fromkeys((np.argpartition, np.argsort), MetaArray.argsort),
    **dict.fromkeys((np.cumprod, np.cumsum), MetaArray.cumsum),
    np.broadcast_arrays: _broadcast_arrays,
    np.concatenate: _concatenate,
    np.count_nonzero: lambda array, axis=None: array.sum(axis, np.intp),
    np.cross: lambda a, b, **axes: _elementwise(np.multiply, a, b),
    np.einsum: _einsum,
    np.full_like: lambda model, value, *args, **kwargs: _like(model, *args, **kwargs),
    np.isin: lambda array, *args, **kwargs: array.astype(np.bool_),
    np.may_share_memory: lambda first, second: False,
    np.outer: lambda a, b: a.reshape(-1, 1) * b.ravel(),
    np.searchsorted: MetaArray.searchsorted,
    np.size: lambda array: array.size,
    np.stack: lambda arrays, axis=0: _concatenate(
        [array._viewed(np.expand_dims, axis) for array in arrays], axis
    ),
    np.take_along_axis: lambda array, indices, axis: _elementwise(
        lambda values, _: values, array._with_dim(axis, (1,)), indices
    ),
    np.where: partial(_elementwise, np.where),
}

# What `devices.array_module` gives for `meta`: the few names that kernels allocate through.
module = SimpleNamespace(
    add=SimpleNamespace(at=lambda target, key, values: None),
    arange=lambda count, dtype=np.intp: MetaArray(count, dtype),
    empty=MetaArray,
    # For `nll_loss`, which takes a sum over them: no sample is ignored.
    flatnonzero=lambda array: MetaArray(array.size, np.intp),
    lib=SimpleNamespace(
        stride_tricks=SimpleNamespace(
            as_strided=lambda array, shape, strides: MetaArray(shape, array.dtype)
        )
    ),
    zeros=MetaArray,
)
