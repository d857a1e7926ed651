"""Notes on the errors of the Candle dialect, whose remedies are not PyTorch's."""

from __future__ import annotations

from .._core.base import is_tensor
from .._tensor import Tensor
from .failure import Failure
from .shapes import clashes
from .wording import capital, lined_up, table

_BROADCASTING = "add sub mul div maximum minimum eq ne lt le gt ge pow".split()  # noqa: SIM905


# The fused ops, and what to write in their place to get a gradient.
_UNFUSED = {
    "softmax_last_dim": "`ops.softmax(x, D.Minus1)`",
    "layer_norm": "`ops.layer_norm_slow(x, weight, bias, eps)` in place of it or of a LayerNorm",
    "rms_norm": "`ops.rms_norm_slow(x, weight, eps)`, or an RmsNorm's `forward_diff(x)`",
}
# How the error of a `backward` starts, where it does not name the op that is to blame.
_NO_GRADIENT = {
    "index-add only": "`index_select` with strided ids. Pass `ids.contiguous()`.",
    "shape mismatch in scatter": (
        "`gather` with ids that are smaller than the tensor off its dim. Narrow the tensor to fit."
    ),
    "unsupported dtype": "`index_add` with I16 or I32 ids. Convert them to U32.",
    "shape mismatch in add": "`conv_transpose2d` with an `output_padding` as large as its stride.",
}


def _operands(failure: Failure) -> list[tuple[object, Tensor]]:
    """Each of the dialect's tensors in the call, with the tensor that it is built on."""
    given = [*failure.call.args, *failure.call.kwargs.values()]
    given += [item for value in given if isinstance(value, (list, tuple)) for item in value]
    return [(value, core) for value in given if is_tensor(core := getattr(value, "_core", None))]


def _has_shape(failure: Failure) -> str:
    tensor, core = _operands(failure)[0]
    return f"{capital(failure.name(tensor))} has shape {list(core._shape)}"


def _in_brackets(picture: str) -> str:
    """Candle prints a shape as a list. It is the last thing on a table's line."""
    return "\n".join(
        "[".join(line[:-1].rsplit("(", 1)) + "]" if line.endswith(")") else line
        for line in picture.splitlines()
    )


def pairwise_shapes(failure: Failure) -> str | None:
    (x, a), (y, b) = _operands(failure)[:2]
    op = failure.call.name.strip("_").replace("truediv", "div")
    names, shapes = failure.names(x, y), [a._shape, b._shape]
    if marked := clashes(*shapes):
        picture = _in_brackets(lined_up(names, shapes, marked))
        return f"Lined up from the right, these sizes differ, and neither is 1:\n{picture}"
    picture = table(zip(names, map(list, shapes), strict=True))
    if op in ("mse", "binary_cross_entropy_with_logit"):
        return f"`{op}` pairs the elements one to one, so it needs equal shapes:\n{picture}"
    if op not in _BROADCASTING:
        return None
    return (
        f"Candle broadcasts only when asked to, so `{op}` needs equal shapes:\n{picture}\n"
        f"Write `{failure.code(x, 'a')}.broadcast_{op}({failure.code(y, 'b')})`."
    )


def matmul(failure: Failure) -> str | None:
    if "matmul" not in failure.call.name:
        return None
    (x, a), (y, b) = _operands(failure)[:2]
    left, right, first, second = a._shape, b._shape, failure.code(x, "a"), failure.code(y, "b")
    picture = table(zip(failure.names(x, y), (list(left), list(right)), strict=True))
    remedy = ""
    if (len(left), len(right)) == (2, 1) and left[1] == right[0]:
        remedy = f"For a vector, write `{first}.mv({second})`."
    elif min(len(left), len(right)) >= 2:
        if left[-1] == right[-2] and not clashes(left[:-2], right[:-2]):
            remedy = f"Write `{first}.broadcast_matmul({second})`."
        elif left[-1] == right[-1] and left[:-2] == right[:-2]:
            remedy = f"`{first}.matmul({second}.t())` would fit."
    return f"`{failure.call.name}` takes [..., m, k] and [..., k, n]:\n{picture}\n{remedy}"


def mixed_dtypes(failure: Failure) -> str | None:
    (x, a), *rest = _operands(failure)
    y, b = next((value, core) for value, core in rest if core._dtype is not a._dtype)
    left, right = (part.split(": ")[1] for part in failure.message.split(", ")[-2:])
    odd, dtype = (
        (x, right) if b._dtype.is_floating_point > a._dtype.is_floating_point else (y, left)
    )
    picture = table(zip(failure.names(x, y), (left, right), strict=True))
    return (
        f"Candle never converts a dtype by itself:\n{picture}\n"
        f"Write `{failure.code(odd)}.to_dtype(DType.{dtype})`."
    )


