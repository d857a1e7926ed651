"""Products that pair elements up without summing over them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..guard import light_op
from ..writes import deliver

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["ger", "outer"]


def check_vectors(op: str, **operands: Tensor) -> None:
    """Refuse any operand that does not have exactly one dim."""
    for name, operand in operands.items():
        if len(operand._shape) != 1:
            raise RuntimeError(
                f"{op}: Expected 1-D argument {name}, but got {len(operand._shape)}-D"
            )


@light_op
def outer(input: Tensor, vec2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The matrix of each element of one vector times each element of another.

    >>> torch.outer(torch.tensor([1, 2]), torch.tensor([1, 10, 100]))
    tensor([[  1,  10, 100],
            [  2,  20, 200]])
    """
    check_vectors("outer", self=input, vec2=vec2)
    return deliver(input.reshape(input._shape[0], 1) * vec2, out)


ger = outer
