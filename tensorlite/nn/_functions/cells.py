"""One time step of a recurrent network, in plain tensor ops: `torch.lstm_cell` and so on."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ..._dispatch import light_op
from ..._kernels.recurrent import CELLS
from ..._tensor import Tensor
from .linear import linear

__all__ = ["gru_cell", "lstm_cell", "rnn_relu_cell", "rnn_tanh_cell"]

State = Sequence[Tensor]


def _lstm(from_input: Tensor, from_hidden: Tensor, state: State) -> State:
    write, keep, candidate, show = (from_hidden + from_input).chunk(4, 1)
    memory = keep.sigmoid() * state[1] + write.sigmoid() * candidate.tanh()
    return show.sigmoid() * memory.tanh(), memory


def _gru(from_input: Tensor, from_hidden: Tensor, state: State) -> State:
    x, h = from_input.chunk(3, 1), from_hidden.chunk(3, 1)
    reset, keep = (h[0] + x[0]).sigmoid(), (h[1] + x[1]).sigmoid()
    candidate = (x[2] + h[2] * reset).tanh()
    return ((state[0] - candidate) * keep + candidate,)


# The new state, from the products of the input and of the hidden vector with their weights.
FORMULAS: dict[str, Callable[[Tensor, Tensor, State], State]] = {
    "rnn_tanh": lambda from_input, from_hidden, state: ((from_hidden + from_input).tanh(),),
    "rnn_relu": lambda from_input, from_hidden, state: ((from_hidden + from_input).relu(),),
    "lstm": _lstm,
    "gru": _gru,
}


def _step(
    kind: str,
    input: Tensor,
    state: State,
    w_ih: Tensor,
    w_hh: Tensor,
    b_ih: Tensor | None,
    b_hh: Tensor | None,
) -> State:
    if any(len(matrix._shape) != 2 for matrix in (input, *state, w_ih, w_hh)):
        raise RuntimeError(f"{kind}_cell: expected the input, the state and the weights to be 2-D")
    (count, features), units = input._shape, w_hh._shape[1]
    if features != w_ih._shape[1]:
        raise RuntimeError(
            f"input has inconsistent input_size: got {features} expected {w_ih._shape[1]}"
        )
    if not len(w_ih) == len(w_hh) == CELLS[kind].gates * units:
        raise RuntimeError(f"{kind}_cell: expected weights with {CELLS[kind].gates * units} rows")
    for position, part in enumerate(state):
        if len(part) != count:
            raise RuntimeError(
                f"Input batch size {count} doesn't match hidden{position} batch size {len(part)}"
            )
        if part._shape[1] != units:
            raise RuntimeError(
                f"hidden{position} has inconsistent hidden_size: got {part._shape[1]}, expected "
                f"{units}"
            )
    return FORMULAS[kind](linear(input, w_ih, b_ih), linear(state[0], w_hh, b_hh), state)


@light_op
def rnn_tanh_cell(
    input: Tensor,
    hx: Tensor,
    w_ih: Tensor,
    w_hh: Tensor,
    b_ih: Tensor | None = None,
    b_hh: Tensor | None = None,
) -> Tensor:
    """What `nn.RNNCell` computes, given its weights."""
    return _step("rnn_tanh", input, (hx,), w_ih, w_hh, b_ih, b_hh)[0]


@light_op
def rnn_relu_cell(
    input: Tensor,
    hx: Tensor,
    w_ih: Tensor,
    w_hh: Tensor,
    b_ih: Tensor | None = None,
    b_hh: Tensor | None = None,
) -> Tensor:
    """What `nn.RNNCell` computes with `nonlinearity="relu"`, given its weights."""
    return _step("rnn_relu", input, (hx,), w_ih, w_hh, b_ih, b_hh)[0]


@light_op
def gru_cell(
    input: Tensor,
    hx: Tensor,
    w_ih: Tensor,
    w_hh: Tensor,
    b_ih: Tensor | None = None,
    b_hh: Tensor | None = None,
) -> Tensor:
    """What `nn.GRUCell` computes, given its weights."""
    return _step("gru", input, (hx,), w_ih, w_hh, b_ih, b_hh)[0]


@light_op
def lstm_cell(
    input: Tensor,
    hx: Sequence[Tensor],
    w_ih: Tensor,
    w_hh: Tensor,
    b_ih: Tensor | None = None,
    b_hh: Tensor | None = None,
) -> tuple[Tensor, Tensor]:
    """What `nn.LSTMCell` computes, given its weights."""
    if len(hx) != 2:
        raise RuntimeError("lstm_cell expects two hidden states")
    hidden, memory = _step("lstm", input, hx, w_ih, w_hh, b_ih, b_hh)
    return hidden, memory
