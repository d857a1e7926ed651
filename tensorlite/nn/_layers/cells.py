"""Recurrent cells: one time step each, for a loop of your own."""

from __future__ import annotations

from collections.abc import Sequence

from ..._core.devices import DeviceLike
from ..._core.dtypes import DType
from ..._tensor import Tensor
from .._functions import cells as ops
from ..parameter import Parameter
from .base import Layer
from .linear import draw_within_root

__all__ = ["GRUCell", "LSTMCell", "RNNCell", "RNNCellBase"]


class RNNCellBase(Layer, torch_module="rnn"):
    """What the cells share. Each weight has `num_chunks` blocks of rows, one for each gate."""

    weight_ih: Parameter
    weight_hh: Parameter
    bias_ih: Parameter | None
    bias_hh: Parameter | None

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool,
        num_chunks: int,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__()
        self.input_size = input_size
        self.hidden_size = hidden_size
        self.bias = bias
        rows = num_chunks * hidden_size
        self._add_parameter_("weight_ih", (rows, input_size), device, dtype)
        self._add_parameter_("weight_hh", (rows, hidden_size), device, dtype)
        for name in ("bias_ih", "bias_hh"):
            self._add_parameter_(name, (rows,) if bias else None, device, dtype)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """Draw new weights."""
        draw_within_root(self, self.hidden_size)

    @property
    def _weights_(self) -> tuple[Tensor, Tensor, Tensor | None, Tensor | None]:
        return self.weight_ih, self.weight_hh, self.bias_ih, self.bias_hh

    def _as_batches_(self, input: Tensor, state: dict[str, Tensor | None]) -> list[Tensor]:
        """The input and the state as matrices, with zeros for a state that is not given."""
        for name, tensor in {"input": input, **state}.items():
            if tensor is not None and tensor.dim() not in (1, 2):
                raise ValueError(
                    f"{self._get_name()}: Expected {name} to be 1D or 2D, got {tensor.ndim}D "
                    "instead"
                )
        batches = [input if input.ndim == 2 else input.unsqueeze(0)]
        for part in state.values():
            if part is None:
                batches.append(input.new_zeros(len(batches[0]), self.hidden_size))
            else:
                batches.append(part if input.ndim == 2 else part.unsqueeze(0))
        return batches

    def extra_repr(self) -> str:
        return f"{self.input_size}, {self.hidden_size}{self._changed_({'bias': True})}"


def _shaped_as(input: Tensor, batch: Tensor) -> Tensor:
    return batch if input.ndim == 2 else batch.squeeze(0)


class RNNCell(RNNCellBase, torch_module="rnn"):
    """One step of an `RNN`: `h = cell(x, h)`, for x (N, input_size) and h (N, hidden_size).

    The N may be left out, and h defaults to zeros.

    >>> torch.nn.RNNCell(3, 8)(torch.ones(2, 3)).shape
    torch.Size([2, 8])
    """

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        nonlinearity: str = "tanh",
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 1, device, dtype)
        self.nonlinearity = nonlinearity

    def forward(self, input: Tensor, hx: Tensor | None = None) -> Tensor:
        batch, hidden = self._as_batches_(input, {"hidden": hx})
        if self.nonlinearity not in ("tanh", "relu"):
            raise RuntimeError(f"Unknown nonlinearity: {self.nonlinearity}")
        step = ops.rnn_tanh_cell if self.nonlinearity == "tanh" else ops.rnn_relu_cell
        return _shaped_as(input, step(batch, hidden, *self._weights_))

    def extra_repr(self) -> str:
        return super().extra_repr() + self._changed_({"nonlinearity": "tanh"})


class GRUCell(RNNCellBase, torch_module="rnn"):
    """One step of a `GRU`: `h = cell(x, h)`, with the shapes of `RNNCell`."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 3, device, dtype)

    def forward(self, input: Tensor, hx: Tensor | None = None) -> Tensor:
        batch, hidden = self._as_batches_(input, {"hidden": hx})
        return _shaped_as(input, ops.gru_cell(batch, hidden, *self._weights_))


class LSTMCell(RNNCellBase, torch_module="rnn"):
    """One step of an `LSTM`: `h, c = cell(x, (h, c))`, with the shapes of `RNNCell`."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 4, device, dtype)

    def forward(self, input: Tensor, hx: Sequence[Tensor] | None = None) -> tuple[Tensor, Tensor]:
        if hx is not None and not (isinstance(hx, (tuple, list)) and len(hx) == 2):
            raise TypeError("LSTMCell takes its state as a pair of tensors, (h, c)")
        given: Sequence[Tensor | None] = hx or (None, None)
        batch, *state = self._as_batches_(input, {"hx[0]": given[0], "hx[1]": given[1]})
        hidden, memory = ops.lstm_cell(batch, state, *self._weights_)
        return _shaped_as(input, hidden), _shaped_as(input, memory)
