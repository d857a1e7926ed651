"""What each op does to names. An op that is in none of these tables refuses a named tensor."""

from __future__ import annotations

import tensorlite

from .. import autograd, linalg, sparse, special
from .._constructors import typed
from .._dispatch import ops_in, ops_named
from .._dispatch.client import Op
from .._ops import pointwise
from .._ops.creation.legacy import construct
from .._ops.gradients.state import get_data
from .._ops.views.transpose_permute import hermitian, reverse_dims
from .._tensor import Tensor
from ..nn import functional, init
from . import rules
from .rules import Rule

_OWNERS = (tensorlite, Tensor, linalg, special, functional)
# A name stands for the function, the method and the in-place form.
_NAMES_BY_RULE: dict[Rule, str] = {
    rules.kept: """
        __deepcopy__ apply argsort as_subclass as_tensor asarray bernoulli bfloat16 bool
        broadcast_to byte cauchy char chunk clone contiguous cpu cuda cummax cummin cumprod cumsum
        detach double empty_like expand expand_as exponential fill flip float full_like geometric
        half index_fill int log_normal log_softmax logcumsumexp long msort narrow narrow_copy
        ones_like pin_memory rand_like randint_like randn_like random roll short softmax sort split
        split_with_sizes tensor tensor_split to topk tril triu type type_as uniform zero
        zeros_like dropout gumbel_softmax max_pool1d max_pool2d max_pool3d normalize softmin""",
    rules.unified: """
        broadcast_tensors copy elu gather gelu hardtanh leaky_relu masked_fill normal relu relu6
        scatter scatter_add sigmoid silu softplus softsign tanh tanhshrink""",
    rules.nameless: "size stride",
    rules.selected: "index_select set",
    rules.inserted: "index_add index_copy",
    rules.compared: "allclose equal masked_select",
    rules.joined: "cat",
    rules.reduced: """
        all amax amin aminmax any argmax argmin count_nonzero kthvalue logsumexp mean median mode
        nanmean nanmedian nanquantile nansum norm prod quantile select std std_mean sum unbind var
        var_mean vector_norm""",
    rules.extreme: "max min",
    rules.squeezed: "squeeze",
    rules.unsqueezed: "unsqueeze",
    rules.transposed: "transpose",
    rules.backwards: "t",
    rules.last_two_swapped: "adjoint",
    rules.permuted: "permute",
    rules.moved: "movedim",
    rules.diagonal: "diagonal",
    rules.product: "addmm addmv baddbmm bmm dot matmul mm mv",
    rules.linear: "linear",
    rules.indexed: "__getitem__",
    rules.assigned: "__setitem__",
}
RULES: dict[Op, Rule] = {
    **dict.fromkeys(ops_in(pointwise, pointwise.PointwiseMethods, special, init), rules.unified),
    **{op: rule for rule, names in _NAMES_BY_RULE.items() for op in ops_named(names, *_OWNERS)},
    pointwise.div_remainder.times_reciprocal: rules.unified,
    get_data: rules.kept,
    construct: rules.kept,
    typed.new: rules.kept,
    hermitian: rules.backwards,
    reverse_dims: rules.backwards,
}
# These see to names themselves, or give a result that has none.
UNTOUCHED: set[Op] = ops_named(
    """
    __array__ __bool__ __complex__ __contains__ __dlpack__ __dlpack_device__ __float__ __format__
    __index__ __int__ __len__ __reduce__ __repr__ align_as align_to backward data_ptr dense_dim dim
    element_size get_device has_names is_complex is_contiguous is_floating_point is_pinned
    is_same_size is_set_to is_signed item new_empty new_empty_strided new_full new_ones new_tensor
    new_zeros numel numpy refine_names register_hook rename requires_grad result_type retain_grad
    sparse_dim storage storage_offset to_dense to_dlpack tolist untyped_storage""",
    *_OWNERS,
) | {autograd.backward, autograd.grad}
# These are made of other ops, which have rules.
COMPOSITE: set[Op] = {
    *ops_named("from_dlpack kl_div new pairwise_distance prelu vecdot", *_OWNERS),
    *ops_named("scaled_dot_product_attention triplet_margin_loss", functional),
    linalg.diagonal,
    sparse.addmm,
    Tensor.swapaxes,
}
