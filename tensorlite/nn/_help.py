"""The parts of `help()` that a family of layers and functions shares, whatever the rank."""

import inspect
from collections.abc import Callable
from typing import TypeVar

Documented = TypeVar("Documented")


def with_help(*parts: str) -> Callable[[Documented], Documented]:
    """Add `parts` to a docstring, above its example."""

    def add(target: Documented) -> Documented:
        text, prompt, example = inspect.cleandoc(target.__doc__ or "").partition(">>>")
        target.__doc__ = f"{text.rstrip()}\n{''.join(parts)}\n{prompt}{example}"
        return target

    return add


CONV_OPERANDS = """
Args:
    input: a batch, or one sample without its N.
    weight: the filters, in the input's dtype. Their last dims are the kernel size.
    bias: a number to add to each output channel."""

CONV_SIZES = """
Args:
    in_channels: the size of the input's dim C.
    out_channels: how many filters there are, which is the size of the result's dim C.
    kernel_size: the size of a filter.
    bias: whether to learn a number to add to each output channel.
    padding_mode: "zeros"; or, unless transposed, "reflect", "replicate" or "circular".
    device, dtype: those of the weights."""

CONV = """
    stride: the step from one window to the next.
    padding: how much to add on each side. "same" keeps the size, and "valid" adds nothing.
    dilation: the step between the elements of one window.
    groups: splits the channels into this many convolutions that do not mix.

A size or a step is one int, or one for each dim. The result is a new tensor, in which size n is

    (n + 2 * padding - dilation * (kernel_size - 1) - 1) // stride + 1

It fails if the input has other channels or another dtype than the filters (as an image with its
channels last has), or if it is smaller than a filter.
"""

CONV_TRANSPOSE = """
    stride: how far apart the copies of a filter land, and so how much the size grows.
    padding: how much to cut from each side of the result.
    output_padding: how much to add back on one side. It is less than the stride or the dilation.
    groups: splits the channels into this many convolutions that do not mix.
    dilation: the step between the elements of one filter.

A size or a step is one int, or one for each dim. The result is a new tensor, in which size n is

    (n - 1) * stride - 2 * padding + dilation * (kernel_size - 1) + output_padding + 1

It fails if the input has other channels or another dtype than the filters, or if the padding
leaves nothing.
"""

MAX_POOL = """
Args:
    kernel_size: the size of a window.
    stride: the step from one window to the next. It defaults to `kernel_size`.
    padding: how much -inf to add on each side: at most half of `kernel_size`.
    dilation: the step between the elements of one window.
    ceil_mode: round the size up, so that the last window may hang over the edge.
    return_indices: also give where each maximum is, counted through its flattened channel.

A size or a step is one int, or one for each dim. The result is a new tensor, in which size n is

    (n + 2 * padding - dilation * (kernel_size - 1) - 1) // stride + 1

It fails if the input is smaller than a window.
"""

AVG_POOL = """
Args:
    kernel_size: the size of a window.
    stride: the step from one window to the next. It defaults to `kernel_size`.
    padding: how many zeros to add on each side: at most half of `kernel_size`.
    ceil_mode: round the size up, so that the last window may hang over the edge.
    count_include_pad: whether those zeros count in the mean.
    divisor_override: in 2-d and 3-d, what to divide each sum by in place of the count.

A size or a step is one int, or one for each dim. The result is a new tensor, in which size n is

    (n + 2 * padding - kernel_size) // stride + 1

It fails if the input is smaller than a window.
"""

ADAPTIVE_POOL = """
Args:
    output_size: the result's last dims: one int for all, or one each, where None keeps a size.
    return_indices: for maxima, also give where each is, counted through its flattened channel.

The result is a new tensor. Of m windows over a size n, number i runs from floor(i * n / m) up to
ceil((i + 1) * n / m). It fails if the input has too few or too many dims, or holds integers.
"""

MAX_UNPOOL = """
Args:
    input, indices: what the max pool gave with `return_indices=True`.
    kernel_size, stride, padding: those of the max pool.
    output_size: the size before pooling, since several sizes pool to the same one.

The result is a new tensor. Unless `output_size` is given, size n becomes

    (n - 1) * stride - 2 * padding + kernel_size

It fails if an index lies outside that.
"""

RECURRENT = """
Args:
    input_size: how many features the input has at each time step.
    hidden_size: how many the hidden vector h has.
    num_layers: how many such layers to stack. Each reads the h of the one below.
    bias: whether to learn `bias_ih` and `bias_hh`.
    batch_first: the input and the output are (N, L, ...) in place of (L, N, ...). The state is not.
    dropout: the chance of dropout between two layers, while training.
    bidirectional: also run from the end, with other weights. Then D is 2 below, and otherwise 1.
    device, dtype: those of the weights.

Shapes, for N sequences of length L. The N may be left out everywhere.
    input: (L, N, input_size), or a `PackedSequence` if the lengths differ.
    output: (L, N, D * hidden_size), the top layer's h at every step.
    state: (D * num_layers, N, hidden_size), before and after all steps. It defaults to zeros.

It fails if the input's last dim is not `input_size`, or if the state is for another N.
"""
