"""Notes on broadcasting, products, views and joining."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import combinations, groupby
from typing import SupportsIndex

from .._core.base import is_tensor
from .._core.shape import Shape
from .._tensor import Tensor
from .failure import Failure
from .wording import capital, count, lined_up, product, table

BROADCASTING = (
    "Shapes are lined up from the right, and each pair of sizes must be equal or have a 1"
)
_EQUALITY = ("eq", "ne", "__eq__", "__ne__")


def clashes(a: Shape, b: Shape) -> list[int]:
    """The dims, counted from the end, at which two shapes do not broadcast."""
    dims = range(-min(len(a), len(b)), 0)
    return [dim for dim in dims if a[dim] != b[dim] and 1 not in (a[dim], b[dim])]


def broadcasting(failure: Failure) -> str | None:
    if failure.call.name in ("matmul", "scaled_dot_product_attention"):
        return batches(failure)
    pairs = [
        (a, b) for a, b in combinations(failure.call.tensors, 2) if clashes(a._shape, b._shape)
    ]
    if not pairs:
        return None
    a, b = pairs[0]
    names = failure.names(a, b)
    picture = lined_up(names, [a._shape, b._shape], clashes(a._shape, b._shape))
    remedy = _to_line_up(failure, a, b) or _to_line_up(failure, b, a) or ""
    if failure.call.name.endswith("_loss"):  # lined up, it would run and mean something else
        remedy = "This loss takes one target for each prediction, so give both the same shape."
    elif failure.call.name in _EQUALITY and _are_scores_and_classes(a, b):
        remedy = f"To compare scores with class numbers, write `{failure.code(a)}.argmax(-1)`."
    return (
        f"{capital(names[0])} and {names[1]} do not broadcast. {BROADCASTING}:\n{picture}\n{remedy}"
    )


def _are_scores_and_classes(a: Tensor, b: Tensor) -> bool:
    return a._shape[:-1] == b._shape and a.is_floating_point() and not b.is_floating_point()


def _to_line_up(failure: Failure, fixed: Tensor, other: Tensor) -> str | None:
    """What makes `other` fit, if it has the right sizes in the wrong places."""
    whole, part, code = fixed._shape, other._shape, failure.code(other)
    places = range(len(whole) - len(part))
    starts = [start for start in places if whole[start : start + len(part)] == part]
    if len(starts) == 1:
        ones = len(whole) - len(part) - starts[0]
        key = ", ".join([":"] * len(part) + ["None"] * ones)
        return (
            f"To line it up with dim {starts[0]}, write `{code}[{key}]`, which has shape "
            f"{part + (1,) * ones}."
        )
    if len(part) == 2 and part[::-1] == whole[-2:]:
        return f"`{code}.T` has shape {part[::-1]}, which would fit."
    if len(part) == 2 <= len(whole) and part[0] == part[1] > whole[-1] == whole[-2]:
        size = whole[-1]
        return f"If it is a mask for longer sequences, crop it: `{code}[:{size}, :{size}]`."
    return None


def growing(failure: Failure) -> str | None:
    """The target of a write is smaller than what is written."""
    target, *others = failure.call.tensors
    if not (failure.call.name.endswith("_") and len(others) == 1):
        return None
    [other] = others
    names, rank = failure.names(target, other), len(target._shape)
    dims = range(-len(other._shape), 0)
    marked = [d for d in dims if d < -rank or other._shape[d] not in (1, target._shape[d])]
    picture = lined_up(names, [target._shape, other._shape], marked)
    return (
        f"An in-place op cannot change the shape of {names[0]}, so {names[1]} must broadcast to "
        f"it:\n{picture}"
    )


def assigning(failure: Failure) -> str | None:
    if failure.call.op is not Tensor.__setitem__:
        return None
    target, _, value = failure.call.args
    if not (is_tensor(target) and is_tensor(value)):
        return None
    return (
        f"{capital(failure.name(target))} has shape {target._shape}. The value has shape "
        f"{value._shape}, and must broadcast to the part that the subscript picks."
    )


def expanding(failure: Failure) -> str | None:
    if failure.call.name not in ("expand", "expand_as", "broadcast_to"):
        return growing(failure)
    tensor = failure.call.tensors[0]
    return (
        f"{capital(failure.name(tensor))} has shape {tensor._shape}, and only a size of 1 can be "
        "expanded. Add such a dim with `unsqueeze`, or copy the elements with `repeat`."
    )


def products(failure: Failure) -> str | None:
    if failure.call.name not in ("matmul", "mm", "bmm", "mv", "dot"):
        return None
    a, b = failure.call.tensors[:2]
    left, right = a._shape, b._shape
    inner = right[-2] if len(right) > 1 else right[0]
    if left[-1] == inner:
        return batches(failure)
    names = failure.names(a, b)
    along = "rows" if len(right) > 1 else "length"
    width = max(len(str(left)), len(str(right)))
    has = count(inner, "row") if len(right) > 1 else f"length {inner}"
    facts = [f"{left!s:{width}}  ends in {left[-1]}", f"{right!s:{width}}  has {has}"]
    return (
        f"A product pairs the last dim of {names[0]} with the {along} of {names[1]}, and they "
        f"differ:\n{table(zip(names, facts, strict=True))}\n{_to_multiply(failure, a, b)}"
    )


def _to_multiply(failure: Failure, a: Tensor, b: Tensor) -> str:
    left, right, x, y = a._shape, b._shape, failure.code(a, "a"), failure.code(b, "b")
    if len(right) > 1 and left[-1] == right[-1]:
        return f"`{x} @ {_transposed(y, right)}` would fit."
    if len(left) > 1 and left[-2] == right[-min(len(right), 2)]:
        return f"`{_transposed(x, left)} @ {y}` would fit."
    return ""


def _transposed(code: str, shape: Shape) -> str:
    return f"{code}.T" if len(shape) == 2 else f"{code}.transpose(-2, -1)"


def batches(failure: Failure) -> str | None:
    a, b = failure.call.tensors[:2]
    if not (marked := clashes(a._shape[:-2], b._shape[:-2])):
        return None
    picture = lined_up(failure.names(a, b), [a._shape, b._shape], [dim - 2 for dim in marked])
    return f"The dims before the last two count the matrices, and they must broadcast:\n{picture}"


def view_of_strides(failure: Failure) -> str:
    tensor = failure.call.tensors[0]
    layout, code = tensor._layout, failure.code(tensor)
    taken = [stride for size, stride in zip(layout.shape, layout.strides, strict=True) if size > 1]
    if 0 in taken:
        why = "it repeats elements, as after `expand`"
    elif taken != sorted(taken, reverse=True):
        why = "its dims are not in the order of its memory, as after `transpose` or `permute`"
    else:
        why = "it skips elements, as after a slice"
    sizes = ", ".join(map(str, _sizes(failure))) or "..."
    return (
        f"{capital(failure.name(tensor))} has shape {layout.shape} and strides {layout.strides}: "
        f"{why}. `view` never moves elements, and no strides read these in the new shape.\n"
        f"Write `{code}.reshape({sizes})`, which copies when it has to."
    )


def _sizes(failure: Failure) -> list[int]:
    """The shape that `view` or `reshape` was asked for."""
    given = [*failure.call.args[1:], *failure.call.kwargs.values()]
    sizes = given[0] if isinstance(given[0], Sequence) else given
    return [int(size) for size in sizes if isinstance(size, SupportsIndex)]


def element_count(failure: Failure) -> str | None:
    if failure.call.name not in ("view", "reshape"):
        return None
    tensor, wanted = failure.call.tensors[0], _sizes(failure)
    shape, total = tensor._shape, tensor._layout.numel
    known = math.prod(size for size in wanted if size != -1)
    problem = f"not a multiple of {known}" if -1 in wanted else f"not {known}"
    sums = f"{product(shape)} = " if len(shape) > 1 else ""
    text = (
        f"{capital(failure.name(tensor))} has shape {shape}, so {sums}{count(total, 'element')}, "
        f"{problem}. A new shape must hold the same number."
    )
    if len(wanted) == 2 and len(shape) > 2 and wanted[0] in (-1, shape[0]):
        row, code = math.prod(shape[1:]), failure.code(tensor)
        text += f"\nIf dim 0 is the batch, `{code}.flatten(1)` gives each sample a row of {row}."
    return text


def joining(failure: Failure) -> str | None:
    call = failure.call
    is_stack = "stack expects" in failure.message
    if call.name not in ("cat", "concat", "concatenate", "stack"):
        return None
    first, *rest = call.tensors
    rank, dim = len(first._shape), call.get("dim")
    if not isinstance(dim, int):
        return None
    free = None if is_stack else dim % rank

    def differing(tensor: Tensor) -> list[int]:
        return [d for d in range(rank) if tensor._shape[d] != first._shape[d]]

    place, odd = next(
        (place, tensor)
        for place, tensor in enumerate(rest, 1)
        if len(tensor._shape) != rank or set(differing(tensor)) - {free}
    )
    names = [failure.name(first, "tensor 0"), failure.name(odd, f"tensor {place}")]
    if len(odd._shape) != rank:
        picture = table(zip(names, [first._shape, odd._shape], strict=True))
        return (
            f"`{call.name}` needs tensors with the same number of dims:\n{picture}\n"
            "`unsqueeze` adds a dim of size 1."
        )
    dims = differing(odd)
    picture = lined_up(names, [first._shape, odd._shape], set(dims) - {free})
    needs = "all of one shape" if is_stack else f"whose sizes agree in every dim but {free}"
    remedy = f"They differ only in dim {dims[0]}, so `cat` with `dim={dims[0]}` can join them."
    return f"`{call.name}` joins tensors {needs}:\n{picture}\n{remedy if len(dims) == 1 else ''}"


def uneven_batch(failure: Failure) -> str | None:
    """`stack` failed inside a DataLoader."""
    if not failure.locals_of("default_collate"):
        return None
    shapes = [str(shape) for shape, _ in groupby(t._shape for t in failure.call.tensors)]
    return (
        f"A DataLoader stacks the samples of a batch, but the dataset gave shapes {shapes[0]} and "
        f"{shapes[1]}. Resize or pad them in the dataset, or pass a `collate_fn` that does."
    )


def scalars_joined(failure: Failure) -> str:
    return "`cat` joins along a dim that exists, and a 0-d tensor has none. Use `torch.stack`."


def not_one_number(failure: Failure) -> str | None:
    tensor = failure.call.args[0]
    if not is_tensor(tensor) or tensor._layout.numel < 2:
        return None
    start, code = f"{capital(failure.name(tensor))} has shape {tensor._shape}", failure.code(tensor)
    if "Boolean" in failure.message:
        if not failure.is_direct:  # the `if` is ours, and the tensor stands where a flag belongs
            return None
        return (
            f"{start}, but `if`, `and`, `or` and `not` need one truth value. Reduce it with "
            "`.any()` or `.all()`, or combine masks with `&`, `|` and `~`."
        )
    return (
        f"{start}, which is not one number. `{code}.tolist()` gives them all. For one, index it "
        "or reduce it with `sum` or `mean`."
    )


RULES = [
    ("^The size of tensor a", broadcasting),
    ("^The expanded size|^shape mismatch: value tensor|^expand", assigning),
    ("^output with shape", growing),
    ("^The expanded size", expanding),
    ("^mat1 and mat2 shapes|^size mismatch, got|^inconsistent tensor size|of batch2", products),
    ("^view size is not compatible", view_of_strides),
    ("^shape '.*' is invalid for input", element_count),
    ("stack expects each tensor", uneven_batch),
    ("^Sizes of tensors must match|^Tensors must have same number|^stack expects each", joining),
    ("^zero-dimensional tensor", scalars_joined),
    ("^Boolean value of Tensor|converted to (Python )?[sS]calar", not_one_number),
]
