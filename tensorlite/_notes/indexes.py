"""Notes on indexes and dims that are out of range."""

from __future__ import annotations

from .._core.base import is_tensor
from .._tensor import Tensor
from .failure import Failure
from .wording import capital, count, table


def _has_shape(failure: Failure, tensor: Tensor) -> str:
    return f"{capital(failure.name(tensor))} has shape {tensor._shape}"


def index_out_of_range(failure: Failure) -> str | None:
    index, dim, size = failure.numbers()
    tensor = failure.call.tensors[0]
    # An integer or None earlier in a subscript changes what the message counts as dim 0.
    dims = [d for d, held in enumerate(tensor._shape) if held == size]
    if len(dims) == 1:
        [dim] = dims
    elif dim not in dims or _has_index_among_others(failure):
        return None
    if not size:
        return f"{_has_shape(failure, tensor)}: dim {dim} is empty, so it has no index at all."
    hint = " Indexes count from 0." if index == size else ""
    return (
        f"{_has_shape(failure, tensor)}, so dim {dim} takes indexes from 0 to {size - 1}, and "
        f"{index} is not one.{hint}"
    )


def _has_index_among_others(failure: Failure) -> bool:
    """As in `x[0, :, rows]`, where the message counts only the dims that have a tensor or list."""
    key = failure.call.args[1] if failure.call.name.endswith("item__") else None
    return isinstance(key, tuple) and any(is_tensor(k) or isinstance(k, list) for k in key)


def too_many_indexes(failure: Failure) -> str:
    tensor = failure.call.tensors[0]
    if not tensor._shape:
        return f"{capital(failure.name(tensor))} is one number, with no dims. `.item()` gives it."
    most = count(len(tensor._shape), "index")
    return f"{_has_shape(failure, tensor)}, so it takes at most {most}, one for each dim."


def dim_out_of_range(failure: Failure) -> str | None:
    if not failure.calls:
        return None
    *_, highest, dim = failure.numbers()
    tensor = failure.call.tensors[0]
    rank = len(tensor._shape)
    if not rank or highest not in (rank - 1, rank):
        return None
    dims = "its only dim is 0" if rank == 1 else f"its dims are 0 to {rank - 1}"
    if highest == rank:
        dims = f"a new dim can go at 0 to {rank}"
    text = f"{_has_shape(failure, tensor)}, so {dims}, and there is no dim {dim}."
    if dim == highest + 1:
        text += " `dim=-1` always means the last."
    return text


def size_of_missing_dim(failure: Failure) -> str:
    """As in `x.shape[2]`."""
    [local] = failure.locals_of("Size.__getitem__")
    return f"The shape is {tuple(local['self'])}, which has no dim {local['key']}."


def mask_shape(failure: Failure) -> str | None:
    tensor, mask = failure.call.tensors[:2]
    names = [failure.name(tensor), failure.name(mask, "the mask")]
    picture = table(zip(names, [tensor._shape, mask._shape], strict=True))
    return (
        "A mask does not broadcast: it needs one bool for each position of the dims that it "
        f"indexes.\n{picture}"
    )


def float_index(failure: Failure) -> str | None:
    index = next((t for t in failure.call.tensors[1:] if t._dtype.is_floating_point), None)
    if index is None:
        return None
    return (
        f"{capital(failure.name(index, 'the index'))} is {index._dtype}, but an index is a whole "
        f"number. Write `{failure.code(index, 'index')}.long()`."
    )


def gather_rank(failure: Failure) -> str | None:
    tensor, index = failure.call.tensors[0], failure.call.get("index")
    if not is_tensor(index):
        return None
    names = [failure.name(tensor), failure.name(index, "the index")]
    text = f"`{failure.call.name}` needs an index with as many dims as the tensor:\n" + table(
        zip(names, [tensor._shape, index._shape], strict=True)
    )
    if index._shape == tensor._shape[:-1] and failure.call.get("dim") in (-1, len(index._shape)):
        text += f"\nFor one element per row, write `{failure.code(index, 'index')}.unsqueeze(-1)`."
    return text


RULES = [
    (r"^index -?\d+ is out of bounds for dimension \d+ with size", index_out_of_range),
    ("^too many indices|^invalid index of a 0-dim", too_many_indexes),
    ("^Dimension out of range", dim_out_of_range),
    ("^tuple index out of range", size_of_missing_dim),
    ("^The shape of the mask", mask_shape),
    ("^tensors used as indices", float_index),
    ("^Index tensor must have the same number of dim", gather_rank),
]
