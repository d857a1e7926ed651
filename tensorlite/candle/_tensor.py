"""The dialect's Tensor: how ops make one, and the table that binds them as methods."""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar, Protocol, Self

from .._core.ordering import strided
from .._ops.printing.text import as_html
from .._tensor import Tensor as Core
from . import (
    _constructors,
    _convolutions,
    _copies,
    _display,
    _elementwise,
    _facts,
    _files,
    _graph,
    _indexing,
    _joining,
    _masks,
    _pairwise,
    _pools,
    _products,
    _reductions,
    _resizing,
    _subscript,
    _views,
    _writes,
)
from ._dispatching import with_ops
from ._dtype import FROM_CORE
from ._errors import CompileError, Error, missing, wrong_type
from ._graph import Step, record
from ._layout import compact

_blank = object.__new__


class _Module(Protocol):
    def forward(self, xs: Tensor, /) -> Tensor: ...


class _ModuleT(Protocol):
    def forward_t(self, xs: Tensor, train: bool, /) -> Tensor: ...


@with_ops
class Tensor(_constructors.Constructors):
    """A tensor with Candle's methods. It wraps a PyTorch-style tensor, and is not one.

    >>> m = Tensor.arange(0., 6.).reshape((2, 3))
    >>> m.t().stride(), m.sum(1)
    ([1, 3], Tensor[3, 12; f32])
    """

    __slots__ = ()
    __array_ufunc__ = None  # so that a NumPy scalar on the left leaves the operator to us
    _plain: ClassVar[type[Tensor]]  # this class, for ops that may have been handed a `Var`

    def __init__(self, *args: object, **kwargs: object) -> None:
        name = type(self).__name__
        raise CompileError(f"Candle has no `{name}(data)`: use {name}.new(data)")

    def __reduce__(self) -> tuple[object, tuple[type[Tensor], Core]]:
        return rebuild_tensor, (type(self), self._core)

    def _repr_html_(self) -> str | None:
        """The picture that a notebook shows, or None for plain text."""
        return as_html(self)

    # How ops make their results

    @staticmethod
    def _wrap(core: Core) -> Tensor:
        """An untracked tensor with exactly the layout of `core`."""
        tensor = _blank(Tensor)
        tensor._core = core
        tensor._step = tensor._id = None
        return tensor

    @staticmethod
    def _computed(core: Core) -> Tensor:
        """Like `_wrap` for a fresh result, which in Candle is contiguous whatever went in."""
        tensor = _blank(Tensor)
        tensor._core = compact(core)
        tensor._step = tensor._id = None
        return tensor

    def _derived(self, core: Core, rule: Callable[..., Core], *saved: object) -> Tensor:
        """Like `_wrap` for a view or a copy of this tensor. `rule` takes its gradient back."""
        tensor = _blank(Tensor)
        tensor._core = core
        tensor._step = tensor._id = None
        if self._step:
            record(tensor, (self, rule, *saved))
        return tensor

    @staticmethod
    def _at(step: Step) -> Tensor:
        """The tracked tensor that a node of the graph stands for."""
        tensor = _blank(Tensor)
        tensor._core, tensor._step, tensor._id = step.core, step, step.tensor_id
        return tensor

    @classmethod
    def _made(cls, core: Core) -> Self:
        tensor = _blank(cls)
        tensor._core = compact(core)
        tensor._step = tensor._id = None
        return tensor

    def _as_plain(self) -> Tensor:
        """This tensor, or the one inside a `Var`. Unlike `clone`, it is not an op."""
        return self._at(self._step) if self._step and type(self) is not Tensor else self

    def apply(self, module: _Module) -> Tensor:
        """`module.forward(self)`."""
        if not hasattr(module, "forward"):
            raise wrong_type("apply", "an object with a `forward` method", module)
        return module.forward(self._as_plain())

    def apply_t(self, module: _ModuleT, train: bool) -> Tensor:
        """`module.forward_t(self, train)`."""
        if not hasattr(module, "forward_t"):
            raise wrong_type("apply_t", "an object with a `forward_t` method", module)
        return module.forward_t(self._as_plain(), train)

    zeros_like = empty_like = _constructors.zeros_like
    ones_like = _constructors.ones_like
    rand_like = _constructors.rand_like
    randn_like = _constructors.randn_like

    dims = _facts.dims
    shape = _facts.shape
    dims0 = _facts.dims0
    dims1 = _facts.dims1
    dims2 = _facts.dims2
    dims3 = _facts.dims3
    dims4 = _facts.dims4
    dims5 = _facts.dims5
    dim = _facts.dim
    rank = _facts.rank
    elem_count = _facts.elem_count
    normalize_axis = _facts.normalize_axis
    dtype = _facts.dtype
    device = _facts.device
    stride = _facts.stride
    layout = _facts.layout
    is_contiguous = _facts.is_contiguous
    is_fortran_contiguous = _facts.is_fortran_contiguous
    storage_and_layout = _facts.storage_and_layout
    strided_index = _facts.strided_index
    strided_blocks = _facts.strided_blocks
    to_scalar = to_vec0 = _facts.to_scalar
    to_vec1 = _facts.to_vec1
    to_vec2 = _facts.to_vec2
    to_vec3 = _facts.to_vec3

    clone = _copies.clone
    copy = _copies.copy
    contiguous = _copies.contiguous
    force_contiguous = _copies.force_contiguous
    detach = _copies.detach
    to_dtype = _copies.to_dtype
    to_device = _copies.to_device
    to_torch = _copies.to_torch

    reshape = _views.reshape
    flatten = _views.flatten
    flatten_from = _views.flatten_from
    flatten_to = _views.flatten_to
    flatten_all = _views.flatten_all
    squeeze = _views.squeeze
    unsqueeze = _views.unsqueeze
    transpose = _views.transpose
    t = _views.transpose_last
    permute = _views.permute
    broadcast_as = expand = _views.broadcast_as
    broadcast_left = _views.broadcast_left
    narrow = _views.narrow
    get = _views.get
    get_on_dim = _views.get_on_dim
    chunk = _views.chunk
    unfold = _views.unfold
    i = __getitem__ = _subscript.i

    cat = staticmethod(_joining.cat)
    stack = staticmethod(_joining.stack)
    meshgrid = staticmethod(_joining.meshgrid)
    repeat = _joining.repeat
    roll = _joining.roll
    pad_with_zeros = _joining.pad_with_zeros
    pad_with_same = _joining.pad_with_same
    slice_scatter = _joining.slice_scatter
    slice_scatter0 = _joining.slice_scatter0
    slice_assign = _joining.slice_assign

    exp = _elementwise.exp
    log = _elementwise.log
    sin = _elementwise.sin
    cos = _elementwise.cos
    tanh = _elementwise.tanh
    sqrt = _elementwise.sqrt
    sqr = _elementwise.sqr
    recip = _elementwise.recip
    neg = _elementwise.neg
    abs = _elementwise.abs
    sign = _elementwise.sign
    relu = _elementwise.relu
    ceil = _elementwise.ceil
    floor = _elementwise.floor
    round = _elementwise.round
    round_to = _elementwise.round_to
    gelu = _elementwise.gelu
    gelu_erf = _elementwise.gelu_erf
    erf = _elementwise.erf
    silu = _elementwise.silu
    elu = _elementwise.elu
    powf = _elementwise.powf
    affine = _elementwise.affine

    add = _pairwise.add
    sub = _pairwise.sub
    mul = _pairwise.mul
    div = _pairwise.div
    maximum = _pairwise.maximum
    minimum = _pairwise.minimum
    clamp = _pairwise.clamp
    pow = _pairwise.pow
    broadcast_add = _pairwise.broadcast_add
    broadcast_sub = _pairwise.broadcast_sub
    broadcast_mul = _pairwise.broadcast_mul
    broadcast_div = _pairwise.broadcast_div
    broadcast_maximum = _pairwise.broadcast_maximum
    broadcast_minimum = _pairwise.broadcast_minimum
    broadcast_pow = _pairwise.broadcast_pow

    cmp = _masks.cmp
    eq = _masks.eq
    ne = _masks.ne
    lt = _masks.lt
    le = _masks.le
    gt = _masks.gt
    ge = _masks.ge
    where_cond = _masks.where_cond
    broadcast_eq = _masks.broadcast_eq
    broadcast_ne = _masks.broadcast_ne
    broadcast_lt = _masks.broadcast_lt
    broadcast_le = _masks.broadcast_le
    broadcast_gt = _masks.broadcast_gt
    broadcast_ge = _masks.broadcast_ge

    sum = _reductions.sum
    sum_keepdim = _reductions.sum_keepdim
    sum_all = _reductions.sum_all
    mean = _reductions.mean
    mean_keepdim = _reductions.mean_keepdim
    mean_all = _reductions.mean_all
    max = _reductions.max
    max_keepdim = _reductions.max_keepdim
    max_all = _reductions.max_all
    min = _reductions.min
    min_keepdim = _reductions.min_keepdim
    min_all = _reductions.min_all
    argmax = _reductions.argmax
    argmax_keepdim = _reductions.argmax_keepdim
    argmin = _reductions.argmin
    argmin_keepdim = _reductions.argmin_keepdim
    var = _reductions.var
    var_keepdim = _reductions.var_keepdim
    log_sum_exp = _reductions.log_sum_exp
    norm = _reductions.norm
    arg_sort_last_dim = _reductions.arg_sort_last_dim
    sort_last_dim = _reductions.sort_last_dim

    matmul = _products.matmul
    broadcast_matmul = _products.broadcast_matmul
    dot = _products.dot
    mv = _products.mv
    cumsum = _products.cumsum

    conv1d = _convolutions.conv1d
    conv2d = _convolutions.conv2d
    conv_transpose1d = _convolutions.conv_transpose1d
    conv_transpose2d = _convolutions.conv_transpose2d
    avg_pool2d = _pools.avg_pool2d
    avg_pool2d_with_stride = _pools.avg_pool2d_with_stride
    max_pool2d = _pools.max_pool2d
    max_pool2d_with_stride = _pools.max_pool2d_with_stride
    upsample_nearest1d = interpolate1d = _resizing.upsample_nearest1d
    upsample_nearest2d = interpolate2d = _resizing.upsample_nearest2d
    upsample_bilinear2d = _resizing.upsample_bilinear2d
    upsample_bilinear2d_with_scale = _resizing.upsample_bilinear2d_with_scale

    index_select = _indexing.index_select
    embedding = _indexing.embedding
    flip = _indexing.flip
    gather = _indexing.gather
    scatter = _indexing.scatter
    scatter_add = _indexing.scatter_add
    index_add = _indexing.index_add

    const_set = _writes.const_set
    zero_set = _writes.zero_set
    one_set = _writes.one_set
    slice_set = _writes.slice_set
    scatter_set = _writes.scatter_set
    scatter_add_set = _writes.scatter_add_set

    is_variable = _graph.is_variable
    track_op = _graph.track_op
    sorted_nodes = _graph.sorted_nodes
    backward = _graph.backward

    write_npy = _files.write_npy
    write_npz = staticmethod(_files.write_npz)
    save_safetensors = _files.save_safetensors
    write_bytes = _files.write_bytes

    __str__ = _display.as_block
    __repr__ = _display.as_line

    __add__ = __radd__ = _pairwise.plus
    __mul__ = __rmul__ = _pairwise.times
    __sub__ = _pairwise.minus
    __rsub__ = _pairwise.number_minus
    __truediv__ = _pairwise.over
    __rtruediv__ = _pairwise.number_over
    __eq__ = _masks.equals
    __hash__ = object.__hash__

    __neg__ = missing("`-t`", "t.neg()")
    __matmul__ = __rmatmul__ = missing("`a @ b`", "a.matmul(b)")
    __pow__ = __rpow__ = missing("`a ** b`", "a.powf(number) or a.pow(tensor)")
    __lt__ = __le__ = __gt__ = __ge__ = missing("`a < b`", "the methods lt, le, gt and ge")
    __bool__ = __float__ = __int__ = missing("`float(t)` or `if t`", "t.to_scalar()")
    __len__ = __iter__ = missing(
        "`len(t)` or `for row in t`", "t.dim(0) and t.get(i), or t.to_torch()"
    )
    __array__ = missing("`np.array(t)`", "t.to_torch(), which NumPy and PyTorch-style ops accept")
    __setitem__ = missing("`t[i] = x`", "slice_assign, slice_set or t.i(i).const_set(x)")


Tensor._plain = Tensor


def rebuild_tensor(cls: type[Tensor], core: Core) -> Tensor:
    """What a pickle calls to make a tensor or a variable again."""
    return cls._made(core)


def from_torch(tensor: Core) -> Tensor:
    """The same memory as a tensor of the dialect. Nothing is copied, and no history crosses.

    >>> source = torch.zeros(3)
    >>> from_torch(source).one_set()
    >>> source
    tensor([1., 1., 1.])
    """
    if not isinstance(tensor, Core):
        kind = f"{type(tensor).__module__}.{type(tensor).__name__}"
        raise CompileError(f"from_torch: expected a tensorlite.Tensor, got {kind}")
    if tensor._dtype not in FROM_CORE:
        raise Error(f"from_torch: Candle has no dtype for {tensor._dtype}: convert it first")
    if tensor._names or tensor.layout is not strided:
        remedy = "rename(None)" if tensor._names else "to_dense()"
        raise Error(f"from_torch: this needs a dense tensor without names: call {remedy} first")
    return Tensor._wrap(tensor._alias())