def mixed_devices(failure: Failure) -> str:
    (x, _), (y, _) = _operands(failure)[:2]
    moved = f"{failure.code(y, 'b')}.to_device({failure.code(x, 'a')}.device())"
    return f"An op needs its tensors on one device. Write `{moved}`."


def not_contiguous(failure: Failure) -> str | None:
    for tensor, core in _operands(failure):
        if not core._layout.is_contiguous:
            return (
                f"{capital(failure.name(tensor))} has shape {list(core._shape)} and strides "
                f"{list(core._layout.strides)}, so its elements are not in order in memory. Write "
                f"`{failure.code(tensor)}.contiguous()`, which copies them."
            )
    return None


def dim_out_of_range(failure: Failure) -> str | None:
    rank = len(_operands(failure)[0][1]._shape)
    if not rank:
        return None
    return f"{_has_shape(failure)}, so its last dim is {rank - 1}, also called `D.Minus1`."


def range_too_long(failure: Failure) -> str:
    return f"{_has_shape(failure)}. Candle does not clip a range or an index to fit."


def element_count(failure: Failure) -> str | None:
    if failure.call.name != "reshape":
        return None
    total = _operands(failure)[0][1]._layout.numel
    return f"{_has_shape(failure)}, and a new shape must hold the same {total} elements."


def wrong_rank(failure: Failure) -> str | None:
    if not failure.call.name.startswith(("to_vec", "to_scalar")):
        return None
    rank = len(_operands(failure)[0][1]._shape)
    reader = "to_scalar()" if rank == 0 else f"to_vec{rank}()"
    return f"{_has_shape(failure)}. Read it with `{reader}`." if rank <= 3 else None


def joining(failure: Failure) -> str:
    operands = _operands(failure)[:4]
    names = failure.names(*(tensor for tensor, _ in operands))
    picture = table(zip(names, (list(core._shape) for _, core in operands), strict=True))
    needs = "one shape" if failure.call.name == "stack" else "equal sizes in all other dims"
    return f"`{failure.call.name}` needs {needs}:\n{picture}"


def linear_input(failure: Failure) -> str | None:
    for local in failure.locals_of("Linear.forward"):
        shape, weight = local["xs"].dims(), local["self"].weight().dims()
        takes = f"This Linear takes [batch, {weight[-1]}], with up to three batch dims"
        if len(shape) == 1 and shape[0] == weight[-1]:
            return f"{takes}, but got {shape}. `unsqueeze(0)` makes it a batch of one."
        return f"{takes}, but got {shape}."
    return None


def cut_gradient(failure: Failure) -> str | None:
    from ..candle import GradStore  # loaded already, as the error is the dialect's

    if not (op := GradStore._last_cut):
        return None
    return (
        f"The last gradient that you asked for was None. Its variable leads into `{op}`, which "
        f"Candle runs as a fused op that passes no gradient. To train, write {_UNFUSED[op]}."
    )


def layer_dtype(failure: Failure) -> str | None:
    if not any(frame.f_code.co_name == "forward" for frame in failure.frames):
        return None
    given, own = (part.split(": ")[1] for part in failure.message.split(", ")[-2:])
    return (
        f"The layer holds {own} tensors and was given {given}. Convert its input with "
        f"`to_dtype(DType.{own})`, or give its VarBuilder another dtype."
    )


def refused_by_backward(failure: Failure) -> str | None:
    if not any(call.name == "backward" for call in failure.calls):
        return None
    cause = next(text for start, text in _NO_GRADIENT.items() if failure.message.startswith(start))
    return f"The forward pass was fine, but Candle has no gradient for {cause}"


RULES = [
    (f"^({'|'.join(_NO_GRADIENT)})", refused_by_backward),
    ("^dtype mismatch in (matmul|conv)", layer_dtype),
    (r"expected (a candle\.Tensor|a number), got None$", cut_gradient),
    ("^shape mismatch in matmul", linear_input),
    ("^shape mismatch in (broadcast_)?matmul|^different inner dim|^only 2d matrixes", matmul),
    ("^shape mismatch in reshape|^cannot reshape tensor with", element_count),
    ("^shape mismatch in cat", joining),
    (r"^shape mismatch in \w+, lhs", pairwise_shapes),
    ("^dtype mismatch in", mixed_dtypes),
    ("^device mismatch in", mixed_devices),
    ("only supports contiguous tensors", not_contiguous),
    ("dimension index .* out of range for shape", dim_out_of_range),
    ("^narrow invalid args", range_too_long),
    ("^unexpected rank", wrong_rank),
]
