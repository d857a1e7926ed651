"""Notes on a layer that was given the wrong input."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise

from .. import nn
from .._core import dtypes
from .._core.base import is_tensor
from .._core.shape import Shape
from .._tensor import Tensor
from .dtypes import cast
from .failure import Failure
from .wording import count, product, table

_KEEP_THE_SHAPE = (
    nn.ReLU, nn.LeakyReLU, nn.GELU, nn.SiLU, nn.ELU, nn.Tanh, nn.Sigmoid, nn.Dropout, nn.Dropout2d,
    nn.BatchNorm1d, nn.BatchNorm2d, nn.LayerNorm, nn.Identity, nn.Softmax, nn.LogSoftmax,
)  # fmt: skip


def _layer_before(failure: Failure) -> nn.Module | None:
    """The last layer that shaped the input, where only `Sequential`s lie between the two."""
    for inner, outer in pairwise(reversed(failure.modules)):
        if type(outer).forward is not nn.Sequential.forward:
            return None
        children = list(outer._modules.values())
        if children.count(inner) != 1:
            return None
        for earlier in reversed(children[: children.index(inner)]):
            if not isinstance(earlier, _KEEP_THE_SHAPE):
                return earlier
    return None


def _but_got(failure: Failure, input: Tensor, amount: object) -> str:
    """Such as "but `Flatten` gave it 676"."""
    before = _layer_before(failure)
    if before is None:
        return f"but {failure.name(input, 'its input')} has {amount}"
    path = failure.path(before)
    return f"but the {type(before).__name__}{f' at `{path}`' if path else ''} gave it {amount}"


def _before_flattening(input: Tensor) -> Shape | None:
    """The shape of one sample, if `input` is a batch with each flattened to a row."""
    node = input._node
    shape: Shape = ()
    if input._base is not None:
        shape = input._base._shape
    elif node is not None and "View" in node.name and node.targets[0] is not None:
        shape = node.targets[0].shape  # flattening had to copy, but the graph remembers
    is_whole = len(shape) > 2 and (shape[0], math.prod(shape[1:])) == input._shape
    return shape[1:] if is_whole else None


def linear(failure: Failure) -> str | None:
    if failure.call.name != "linear":
        return None
    input, weight = failure.call.tensor("input"), failure.call.tensor("weight")
    shape, wanted = input._shape, weight._shape[-1]
    if shape[-1] == wanted:
        return None
    sample = _before_flattening(input)
    origin = f"which is {product(sample)}" if sample else f"in the last dim of shape {shape}"
    if isinstance(failure.layer, nn.Linear):
        remedy = _to_fit_features(failure, input, wanted)
    elif failure.layer is None:
        remedy = f"Its weight is read as (out_features, in_features), and is {weight._shape}."
    else:
        remedy = ""
    return (
        f"{failure.subject()} wants {count(wanted, 'feature')}, "
        f"{_but_got(failure, input, shape[-1])}, {origin}.\n{remedy}"
    )


def _to_fit_features(failure: Failure, input: Tensor, wanted: int) -> str:
    shape, code, before = input._shape, failure.code(input), _layer_before(failure)
    resize = f"the layer with `in_features={shape[-1]}`"
    if len(shape) > 2 and math.prod(shape[1:]) == wanted:
        return (
            f"Each sample has {product(shape[1:])} = {wanted} elements, so flatten it first, with "
            f"`nn.Flatten()`{'' if before else f' or `{code}.flatten(1)`'}."
        )
    if wanted == 1 and len(shape) == 1:
        return f"For {shape[0]} samples of one feature, write `{code}.unsqueeze(1)`."
    if len(shape) > 1 and shape[-2] == wanted and not before:
        return (
            f"If dim {len(shape) - 2} holds the features, write `{code}.transpose(-2, -1)`. If "
            f"not, make {resize}."
        )
    if len(shape) > 1 and math.prod(shape) == wanted:
        return (
            f"It has {product(shape)} = {wanted} elements in all. If that is one sample, give it a "
            f"batch dim with `unsqueeze(0)` before it is flattened. If not, make {resize}."
        )
    if len(shape) == 1 and shape[0] % wanted == 0:
        return (
            f"If that is {shape[0] // wanted} samples, their batch dim was flattened too: "
            f"`flatten(1)` keeps it. If not, make {resize}."
        )
    return f"Make {resize}, or change what comes before it."


def _axes(spatial: int) -> str:
    return ", ".join(("length",) if spatial == 1 else ("depth", "height", "width")[-spatial:])


def channels(failure: Failure) -> str | None:
    input, weight = failure.call.tensor("input"), failure.call.tensor("weight")
    wanted, got = failure.numbers()[-2:]
    shape, spatial, code = input._shape, len(weight._shape) - 2, failure.code(input)
    rank, dim = len(shape), len(shape) - spatial - 1
    is_from_a_layer = _layer_before(failure) is not None
    if shape[-1] == wanted and not is_from_a_layer:
        order = ", ".join(map(str, [*range(dim), rank - 1, *range(dim, rank - 1)]))
        remedy = (
            f"Its channels seem to come last, and a convolution takes (batch, channels, "
            f"{_axes(spatial)}). Write `{code}.permute({order})`: `reshape` would scramble them."
        )
    elif wanted == 1 and dim == 0 and not is_from_a_layer:
        remedy = f"If that is a batch of {got}, add the channel dim: `{code}.unsqueeze(1)`."
    elif failure.layer is None:
        remedy = f"That number comes from its weight, which has shape {weight._shape}."
    else:
        remedy = f"Make the layer with `in_channels={got}`, or change what comes before it."
    return (
        f"{failure.subject()} wants {count(wanted, 'channel')}, {_but_got(failure, input, got)}, "
        f"in dim {dim} of shape {shape}.\n{remedy}"
    )


def convolution_rank(failure: Failure) -> str | None:
    input, weight = failure.call.tensor("input"), failure.call.tensor("weight")
    shape, spatial = input._shape, len(weight._shape) - 2
    text = (
        f"{failure.subject()} wants (batch, channels, {_axes(spatial)}), "
        f"{_but_got(failure, input, f'shape {shape}')}."
    )
    if len(shape) == spatial and weight._shape[1] == 1 and not _layer_before(failure):
        text += f"\nFor one sample with one channel, write `{failure.code(input)}[None, None]`."
    return text


def too_small(failure: Failure) -> str | None:
    input = failure.call.tensor("input")
    return (
        f"{failure.subject()} has a window that is larger than its input, which has shape "
        f"{input._shape}. Convolutions without padding, strides and pooling each shrink it: add "
        "padding, remove one of them, or start from a larger input."
    )


def norm_channels(failure: Failure) -> str | None:
    input = failure.call.tensor("input")
    got, wanted = failure.numbers()
    remedy = f"Make the layer with `num_features={got}`."
    if len(input._shape) == 3 and input._shape[-1] == wanted:
        remedy = f"Its features seem to come last: write `{failure.code(input)}.transpose(1, 2)`."
    return (
        f"{failure.subject()} wants {count(wanted, 'channel')}, {_but_got(failure, input, got)}, "
        f"in dim 1 of shape {input._shape}.\n{remedy}"
    )


def one_sample(failure: Failure) -> str:
    return (
        f"{failure.subject()} takes the variance over the batch while training, and this batch has "
        "one sample. To predict, call `model.eval()` first. If it is the last batch of an epoch, "
        "give the DataLoader `drop_last=True`."
    )


def embedding_row(failure: Failure) -> str | None:
    if failure.call.name != "embedding":
        return None
    ids, rows = failure.call.tensor("input"), failure.call.tensor("weight")._shape[0]
    lowest, highest = int(ids._array.min()), int(ids._array.max())
    text = (
        f"{failure.subject()} has {count(rows, 'row')}, numbered 0 to {rows - 1}, but "
        f"{failure.name(ids, 'its input')} holds {lowest if lowest < 0 else highest}."
    )
    return text if lowest < 0 else f"{text} It needs `num_embeddings` of at least {highest + 1}."


def embedding_dtype(failure: Failure) -> str:
    ids = failure.call.tensor("input")
    return (
        f"{failure.subject()} looks rows up by their numbers, but {failure.name(ids, 'its input')} "
        f"is {ids._dtype}. Write {cast(failure, ids, dtypes.int64)}."
    )


def normalized_shape(failure: Failure) -> str | None:
    input, wanted = failure.call.tensor("input"), failure.call.get("normalized_shape")
    if not isinstance(wanted, (tuple, list)):
        return None
    got = _but_got(failure, input, f"shape {input._shape}")
    return f"{failure.subject()} wants a shape that ends in {tuple(wanted)}, {got}."


def _layers_arguments(failure: Failure) -> Sequence[object]:
    """What the layer was called with. Its op may get something else, such as a batch of one."""
    calls = [c for c in failure.locals_of("Hookable.__call__") if c["self"] is failure.layer]
    return calls[-1]["args"] if calls else ()


def step_features(failure: Failure) -> str | None:
    (wanted, got), input = failure.numbers()[-2:], _layers_arguments(failure)[0]
    if not is_tensor(input):
        return None
    resize = f"the layer with `input_size={got}`"
    remedy = f"Make {resize}, or change what comes before it."
    if wanted == 1 and len(input._shape) == 2:
        remedy = (
            f"If those are sequences of single numbers, write `{failure.code(input)}"
            f".unsqueeze(-1)`. If not, make {resize}."
        )
    return (
        f"{failure.subject()} wants {count(wanted, 'feature')} at each time step, "
        f"{_but_got(failure, input, got)}, in the last dim of shape {input._shape}.\n{remedy}"
    )


def hidden_state(failure: Failure) -> str | None:
    layer, input = failure.layer, _layers_arguments(failure)[0]
    if not (isinstance(layer, nn.RNNBase) and is_tensor(input) and len(input._shape) == 3):
        return None
    wanted, got = failure.numbers()[-6:-3], failure.numbers()[-3:]
    layers = "2 * num_layers" if layer.bidirectional else "num_layers"
    width = "hidden_size" if wanted[2] == layer.hidden_size else "proj_size"
    text = f"{failure.subject()} wants a state of shape ({layers}, batch, {width})."
    if got == [wanted[1], wanted[0], wanted[2]] and layer.batch_first:
        return f"{text} `batch_first` is for the input and the output, and not for the state."
    if got[1] == wanted[1]:
        return text
    text += f" Its input has a batch of {wanted[1]}, in dim {int(not layer.batch_first)}."
    if got[1] == input._shape[0] and not layer.batch_first:
        return f"{text} If the batch is in dim 0, make the layer with `batch_first=True`."
    return f"{text} The last batch of an epoch may be smaller: take the size from each input."


def what_it_was_given(failure: Failure) -> str | None:
    """For any other error of a built-in layer: the bare facts."""
    given = {id(value): value for value in _layers_arguments(failure)}.values()
    # The tensors in a tuple are left out: that they came in a tuple may be the mistake.
    if not (inputs := [value for value in given if is_tensor(value)]):
        return None
    facts = [f"{tensor._shape}  {tensor._dtype}" for tensor in inputs]
    return f"{failure.subject()} was given:\n" + table(
        zip(failure.names(*inputs), facts, strict=True)
    )


RULES = [
    ("^mat1 and mat2 shapes|^size mismatch, got", linear),
    (r"to have \d+ channels, but got", channels),
    (r"\(batched\) input to conv", convolution_rank),
    ("Kernel size can't be greater|Output size is too small", too_small),
    (r"^(running_mean|weight) should contain \d+ elements", norm_channels),
    ("^Expected more than 1 value per channel", one_sample),
    ("^index out of range in self", embedding_row),
    ("while checking arguments for embedding", embedding_dtype),
    ("^Given normalized_shape", normalized_shape),
    ("must be equal to input_size", step_features),
    (r"^Expected hidden(\[\d\])? size", hidden_state),
]
