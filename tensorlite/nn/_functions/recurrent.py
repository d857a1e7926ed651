"""Recurrent networks over whole sequences. These are `torch.lstm`, `torch.gru` and so on."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import accumulate, pairwise
from operator import index
from typing import NamedTuple

from ... import cat, stack
from ..._autograd.graph import known_as, record_jointly, tracking
from ..._autograd.modes import mode
from ..._core import dtypes
from ..._core.shape import Shape, as_ints
from ..._dispatch import op
from ..._kernels.recurrent import CELLS, Trail, run, run_back
from ..._ops.arguments import tensor_list
from ..._tensor import Tensor
from .cells import FORMULAS
from .common import gradients_by_formula, require_float, shown_as
from .dropout import dropout as drop
from .linear import linear

__all__ = ["gru", "lstm", "rnn_relu", "rnn_tanh"]


class _Pass(NamedTuple):
    """One layer in one direction. Its sources are the input, the state and then the weights."""

    kind: str
    steps: list[slice]  # the rows of each time step, in the order in which they are visited
    has_biases: bool

    @property
    def first_weight(self) -> int:
        return 3 if self.kind == "lstm" else 2


def _formula(plan: _Pass, *sources: Tensor) -> list[Tensor]:
    """The output and the final state, step by step in tensor ops."""
    input, state = sources[0], list(sources[1 : plan.first_weight])
    w_ih, w_hh, *rest = sources[plan.first_weight :]
    b_ih, b_hh = (rest.pop(0), rest.pop(0)) if plan.has_biases else (None, None)
    from_input = linear(input.flatten(0, -2), w_ih, b_ih)
    outputs = []
    for step in plan.steps:
        count = step.stop - step.start
        active = [part[:count] for part in state]
        new = list(FORMULAS[plan.kind](from_input[step], linear(active[0], w_hh, b_hh), active))
        if rest:  # an LSTM's projection
            new[0] = linear(new[0], rest[0])
        outputs.append(new[0])
        state = [cat([ahead, old[count:]]) for ahead, old in zip(new, state, strict=True)]
    if plan.steps[0].start:
        outputs.reverse()
    return [cat(outputs) if input.ndim == 2 else stack(outputs), *state]


def _fused(plan: _Pass, *sources: Tensor) -> list[Tensor]:
    """`_formula` without a projection, as one node of the graph."""
    input, is_tracked = sources[0], tracking(*sources)
    arrays = [source._numbers for source in sources]
    rows, start = arrays[0].reshape(-1, input._shape[-1]), arrays[1 : plan.first_weight]
    found, trail = run(
        CELLS[plan.kind], plan.steps, rows, start, arrays[plan.first_weight :], is_tracked
    )
    found[0] = found[0].reshape(*input._shape[:-1], found[0].shape[1])
    results = [Tensor._from_values(array, input._dtype) for array in found]
    if is_tracked:
        name = "StackBackward0" if input.ndim == 3 else "CatBackward0"
        shapes = [result._shape for result in results]
        record_jointly(results, name, sources, _backward, plan, trail, shapes, *sources)
    return results


def _backward(
    grads: Sequence[Tensor | None],
    needed: Sequence[bool],
    plan: _Pass,
    trail: Trail,
    shapes: list[Shape],
    *sources: Tensor,
) -> list[Tensor | None]:
    input = sources[0]
    given = [input.new_zeros(s) if g is None else g for g, s in zip(grads, shapes, strict=True)]
    if mode.recording:
        return gradients_by_formula(partial(_formula, plan), given, needed, *sources)
    rows, *arrays = (t._numbers.reshape(-1, t._shape[-1]) for t in (input, *given))
    weights = [weight._numbers for weight in sources[plan.first_weight :]]
    found = run_back(CELLS[plan.kind], plan.steps, rows, weights, trail, arrays, needed[0])
    return [
        None if array is None else Tensor._from_values(array.reshape(source._shape), source._dtype)
        for array, source in zip(found, sources, strict=True)
    ]


def _batch_sizes(input: Tensor, packed: Sequence[int] | None) -> Shape:
    """How many sequences are still going at each time step."""
    rank = 3 if packed is None else 2
    if len(input._shape) != rank:
        raise RuntimeError(f"input must have {rank} dimensions, got {input.ndim}")
    sizes = input._shape[1:2] * len(input) if packed is None else as_ints(packed)
    if not sizes:
        raise RuntimeError("Expected sequence length to be larger than 0 in RNN")
    if packed is not None and (
        sum(sizes) != len(input) or any(a < b for a, b in pairwise((*sizes, 0)))
    ):
        raise RuntimeError(
            f"batch_sizes must not increase, and must add up to {len(input)}, but got {list(sizes)}"
        )
    return sizes


def _check_state(state: Sequence[Tensor], passes: int, count: int, widths: Shape) -> None:
    for position, (part, width) in enumerate(zip(state, widths, strict=False)):
        if part._shape != (passes, count, width):
            name = f"hidden[{position}]" if len(state) > 1 else "hidden"
            raise RuntimeError(
                f"Expected {name} size {(passes, count, width)}, got {list(part._shape)}"
            )


def _check_weights(
    kind: str, input: Tensor, weights: list[list[Tensor]], has_biases: bool, directions: int
) -> Shape:
    """Check each pass's weights, and give the widths of the hidden vector and of the memory."""
    if any(len(matrix._shape) != 2 or not matrix.numel() for matrix in weights[0][:2]):
        raise RuntimeError(f"{kind}: expected the weights to be matrices that are not empty")
    (_, features), (rows, width) = (matrix._shape for matrix in weights[0][:2])
    units, is_projected = rows // CELLS[kind].gates, len(weights[0]) % 2
    if input._shape[-1] != features:
        raise RuntimeError(
            f"input.size(-1) must be equal to input_size. Expected {features}, got "
            f"{input._shape[-1]}"
        )
    rows, width = units * CELLS[kind].gates, width if is_projected else units
    for number, tensors in enumerate(weights):
        wanted: list[Shape] = [(rows, features if number < directions else width * directions)]
        wanted += [(rows, width), *[(rows,)] * 2 * has_biases, *[(width, units)] * is_projected]
        if (shapes := [tensor._shape for tensor in tensors]) != wanted:
            raise RuntimeError(f"{kind}: expected weights of sizes {wanted}, but got {shapes}")
    return width, units


