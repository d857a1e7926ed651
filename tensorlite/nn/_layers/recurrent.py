"""Recurrent layers, which run along whole sequences."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Real
from typing import overload

from ..._core.devices import DeviceLike
from ..._core.dtypes import DType
from ..._core.errors import warn
from ..._core.shape import Shape
from ..._kernels.recurrent import CELLS
from ..._tensor import Tensor
from .._functions import recurrent as ops
from .._help import RECURRENT, with_help
from ..utils.rnn import PackedSequence
from .base import Layer
from .linear import draw_within_root

__all__ = ["GRU", "LSTM", "RNN", "RNNBase"]

Sequences = Tensor | PackedSequence
Pair = tuple[Tensor, Tensor]


class RNNBase(Layer, torch_module="rnn"):
    """What `RNN`, `LSTM` and `GRU` share. `mode` is "RNN_TANH", "RNN_RELU", "LSTM" or "GRU"."""

    def __init__(
        self,
        mode: str,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        bias: bool = True,
        batch_first: bool = False,
        dropout: float = 0.0,
        bidirectional: bool = False,
        proj_size: int = 0,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__()
        self.mode = mode
        self.input_size = input_size
        self.hidden_size = hidden_size
        self.num_layers = num_layers
        self.bias = bias
        self.batch_first = batch_first
        self.dropout = dropout
        self.bidirectional = bidirectional
        self.proj_size = proj_size
        self._check_settings_()
        self.dropout = float(dropout)
        self._all_weights: list[list[str]] = []
        for layer in range(num_layers):
            for suffix in ("", "_reverse") if bidirectional else ("",):
                shapes = {f"{kind}_l{layer}{suffix}": s for kind, s in self._shapes_(layer).items()}
                self._all_weights.append(list(shapes))
                for name, shape in shapes.items():
                    self._add_parameter_(name, shape, device, dtype)
        self.reset_parameters()

    def _check_settings_(self) -> None:
        dropout: object = self.dropout
        if isinstance(dropout, bool) or not isinstance(dropout, Real) or not 0 <= self.dropout <= 1:
            raise ValueError(
                "dropout should be a number in range [0, 1] representing the probability of an "
                "element being zeroed"
            )
        if dropout and self.num_layers == 1:
            warn(
                "dropout option adds dropout after all but last recurrent layer, so non-zero "
                f"dropout expects num_layers greater than 1, but got dropout={dropout} and "
                "num_layers=1"
            )
        kinds = {"bias": bool, "batch_first": bool, "input_size": int, "hidden_size": int}
        for name, kind in kinds.items():
            if not isinstance(value := getattr(self, name), kind):
                raise TypeError(
                    f"{name} should be of type {kind.__name__}, got: {type(value).__name__}"
                )
        for name in ("input_size", "hidden_size", "num_layers"):
            if getattr(self, name) <= 0:
                raise ValueError(f"{name} must be greater than zero")
        if self.proj_size and self.mode != "LSTM":
            raise ValueError("proj_size argument is only supported for LSTM, not RNN or GRU")
        if self.proj_size < 0:
            raise ValueError(
                "proj_size should be a positive integer or zero to disable projections"
            )
        if self.proj_size >= self.hidden_size:
            raise ValueError("proj_size has to be smaller than hidden_size")
        if self.mode.lower() not in CELLS:
            raise ValueError(f"Unrecognized RNN mode: {self.mode}")

    def _shapes_(self, layer: int) -> dict[str, Shape]:
        """The weights of one layer in one direction. Each has its gates' rows one after another."""
        rows = CELLS[self.mode.lower()].gates * self.hidden_size
        width = self.proj_size or self.hidden_size
        below = width * (2 if self.bidirectional else 1) if layer else self.input_size
        shapes: dict[str, Shape] = {"weight_ih": (rows, below), "weight_hh": (rows, width)}
        if self.bias:
            shapes.update(bias_ih=(rows,), bias_hh=(rows,))
        if self.proj_size:
            shapes.update(weight_hr=(width, self.hidden_size))
        return shapes

    def reset_parameters(self) -> None:
        """Draw new weights."""
        draw_within_root(self, self.hidden_size)

    def flatten_parameters(self) -> None:
        """Does nothing: only cuDNN wants the weights side by side in memory."""

    @property
    def all_weights(self) -> list[list[Tensor]]:
        """The weights of each layer and direction."""
        return [[getattr(self, name) for name in names] for names in self._all_weights]

    @property
    def _flat_weights_names(self) -> list[str]:
        return [name for names in self._all_weights for name in names]

    @property
    def _flat_weights(self) -> list[Tensor]:
        return [getattr(self, name) for name in self._flat_weights_names]

    def _check_ranks_(self, input: Tensor, state: Sequence[Tensor]) -> None:
        name, rank = self.mode.partition("_")[0], input.ndim
        if rank not in (2, 3):
            given = f"{rank}D tensor" if name == "RNN" else f"{rank}D"
            raise ValueError(f"{name}: Expected input to be 2D or 3D, got {given} instead")
        if any(part.ndim != rank for part in state):
            ranks = ", ".join(f"{part.ndim}-D" for part in state)
            names, found = (
                ("hx and cx", f"({ranks}) tensors") if name == "LSTM" else ("hx", f"{ranks} tensor")
            )
            raise RuntimeError(
                f"For {'batched' if rank == 3 else 'unbatched'} {rank}-D input, {names} should "
                f"also be {rank}-D but got {found}"
            )

    def _run_(self, input: Sequences, state: Sequence[Tensor]) -> tuple[Sequences, list[Tensor]]:
        """The output and the final state, from a first state that is empty if none was given."""
        if isinstance(input, PackedSequence):
            sizes = [int(size) for size in input.batch_sizes.numpy()]
            state = _reordered(state, input.sorted_indices)
            output, *final = self._call_op_(input.data, state, sizes[0], sizes)
            return input._replace(data=output), _reordered(final, input.unsorted_indices)
        if not isinstance(input, Tensor):
            raise TypeError(
                f"{self._get_name()} takes a Tensor or a PackedSequence, not {type(input).__name__}"
            )
        self._check_ranks_(input, state)
        batch_dim = 0 if self.batch_first else 1
        if input.ndim == 3:
            output, *final = self._call_op_(input, state, input.shape[batch_dim])
            return output, final
        state = [part.unsqueeze(1) for part in state]
        output, *final = self._call_op_(input.unsqueeze(batch_dim), state, 1)
        return output.squeeze(batch_dim), [part.squeeze(1) for part in final]

    def _call_op_(
        self, input: Tensor, state: Sequence[Tensor], count: int, sizes: list[int] | None = None
    ) -> tuple[Tensor, ...]:
        is_lstm = self.mode == "LSTM"
        if not state:
            widths = (self.proj_size or self.hidden_size, self.hidden_size)[: 1 + is_lstm]
            state = [input.new_zeros(len(self._all_weights), count, width) for width in widths]
        layout = (self.bidirectional, self.batch_first)
        rest = (
            self._flat_weights,
            self.bias,
            self.num_layers,
            self.dropout,
            self.training,
            *layout,
        )
        if is_lstm:
            return ops.lstm(input, state, *rest, batch_sizes=sizes)
        run = {"GRU": ops.gru, "RNN_TANH": ops.rnn_tanh, "RNN_RELU": ops.rnn_relu}[self.mode]
        return run(input, state[0], *rest, batch_sizes=sizes)

    def extra_repr(self) -> str:
        defaults = {
            "proj_size": 0, "num_layers": 1, "bias": True, "batch_first": False, "dropout": 0,
            "bidirectional": False,
        }  # fmt: skip
        return f"{self.input_size}, {self.hidden_size}{self._changed_(defaults)}"


