"""The Tensor class: how ops make one, its attributes, and the tables that bind ops as methods."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy import ndarray

from ._autograd.aliasing import follow_base
from ._autograd.graph import Leaf, node_of
from ._autograd.inspection import GradFn, grad_fn_for
from ._core.base import TensorBase
from ._core.casting import cast_array, encode
from ._core.devices import CPU, CUDA, Device, move
from ._core.dtypes import DType
from ._core.layout import Layout
from ._core.naming import PrintsAsTorch
from ._core.ordering import LayoutKind, slowest_first, strided
from ._core.shape import Names, Size
from ._core.storage import Storage, allocate
from ._kernels.blocks import BLOCK_SIZE, copy_into
from ._kernels.quiet import quiet
from ._ops.absent import AbsentAttributes
from ._ops.conversion.methods import ConversionMethods
from ._ops.creation.methods import CreationMethods
from ._ops.doors import DoorMethods, name_in_place
from ._ops.gradients import state
from ._ops.gradients.methods import GradientMethods
from ._ops.indexing.methods import IndexingMethods
from ._ops.interop.methods import InteropMethods
from ._ops.pointwise.methods import PointwiseMethods
from ._ops.printing.methods import PrintingMethods
from ._ops.products.methods import ProductMethods
from ._ops.rearranging.methods import RearrangingMethods
from ._ops.reductions.methods import ReductionMethods
from ._ops.sampling.methods import SamplingMethods
from ._ops.views import reordering
from ._ops.views.methods import ViewMethods

_blank = object.__new__
_unchecked_tuple: Callable[[type[Size], tuple[int, ...]], Size] = tuple.__new__


class Tensor(
    TensorBase,
    ConversionMethods,
    CreationMethods,
    DoorMethods,
    GradientMethods,
    IndexingMethods,
    InteropMethods,
    PointwiseMethods,
    PrintingMethods,
    ProductMethods,
    RearrangingMethods,
    ReductionMethods,
    SamplingMethods,
    ViewMethods,
    AbsentAttributes,
    metaclass=PrintsAsTorch,
):
    """An n-dimensional array: a Layout that maps indexes onto a flat Storage.

    >>> t = torch.tensor([[1, 2, 3], [4, 5, 6]])
    >>> t.stride(), t.T.stride(), t.T.data_ptr() == t.data_ptr()
    ((3, 1), (1, 3), True)
    """

    __slots__ = ()
    __hash__ = object.__hash__
    _torch_name = "torch.Tensor"
    is_meta = is_mps = is_nested = is_quantized = False

    def __init_subclass__(cls) -> None:
        if "__torch_function__" in vars(cls) or "__torch_dispatch__" in vars(cls):
            raise TypeError(f"{cls.__name__} overrides __torch_function__, which tensorlite lacks")

    # How ops make their results

    @staticmethod
    def _new(array: np.ndarray, dtype: DType) -> Tensor:
        """A row-major tensor that takes over a fresh array, which is in `dtype`'s stored form."""
        if type(array) is not ndarray and isinstance(array, np.generic):
            array = np.asarray(array)  # NumPy gives a scalar for a 0-d result
        elif not array.flags.c_contiguous:
            array = array.copy(order="C")
        tensor = _blank(Tensor)
        tensor._window = tensor._packed = array
        tensor._dtype = dtype
        tensor._known_storage = tensor._known_layout = tensor._node = tensor._base = (
            tensor._saved_since
        ) = None
        return tensor

    def _wrap(self, array: np.ndarray, dtype: DType) -> Tensor:
        """`_new` for a short cut, which knows that `array` is a row-major ndarray."""
        tensor = _blank(Tensor)
        tensor._window = tensor._packed = array
        tensor._dtype = dtype
        tensor._known_storage = tensor._known_layout = tensor._node = tensor._base = (
            tensor._saved_since
        ) = None
        return tensor

    @staticmethod
    def _from_values(values: np.ndarray, dtype: DType, layout: Layout | None = None) -> Tensor:
        """Like `_new` for computed numbers, which it casts. `layout` is a dense one to give it."""
        if type(values) is not ndarray and isinstance(values, np.generic):
            values = np.asarray(values)
        if dtype._codec is not None or values.dtype is not dtype._stored:
            values = encode(values, dtype)
        if layout is None or layout.is_row_major:
            return Tensor._new(values, dtype)
        # Seen slowest dim first, the result is row-major: no copy if NumPy chose the same order.
        return Tensor._on(Storage(values.transpose(slowest_first(layout)).ravel()), layout, dtype)

    @staticmethod
    def _on(storage: Storage, layout: Layout, dtype: DType) -> Tensor:
        """A tensor that looks at `storage`, unrelated for autograd to any other that does."""
        tensor = _blank(Tensor)
        tensor._known_storage = storage
        tensor._known_layout = layout
        tensor._dtype = dtype
        tensor._window = tensor._packed = tensor._node = tensor._base = tensor._saved_since = None
        return tensor

    @staticmethod
    def _empty(layout: Layout, dtype: DType, device: Device = CPU) -> Tensor:
        """A tensor on a new storage, to be filled through `_array`."""
        return Tensor._on(allocate(layout.end, dtype, device), layout, dtype)

    def _view(self, layout: Layout) -> Tensor:
        """Another way to look at this tensor's storage."""
        view = _blank(Tensor)
        view._known_storage = self._known_storage or self._storage
        view._known_layout = layout
        view._dtype = self._dtype
        view._window = view._packed = view._node = view._saved_since = None
        base = self._base
        view._base = base = self if base is None else base
        view._base_node = base._node
        return view

    def _alias(self) -> Tensor:
        """The same elements, with no history."""
        alias = _blank(Tensor)
        alias._known_storage = self._known_storage or self._storage
        alias._known_layout = self._known_layout
        alias._window, alias._packed, alias._dtype = self._window, self._packed, self._dtype
        alias._node = alias._base = alias._saved_since = None
        return alias

    def _copy(
        self, layout: Layout, dtype: DType | None = None, device: Device | None = None
    ) -> Tensor:
        """The same values on a new storage, in a dense `layout`, with no history."""
        source, dtype = self._array, self._dtype if dtype is None else dtype
        if device is not None:
            source = move(source, device)
        if layout.is_row_major and layout.numel <= BLOCK_SIZE:
            if dtype is self._dtype:
                return self._wrap(source.copy(), dtype)
            return Tensor._new(quiet().run(cast_array, source, self._dtype, dtype), dtype)
        result = Tensor._empty(layout, dtype, device or self._device)
        quiet().run(copy_into, result._array, dtype, source, self._dtype)
        return result

    def _unwrapped(self) -> Tensor:
        """The tensor that holds the state: this one, unless it has names."""
        return self

    _follow_base = follow_base

    # Attributes

    @property
    def shape(self) -> Size:
        """The size of each dim."""
        window = self._window
        return _unchecked_tuple(Size, self._layout.shape if window is None else window.shape)

    @property
    def ndim(self) -> int:
        """The number of dims."""
        return len(self._shape)

    @property
    def names(self) -> Names:
        """The name of each dim, or None for a dim that has none."""
        return self._names or (None,) * self.ndim

    @names.setter
    def names(self, names: Names | None) -> None:
        name_in_place(self, names)

    @property
    def dtype(self) -> DType:
        """The type of the elements."""
        return self._dtype

    @property
    def itemsize(self) -> int:
        """The size of one element, in bytes."""
        return self._dtype.itemsize

    @property
    def nbytes(self) -> int:
        """The size of all the elements, in bytes."""
        return self._layout.numel * self._dtype.itemsize

    @property
    def device(self) -> Device:
        """Where the storage lives."""
        return self._device

    @property
    def is_cpu(self) -> bool:
        """Whether the storage is in main memory."""
        return self.device is CPU

    @property
    def is_cuda(self) -> bool:
        """Whether the storage is on the GPU."""
        return self.device is CUDA

    @property
    def layout(self) -> LayoutKind:
        """`torch.strided`, unless the tensor is sparse."""
        return strided

    @property
    def is_sparse(self) -> bool:
        """Whether the layout is sparse COO."""
        return False

    @property
    def is_sparse_csr(self) -> bool:
        """Whether the layout is sparse CSR."""
        return False

    @property
    def T(self) -> Tensor:  # noqa: N802
        """A view with the dims in reverse order."""
        return reordering.reverse_dims(self)

    @property
    def mT(self) -> Tensor:  # noqa: N802
        """A view with the last two dims swapped."""
        return reordering.adjoint(self)

    mH = mT  # noqa: N815

    @property
    def H(self) -> Tensor:  # noqa: N802
        """A matrix transposed, as a view."""
        return reordering.hermitian(self)

    @property
    def real(self) -> Tensor:
        """The tensor itself: no dtype is complex."""
        return self

    @property
    def requires_grad(self) -> bool:
        """Whether ops on this tensor are recorded for `backward`."""
        base = self._base
        return self._node is not None or (base is not None and base._node is not None)

    @requires_grad.setter
    def requires_grad(self, value: bool) -> None:
        state.set_requires_grad(self, value)

    @property
    def is_leaf(self) -> bool:
        """Whether no recorded op made this tensor."""
        node = node_of(self)
        return node is None or isinstance(node, Leaf)

    @property
    def grad_fn(self) -> GradFn | None:
        """The recorded op that made this tensor."""
        return None if self.is_leaf else grad_fn_for(self._node)

    @property
    def retains_grad(self) -> bool:
        """Whether `retain_grad` was called on this result."""
        return self._node is not None and self._node.retained is not None

    @property
    def grad(self) -> Tensor | None:
        """The sum of the gradients that `backward` has found for this tensor."""
        grad = self._grad
        return state.missing_grad(self) if grad is None else grad

    @grad.setter
    def grad(self, value: Tensor | None) -> None:
        state.set_grad(self, value)

    @grad.deleter
    def grad(self) -> None:
        self._grad = None

    @property
    def data(self) -> Tensor:
        """The same elements, where autograd sees neither reads nor writes."""
        alias = self._alias()
        alias._known_storage = Storage(self._storage.buffer)
        return alias

    @data.setter
    def data(self, value: Tensor) -> None:
        state.set_data(self, value)
