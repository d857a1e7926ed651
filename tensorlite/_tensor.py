"""The Tensor class: its attributes, and the tables that bind ops as methods."""

from __future__ import annotations

from collections.abc import Callable

from ._autograd.aliasing import follow_base
from ._autograd.graph import Leaf, node_of
from ._autograd.inspection import GradFn, grad_fn_for
from ._core.base import TensorBase
from ._core.casting import cast_array
from ._core.devices import CPU, CUDA, META, Device, readable_on
from ._core.dtypes import DType
from ._core.layout import Layout
from ._core.naming import PrintsAsTorch
from ._core.ordering import LayoutKind, strided
from ._core.shape import Names, Size
from ._core.simulated_gpu import simulated
from ._dispatch.torch_function import keep_subclass, overrides, subclasses
from ._kernels.blocks import BLOCK_SIZE, copy_into, is_one_pass
from ._kernels.quiet import quiet
from ._ops.absent import AbsentAttributes
from ._ops.conversion import ConversionMethods
from ._ops.creation import CreationMethods
from ._ops.gradients import GradientMethods, state
from ._ops.indexing import IndexingMethods
from ._ops.interop import InteropMethods
from ._ops.names import NameMethods
from ._ops.names.rename_align import name_in_place
from ._ops.pointwise import PointwiseMethods
from ._ops.printing import PrintingMethods
from ._ops.products import ProductMethods
from ._ops.rearranging import RearrangingMethods
from ._ops.reductions import ReductionMethods
from ._ops.sampling import SamplingMethods
from ._ops.sparsity import SparsityMethods
from ._ops.views import ViewMethods, transpose_permute

_unchecked_tuple: Callable[[type[Size], tuple[int, ...]], Size] = tuple.__new__


class Tensor(
    TensorBase,
    ConversionMethods,
    CreationMethods,
    NameMethods,
    SparsityMethods,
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

    `Tensor([1, 2])` copies data and `Tensor(2, 3)` makes that shape, always in the default float
    dtype. It fails if it is given a `dtype`: `torch.tensor` is the usual way to make one.

    >>> t = torch.tensor([[1, 2, 3], [4, 5, 6]])
    >>> t.stride(), t.T.stride(), t.T.data_ptr() == t.data_ptr()
    ((3, 1), (1, 3), True)
    """

    __slots__ = ()
    __hash__ = object.__hash__
    _torch_name = "torch.Tensor"
    is_mps = is_nested = is_quantized = False

    __torch_function__ = classmethod(keep_subclass)

    def __init_subclass__(cls, **options: object) -> None:
        if "__torch_dispatch__" in vars(cls):
            raise TypeError(f"{cls.__name__} overrides __torch_dispatch__, which tensorlite lacks")
        super().__init_subclass__(**options)
        if overrides(cls):
            subclasses.join()

    def _copy(
        self, layout: Layout, dtype: DType | None = None, device: Device | None = None
    ) -> Tensor:
        """The same values on a new storage, in a dense `layout`, with no history."""
        if simulated.is_on:
            is_on_gpu = (device or self._device) is CUDA
            if is_on_gpu is not simulated.thread.is_computing:
                return simulated.run(is_on_gpu, Tensor._copy, self, layout, dtype, device)
        source, dtype = self._array, self._dtype if dtype is None else dtype
        if device is not None:
            source = readable_on(source, device)
        if layout.is_row_major and dtype is self._dtype and is_one_pass(source):
            return self._new(source.copy(), dtype)
        if layout.is_row_major and layout.numel <= BLOCK_SIZE:
            return self._new(quiet().run(cast_array, source, self._dtype, dtype), dtype)
        result = Tensor._empty(layout, dtype, device or self._device)
        quiet().run(copy_into, result._array, dtype, source, self._dtype)
        return result

    _follow_base = follow_base

    def _is_view(self) -> bool:
        """PyTorch has this too, and torchviz asks it."""
        return self._base is not None

    # Attributes

    @property
    def shape(self) -> Size:
        """The size of each dim.

        It is a `torch.Size`, a tuple of ints that cannot be assigned to. It is no method:
        `x.shape()` fails. To change the shape, use `reshape`.

        >>> torch.zeros(2, 3).shape, torch.zeros(2, 3).shape[-1]
        (torch.Size([2, 3]), 3)
        """
        return _unchecked_tuple(Size, self._shape)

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
        """The type of the elements.

        It cannot be assigned to: `x.to(dtype)` gives a cast copy.

        >>> torch.tensor([1, 2]).dtype, torch.tensor([1.0]).dtype
        (torch.int64, torch.float32)
        """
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
        """Where the storage lives.

        It cannot be assigned to: `x.to(device)` gives a moved copy.

        >>> torch.zeros(2).device
        device(type='cpu')
        """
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
    def is_meta(self) -> bool:
        """Whether the tensor has a shape and a dtype, but no elements."""
        return self.device is META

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
        """A view with the dims in reverse order.

        Shape (m, n) becomes (n, m). For a batch of matrices use `mT`, which swaps only the last
        two.

        >>> torch.zeros(2, 3).T.shape, torch.zeros(2, 3).T.stride()
        (torch.Size([3, 2]), (1, 3))
        """
        return transpose_permute.reverse_dims(self)

    @property
    def mT(self) -> Tensor:  # noqa: N802
        """A view with the last two dims swapped."""
        return transpose_permute.adjoint(self)

    mH = mT  # noqa: N815

    @property
    def H(self) -> Tensor:  # noqa: N802
        """A matrix transposed, as a view."""
        return transpose_permute.hermitian(self)

    @property
    def real(self) -> Tensor:
        """The tensor itself: no dtype is complex."""
        return self

    @property
    def requires_grad(self) -> bool:
        """Whether ops on this tensor are recorded for `backward`.

        A result has it if any operand has. Setting it fails on a tensor of integers, and switching
        it off fails on a result: use `detach`.

        >>> w = torch.ones(2, requires_grad=True)
        >>> (w * 2).requires_grad, w.detach().requires_grad
        (True, False)
        """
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
        """The sum of the gradients that `backward` has found for this tensor.

        It has the tensor's shape. It is None before the first `backward`, and for a result that has
        not called `retain_grad`. Assigning fails unless the shape, dtype and device match.

        >>> w = torch.ones(2, requires_grad=True)
        >>> (w * 3).sum().backward()
        >>> (w * 3).sum().backward()
        >>> w.grad
        tensor([6., 6.])
        """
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
        """The same elements, where autograd sees neither reads nor writes.

        It has the same shape and storage. A write through it can silently spoil a gradient, so
        prefer `detach` or `no_grad`. Assigning integers fails if the tensor requires grad.

        >>> w = torch.ones(2, requires_grad=True)
        >>> w.data -= 0.5
        >>> w
        tensor([0.5000, 0.5000], requires_grad=True)
        """
        return state.get_data(self)

    @data.setter
    def data(self, value: Tensor) -> None:
        state.set_data(self, value)


TensorBase._plain = Tensor