def _reordered(state: Sequence[Tensor], order: Tensor | None) -> list[Tensor]:
    return [part if order is None else part.index_select(1, order) for part in state]


class _WithOneState(RNNBase):
    @overload
    def forward(self, input: Tensor, hx: Tensor | None = None) -> Pair: ...
    @overload
    def forward(
        self, input: PackedSequence, hx: Tensor | None = None
    ) -> tuple[PackedSequence, Tensor]: ...
    def forward(self, input: Sequences, hx: Tensor | None = None) -> tuple[Sequences, Tensor]:
        if not (hx is None or isinstance(hx, Tensor)):
            raise TypeError(
                f"{self._get_name()} takes its state as one Tensor, not {type(hx).__name__}: only "
                "an LSTM has a pair"
            )
        output, [hidden] = self._run_(input, [] if hx is None else [hx])
        return output, hidden


@with_help(RECURRENT)
class RNN(_WithOneState, torch_module="rnn"):
    """The plain recurrent network: `output, h_n = rnn(input, h_0)`. At each time step,

        h = tanh(x @ weight_ih.T + bias_ih + h @ weight_hh.T + bias_hh)

    `nonlinearity` is "tanh" or "relu".

    >>> output, last = torch.nn.RNN(3, 8)(torch.ones(5, 2, 3))
    >>> output.shape, last.shape
    (torch.Size([5, 2, 8]), torch.Size([1, 2, 8]))
    """

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        nonlinearity: str = "tanh",
        bias: bool = True,
        batch_first: bool = False,
        dropout: float = 0.0,
        bidirectional: bool = False,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
        *,
        proj_size: int = 0,
    ) -> None:
        if nonlinearity not in ("tanh", "relu"):
            raise ValueError(
                f"Unknown nonlinearity '{nonlinearity}'. Select from 'tanh' or 'relu'."
            )
        settings = (num_layers, bias, batch_first, dropout, bidirectional, proj_size, device, dtype)
        super().__init__(f"RNN_{nonlinearity.upper()}", input_size, hidden_size, *settings)
        self.nonlinearity = nonlinearity


