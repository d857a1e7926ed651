"""A tensor's whole text: its name, its body, and suffixes such as `dtype=...`.

Sparse tensors put their own text together from `body_text`, the `*_suffixes` functions and
`close_with`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..._core import dtypes
from ..._dispatch import light_op
from .body import body_text
from .options import print_options

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ...viz._subject import AnyTensor


def device_suffixes(tensor: Tensor) -> list[str]:
    """The device, unless it is the CPU."""
    return [] if tensor.is_cpu else [f"device='{tensor.device}'"]


def dtype_suffixes(tensor: Tensor, *, is_empty: bool = False) -> list[str]:
    """The dtype, unless `torch.tensor` would infer it from the elements as they are printed."""
    is_implied = tensor.dtype is dtypes.get_default_dtype() or (
        tensor.dtype in (dtypes.int64, dtypes.bool_) and not is_empty
    )
    return [] if is_implied else [f"dtype={tensor.dtype}"]


def autograd_suffixes(tensor: Tensor) -> list[str]:
    """The op that made the tensor, or that it is a tracked leaf."""
    if (grad_fn := tensor.grad_fn) is not None:
        return [f"grad_fn=<{type(grad_fn).__name__}>"]
    return ["requires_grad=True"] if tensor.requires_grad else []


def close_with(text: str, suffixes: Sequence[str], indent: int, *, new_line: bool = False) -> str:
    """`text`, the suffixes and the closing bracket. `new_line` breaks before the first suffix."""
    limit = print_options().linewidth
    column = len(text) - text.rfind("\n") + 1
    for suffix in suffixes:
        column += len(", ") + len(suffix)
        if new_line or column > limit:
            text += ",\n" + " " * indent + suffix
            column, new_line = indent + len(suffix), False
        else:
            text += ", " + suffix
    return text + ")"


def _tensor_text(tensor: Tensor) -> str:
    """The text of a dense tensor."""
    kind, shape = type(tensor), tensor._shape
    is_ours = kind.__module__.partition(".")[0] == "tensorlite"
    opening = "tensor(" if is_ours else f"{kind.__name__}("
    is_empty = 0 in shape or tensor.is_meta
    hides_shape = len(shape) > 1 if is_empty else print_options().edgeitems == 0
    suffixes = [
        *device_suffixes(tensor),
        *([f"size={shape}"] if hides_shape or tensor.is_meta else []),
        *dtype_suffixes(tensor, is_empty=is_empty),
        *autograd_suffixes(tensor),
        *([f"names={tensor._names}"] if tensor._names else []),
    ]
    body = "..." if tensor.is_meta else body_text(tensor, len(opening))
    return close_with(opening + body, suffixes, len(opening))


@light_op
def as_text(input: Tensor) -> str:
    """`repr(input)` and `str(input)`.

    >>> torch.tensor([[0.5, 10.0]], dtype=torch.float64, requires_grad=True)
    tensor([[ 0.5000, 10.0000]], dtype=torch.float64, requires_grad=True)
    """
    return _tensor_text(input)


@light_op
def as_formatted(input: Tensor, spec: str, /) -> str:
    """`format(input, spec)`. A 0-d tensor formats as its number; others take no spec.

    >>> f"{torch.tensor(2 / 3):.2f}"
    '0.67'
    """
    kind = type(input).__name__
    if kind == "Tensor" and input.ndim == 0 and not input.is_meta:
        return format(input.item(), spec)
    if spec:
        raise TypeError(f"unsupported format string passed to {kind}.__format__")
    return str(input)


def as_html(input: AnyTensor) -> str | None:
    """The picture that a notebook shows, or None for plain text."""
    from ...viz._notebook import tensor_html

    return tensor_html(input)