def _check_dtypes(kind: str, input: Tensor, state: list[Tensor], params: list[Tensor]) -> None:
    for weight in params:
        if weight._dtype is not input._dtype:
            raise ValueError(
                f"RNN input dtype ({input.dtype}) does not match weight dtype ({weight.dtype}). "
                f"Convert input: input.to({weight.dtype}), or convert model: "
                f"model.to({input.dtype})"
            )
    for part in state:
        if part._dtype is not input._dtype:
            raise RuntimeError(
                f"mat1 and mat2 must have the same dtype, but got {part._dtype._label} and "
                f"{input._dtype._label}"
            )
    require_float(kind, input)


def _network(
    kind: str,
    input: Tensor,
    hx: Sequence[Tensor],
    params: Sequence[Tensor],
    has_biases: bool,
    layers: int,
    dropout: float,
    train: bool,
    bidirectional: bool,
    batch_first: bool,
    packed: Sequence[int] | None,
) -> tuple[Tensor, ...]:
    state, params = list(tensor_list(kind, hx)), list(tensor_list(kind, params))
    has_biases, directions = bool(has_biases), 2 if bidirectional else 1
    passes, usual = index(layers) * directions, 4 if has_biases else 2
    is_projected = kind == "lstm" and len(params) == passes * (usual + 1)
    each = usual + is_projected
    if len(params) != passes * each:
        raise RuntimeError(f"{kind}: expected {passes * each} weights, but got {len(params)}")
    weights = [params[number * each : (number + 1) * each] for number in range(passes)]
    turns = batch_first and packed is None
    output = input.transpose(0, 1) if turns else input
    sizes = _batch_sizes(output, packed)
    _check_dtypes(kind, input, state, params)
    _check_state(
        state, passes, sizes[0], _check_weights(kind, input, weights, has_biases, directions)
    )

    steps = [slice(*ends) for ends in pairwise(accumulate(sizes, initial=0))]
    plans = [_Pass(kind, order, has_biases) for order in (steps, steps[::-1])[:directions]]
    # PyTorch's CPU build gives these to oneDNN, which shows in the names of the `grad_fn`s.
    is_onednn = kind == "lstm" and input._dtype is dtypes.float32 and input.numel() > 0
    is_onednn = is_onednn and packed is None and not is_projected and not input.is_meta
    finals = []
    for layer in range(layers):
        below, halves = drop(output, dropout, train) if layer else output, []
        for number, plan in enumerate(plans, layer * directions):
            sources = (below, *[part[number] for part in state], *weights[number])
            half, *final = (_formula if is_projected else _fused)(plan, *sources)
            halves.append(known_as(half, "MkldnnRnnLayerBackward0") if is_onednn else half)
            finals.append(final)
        output = cat(halves, -1) if bidirectional else halves[0]
    if turns:
        output = shown_as(f"TransposeBackward{int(kind != 'lstm')}", output.transpose(0, 1))
    return output, *[stack(parts) for parts in zip(*finals, strict=True)]