@with_help(RECURRENT)
class GRU(_WithOneState, torch_module="rnn"):
    """Gated recurrent units: `output, h_n = gru(input, h_0)`.

    The weights have three blocks of rows. With X and H for the products of x and h with them,

        reset, keep = sigmoid(X[0] + H[0]), sigmoid(X[1] + H[1])
        h = keep * h + (1 - keep) * tanh(X[2] + reset * H[2])

    >>> output, last = torch.nn.GRU(3, 8, bidirectional=True)(torch.ones(5, 2, 3))
    >>> output.shape, last.shape
    (torch.Size([5, 2, 16]), torch.Size([2, 2, 8]))
    """

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        bias: bool = True,
        batch_first: bool = False,
        dropout: float = 0.0,
        bidirectional: bool = False,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
        *,
        proj_size: int = 0,
    ) -> None:
        settings = (num_layers, bias, batch_first, dropout, bidirectional, proj_size, device, dtype)
        super().__init__("GRU", input_size, hidden_size, *settings)


@with_help(RECURRENT)
class LSTM(RNNBase, torch_module="rnn"):
    """Long short-term memory: `output, (h_n, c_n) = lstm(input, (h_0, c_0))`.

    The weights have four blocks of rows. With G for the sum of the products of x and h with them,

        c = sigmoid(G[1]) * c + sigmoid(G[0]) * tanh(G[2])
        h = sigmoid(G[3]) * tanh(c)

    With `proj_size`, one more matrix then takes h down to that size. c keeps `hidden_size`.

    >>> output, (h, c) = torch.nn.LSTM(3, 8, num_layers=4, batch_first=True)(torch.ones(2, 5, 3))
    >>> output.shape, h.shape
    (torch.Size([2, 5, 8]), torch.Size([4, 2, 8]))
    """

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        bias: bool = True,
        batch_first: bool = False,
        dropout: float = 0.0,
        bidirectional: bool = False,
        proj_size: int = 0,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        settings = (num_layers, bias, batch_first, dropout, bidirectional, proj_size, device, dtype)
        super().__init__("LSTM", input_size, hidden_size, *settings)

    @overload
    def forward(self, input: Tensor, hx: Sequence[Tensor] | None = None) -> tuple[Tensor, Pair]: ...
    @overload
    def forward(
        self, input: PackedSequence, hx: Sequence[Tensor] | None = None
    ) -> tuple[PackedSequence, Pair]: ...
    def forward(
        self, input: Sequences, hx: Sequence[Tensor] | None = None
    ) -> tuple[Sequences, Pair]:
        if hx is not None and not (isinstance(hx, (tuple, list)) and len(hx) == 2):
            raise TypeError("LSTM takes its state as a pair of tensors, (h_0, c_0)")
        output, (hidden, memory) = self._run_(input, hx or ())
        return output, (hidden, memory)
