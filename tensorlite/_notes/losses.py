"""Notes on targets that do not suit their loss."""

from __future__ import annotations

from .._core import dtypes
from .._tensor import Tensor
from .dtypes import cast
from .failure import Failure
from .wording import capital, count, table

_OF_CLASSES = ("cross_entropy", "nll_loss")
_UNLABELLED = 255  # in the masks of segmentation data sets
_BINARY = ("binary_cross_entropy", "binary_cross_entropy_with_logits")


def _operands(failure: Failure) -> tuple[Tensor, Tensor]:
    return failure.call.tensor("input"), failure.call.tensor("target")


def _both_shapes(failure: Failure) -> str:
    input, target = _operands(failure)
    names = failure.name(input, "the input"), failure.name(target, "the target")
    return table(zip(names, (input._shape, target._shape), strict=True))


def _target_is(failure: Failure) -> str:
    target = failure.call.tensor("target")
    return f"{capital(failure.name(target, 'the target'))} is {target._dtype}"


def class_dtype(failure: Failure) -> str:
    target = failure.call.tensor("target")
    return (
        f"{_target_is(failure)}, but this loss takes each sample's class as a number of dtype "
        f"torch.int64, also called `long`. Write {cast(failure, target, dtypes.int64, 'target')}."
    )


def not_scores(failure: Failure) -> str | None:
    """The input looks like class numbers, so a cast of either operand would only hide that."""
    if failure.call.name not in _OF_CLASSES:
        return None
    input, target = _operands(failure)
    name = capital(failure.name(input, "the input"))
    if len(target._shape) == len(input._shape) + 1 and target._dtype.is_floating_point:
        return (
            "This loss takes the scores first and the target second, and these seem to be the "
            f"other way round:\n{_both_shapes(failure)}"
        )
    is_one_per_sample = len(input._shape) == 1 and input._shape == target._shape
    if input._dtype.is_floating_point and not is_one_per_sample:
        return None
    return (
        f"{name} is {input._dtype} of shape {input._shape}, but this loss takes a float score for "
        "every class, as (batch, classes). Pass the model's output as it is, with no `argmax`."
    )


def one_hot_integers(failure: Failure) -> str:
    target = failure.call.tensor("target")
    return (
        f"{_target_is(failure)} and has the shape of the scores, {target._shape}, so it is read as "
        f"probabilities. If it is one-hot, pass the class numbers, "
        f"`{failure.code(target, 'target')}.argmax(1)`."
    )


def class_out_of_range(failure: Failure) -> str:
    input, target = _operands(failure)
    classes, [found] = input._shape[min(1, len(input._shape) - 1)], failure.numbers()
    text = (
        f"{capital(failure.name(input, 'the input'))} has shape {input._shape}, so it scores "
        f"{count(classes, 'class')}, numbered 0 to {classes - 1}. But "
        f"{failure.name(target, 'the target')} holds {found}."
    )
    if found < 0 or found == _UNLABELLED > 2 * classes:
        return f"{text}\nIf that marks a sample to leave out, pass `ignore_index={found}`."
    if classes == 1:
        return f"{text}\nFor one score per sample and two classes, use `nn.BCEWithLogitsLoss`."
    needed = int(target._array.max()) + 1
    return f"{text}\nNumber the classes from 0, or give the last layer {needed} outputs."


def class_shapes(failure: Failure) -> str | None:
    if failure.call.name not in _OF_CLASSES:
        return None
    input, target = _operands(failure)
    scores, labels = input._shape, target._shape
    x, y = failure.code(input, "input"), failure.code(target, "target")
    remedy = ""
    if len(scores) == 3 and labels == scores[:2]:
        remedy = f"Here the classes come last: pass `{x}.flatten(0, 1)` and `{y}.flatten()`."
    elif len(scores) == 3 and labels == (scores[0] * scores[1],):
        remedy = f"The target is flattened, so flatten the scores too: `{x}.flatten(0, 1)`."
    elif labels == (scores[0], 1, *scores[2:]):
        remedy = f"Write `{y}.squeeze(1)`."
    return (
        "This loss takes scores of shape (batch, classes, ...), and a target with the same shape "
        f"but for the classes:\n{_both_shapes(failure)}\n{remedy}"
    )


def binary_shapes(failure: Failure) -> str:
    input, target = _operands(failure)
    remedy = ""
    if input._shape == (*target._shape, 1):
        remedy = f"Write `{failure.code(input, 'input')}.squeeze(-1)`."
    elif target._shape == (*input._shape, 1):
        remedy = f"Write `{failure.code(target, 'target')}.squeeze(-1)`."
    return f"This loss needs one target for each prediction:\n{_both_shapes(failure)}\n{remedy}"


def binary_dtype(failure: Failure) -> str | None:
    if failure.call.name not in _BINARY:
        return None
    input, target = _operands(failure)
    if not input._dtype.is_floating_point or input._dtype is target._dtype:
        return None
    return (
        f"{_target_is(failure)}, but this loss takes its targets as probabilities, in "
        f"{input._dtype}. Write {cast(failure, target, input._dtype, 'target')}."
    )


def not_probabilities(failure: Failure) -> str | None:
    input = failure.call.tensor("input")
    lowest, highest = float(input._numbers.min()), float(input._numbers.max())
    if not lowest <= highest:
        return f"{capital(failure.name(input, 'the input'))} holds NaN."
    return (
        f"This loss takes probabilities, but {failure.name(input, 'the input')} runs from "
        f"{lowest:.3g} to {highest:.3g}. For a layer's raw scores, use `nn.BCEWithLogitsLoss`."
    )


RULES = [
    ("^Expected floating point type for target|log_softmax.* not impl|1D target", not_scores),
    ("^expected target dtype to be Long|^expected scalar type Long", class_dtype),
    ("^Expected floating point type for target", one_hot_integers),
    (r"^Target -?\d+ is out of bounds", class_out_of_range),
    ("^Expected target size|^Expected input batch_size|target tensor expected|^only batches",
     class_shapes),
    (r"^Using a target size .* deprecated|^Target size \(", binary_shapes),
    ("^Found dtype|^result type", binary_dtype),
    ("^all elements of input should be between", not_probabilities),
]  # fmt: skip