@op
def rnn_tanh(
    input: Tensor,
    hx: Tensor,
    params: Sequence[Tensor],
    has_biases: bool,
    num_layers: int,
    dropout: float,
    train: bool,
    bidirectional: bool,
    batch_first: bool,
    *,
    batch_sizes: Sequence[int] | None = None,
) -> tuple[Tensor, ...]:
    """What `nn.RNN` computes. With `batch_sizes`, `input` is packed."""
    settings = (has_biases, num_layers, dropout, train, bidirectional, batch_first)
    return _network("rnn_tanh", input, [hx], params, *settings, batch_sizes)


@op
def rnn_relu(
    input: Tensor,
    hx: Tensor,
    params: Sequence[Tensor],
    has_biases: bool,
    num_layers: int,
    dropout: float,
    train: bool,
    bidirectional: bool,
    batch_first: bool,
    *,
    batch_sizes: Sequence[int] | None = None,
) -> tuple[Tensor, ...]:
    """What `nn.RNN` computes with `nonlinearity="relu"`. With `batch_sizes`, `input` is packed."""
    settings = (has_biases, num_layers, dropout, train, bidirectional, batch_first)
    return _network("rnn_relu", input, [hx], params, *settings, batch_sizes)


@op
def gru(
    input: Tensor,
    hx: Tensor,
    params: Sequence[Tensor],
    has_biases: bool,
    num_layers: int,
    dropout: float,
    train: bool,
    bidirectional: bool,
    batch_first: bool,
    *,
    batch_sizes: Sequence[int] | None = None,
) -> tuple[Tensor, ...]:
    """What `nn.GRU` computes. With `batch_sizes`, `input` is packed."""
    settings = (has_biases, num_layers, dropout, train, bidirectional, batch_first)
    return _network("gru", input, [hx], params, *settings, batch_sizes)


@op
def lstm(
    input: Tensor,
    hx: Sequence[Tensor],
    params: Sequence[Tensor],
    has_biases: bool,
    num_layers: int,
    dropout: float,
    train: bool,
    bidirectional: bool,
    batch_first: bool,
    *,
    batch_sizes: Sequence[int] | None = None,
) -> tuple[Tensor, ...]:
    """What `nn.LSTM` computes. With `batch_sizes`, `input` is packed."""
    if len(hx) != 2:
        raise RuntimeError("lstm expects two hidden states")
    settings = (has_biases, num_layers, dropout, train, bidirectional, batch_first)
    return _network("lstm", input, hx, params, *settings, batch_sizes)
