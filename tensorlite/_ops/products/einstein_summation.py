"""`einsum`, built from views, `mul`, `sum` and `bmm`, which bring their gradients with them.

Every operand is first viewed with the same dims: the result's, then those to sum over, with a size
of 1 for each that it lacks. The operands are then multiplied from left to right, and a dim is
summed away as soon as no later operand has it.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from operator import index
from types import EllipsisType
from typing import TYPE_CHECKING, SupportsIndex, TypeAlias

from ..._core import errors
from ..._core.base import is_tensor
from ..._dispatch import light_op
from .matmul_dot import bmm
from .tensordot_inner import grouped

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["einsum"]

Argument: TypeAlias = "str | Tensor | Sequence[Tensor] | Sequence[int | EllipsisType]"


@light_op
def einsum(*args: Argument) -> Tensor:
    """Multiply the operands, and sum over the subscripts that the result does not have.

    Without `->`, the result has the subscripts that appear once, in alphabetical order. `...`
    stands for any dims. `einsum(a, [0, 1], b, [1, 2], [0, 2])` is the same with numbers.

    >>> torch.einsum("ij,j->i", torch.tensor([[1, 2], [3, 4]]), torch.tensor([10, 1]))
    tensor([12, 34])
    """
    equation, operands = _read_arguments(args)
    inputs, output = parse_equation(equation, tuple([len(operand._shape) for operand in operands]))
    check_sizes(operands, inputs)
    order = list(dict.fromkeys([*output, *[label for labels in inputs for label in labels]]))
    result, *rest = (_aligned(t, labels, order) for t, labels in zip(operands, inputs, strict=True))
    summed = range(len(output), len(order))
    if not rest:
        return result.sum(tuple(summed)) if summed else result
    while rest:
        right = rest.pop(0)
        finished = [dim for dim in summed if all(later._shape[dim] == 1 for later in rest)]
        result = _contract(result, right, finished)
    return result.view(result._shape[: len(output)]) if summed else result


def _read_arguments(args: Sequence[Argument]) -> tuple[str, list[Tensor]]:
    if len(args) < 2:
        raise ValueError(
            "einsum(): must specify the equation string and at least one operand, or at least one "
            "operand and its subscripts list"
        )
    given: Sequence[object]
    if isinstance(equation := args[0], str):
        given = args[1] if len(args) == 2 and isinstance(args[1], (list, tuple)) else args[1:]
    else:
        given, equation = args[:-1:2], ",".join(map(spell, args[1::2]))
        if len(args) % 2:
            equation += f"->{spell(args[-1])}"
    for operand in given:
        if not is_tensor(operand):
            raise errors.not_a_tensor("einsum", operand)
    return equation, [operand for operand in given if is_tensor(operand)]


def check_sizes(operands: Sequence[Tensor], inputs: Sequence[Labels]) -> None:
    seen: dict[str, int] = {}
    for position, (operand, labels) in enumerate(zip(operands, inputs, strict=True)):
        for label, size in zip(labels, operand._shape, strict=True):
            if size != (first := operand._shape[labels.index(label)]):
                raise RuntimeError(
                    f"einsum(): subscript {label} is repeated for operand {position} but the "
                    f"sizes don't match, {size} != {first}"
                )
            if size != 1 and size != seen.setdefault(label, size):
                which = f"subscript {label}" if label.isalpha() else f"dim {label} of the ellipsis"
                raise RuntimeError(
                    f"einsum(): {which} has size {size} for operand {position} which does not "
                    f"broadcast with previously seen size {seen[label]}"
                )


def _aligned(operand: Tensor, given: Labels, order: Sequence[str]) -> Tensor:
    """A view with a dim for each label of `order`. A repeated label takes a diagonal."""
    labels = list(given)
    for label in order:
        while labels.count(label) > 1:
            first = labels.index(label)
            second = labels.index(label, first + 1)
            operand = operand.diagonal(0, first, second)
            del labels[second], labels[first]
            labels.append(label)
        if label not in labels:
            operand = operand.unsqueeze(-1)
            labels.append(label)
    return operand.permute([labels.index(label) for label in order])


def _contract(left: Tensor, right: Tensor, dims: Sequence[int]) -> Tensor:
    """`(left * right).sum(dims, keepdim=True)`, without the large product in between."""
    left, right = _sum_alone(left, right, dims), _sum_alone(right, left, dims)
    inner = [dim for dim in dims if left._shape[dim] != 1]
    if not inner:
        return left * right
    free = [dim for dim in range(len(left._shape)) if dim not in inner]
    batch = [dim for dim in free if left._shape[dim] != 1 and right._shape[dim] != 1]
    rows = [dim for dim in free if left._shape[dim] != 1 and dim not in batch]
    columns = [dim for dim in free if right._shape[dim] != 1 and dim not in batch]
    if rows and columns and columns[-1] < rows[0]:  # this way round needs no transpose afterwards
        left, right, rows, columns = right, left, columns, rows
    product = bmm(grouped(left, batch, rows, inner), grouped(right, batch, inner, columns))
    sizes = {dim: left._shape[dim] for dim in batch + rows}
    sizes.update({dim: right._shape[dim] for dim in columns})
    sizes.update({dim: 1 for dim in range(len(left._shape)) if dim not in sizes})
    order = list(sizes)
    return product.view(list(sizes.values())).permute(list(map(order.index, range(len(order)))))


def _sum_alone(operand: Tensor, other: Tensor, dims: Sequence[int]) -> Tensor:
    """Sum over those of `dims` that `other` does not have."""
    alone = [dim for dim in dims if other._shape[dim] == 1 != operand._shape[dim]]
    return operand.sum(alone, keepdim=True) if alone else operand


# A letter, or one of the dims that `...` covers, numbered from the right: "-1", "-2" and so on.
Labels = tuple[str, ...]

_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"


def spell(subscripts: object) -> str:
    """A list such as `[0, ..., 1]` as the term `"A...B"`."""
    if not isinstance(subscripts, (list, tuple)):
        raise TypeError(
            "einsum(): expected an equation, or a list of subscripts after each operand, but got "
            f"{type(subscripts).__name__}"
        )
    if not all(s is Ellipsis or isinstance(s, SupportsIndex) for s in subscripts):
        raise TypeError(f"einsum(): a subscript must be an int or ..., but got {list(subscripts)}")
    if any(s is not Ellipsis and not 0 <= index(s) < len(_LETTERS) for s in subscripts):
        raise ValueError("einsum(): subscript in subscript list is not within the range [0, 52)")
    return "".join("..." if s is Ellipsis else _LETTERS[index(s)] for s in subscripts)


@lru_cache(maxsize=256)
def parse_equation(equation: str, ranks: tuple[int, ...]) -> tuple[tuple[Labels, ...], Labels]:
    """A label for each dim of each operand, and for each dim of the result.

    >>> parse_equation("...ij,jk", (3, 2))
    ((('-1', 'i', 'j'), ('j', 'k')), ('-1', 'i', 'k'))
    """
    left, arrow, right = equation.partition("->")
    if stray := re.search(r"[^a-zA-Z., ]", left + " " * len(arrow) + right.replace(",", "?")):
        raise RuntimeError(
            f"einsum(): invalid subscript given at index {stray.start()} in the equation string, "
            "subscripts must be in [a-zA-Z]"
        )
    terms = left.split(",")
    if len(terms) != len(ranks):
        raise RuntimeError(
            f"einsum(): {'fewer' if len(ranks) < len(terms) else 'more'} operands were provided "
            "than specified in the equation"
        )
    inputs = tuple(_operand_labels(term, ranks[i], i) for i, term in enumerate(terms))
    used = [label for labels in inputs for label in labels]
    covered = _covered(len({label for label in used if not label.isalpha()}))
    if not arrow:
        return inputs, (*covered, *[letter for letter in _LETTERS if used.count(letter) == 1])
    before, ellipsis, after = _split(right, "the output")
    output = (*before, *(covered if ellipsis else ()), *after)
    _check_output(output, used)
    return inputs, output


def _covered(count: int) -> Labels:
    return tuple(map(str, range(-count, 0)))


def _split(term: str, owner: str) -> tuple[str, str, str]:
    before, ellipsis, after = term.partition("...")
    if "..." in after:
        raise RuntimeError(f"einsum(): found more than one ellipsis for {owner}")
    if "." in before + after:
        raise RuntimeError(f"einsum(): found '.' for {owner} that is not part of any ellipsis")
    return before.replace(" ", ""), ellipsis, after.replace(" ", "")


def _operand_labels(term: str, rank: int, position: int) -> Labels:
    before, ellipsis, after = _split(term, f"operand {position}")
    count = len(before + after)
    if count > rank or (count < rank and not ellipsis):
        raise RuntimeError(
            f"einsum(): the number of subscripts in the equation ({count}) "
            f"{'is more than' if ellipsis else 'does not match'} the number of dimensions ({rank}) "
            f"for operand {position}{'' if ellipsis else ' and no ellipsis was given'}"
        )
    return (*before, *_covered(rank - count), *after)


def _check_output(output: Labels, used: Sequence[str]) -> None:
    for label in output:
        if label not in used:
            raise RuntimeError(
                f"einsum(): output subscript {label} does not appear in the equation for any "
                "input operand"
            )
        if output.count(label) > 1:
            raise RuntimeError(
                f"einsum(): output subscript {label} appears more than once in the output"
            )
