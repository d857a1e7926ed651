"""One recurrent layer, run along a batch of sequences in one direction, and its gradients.

A sequence batch is a matrix whose rows come time step by time step, longest sequence first. Gates
have shape (gate, row, unit), so that each gate's block is contiguous.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from .elementwise import sigmoid, tanh
from .matmul import matrix_product

Arrays = Sequence[np.ndarray]


class Cell(NamedTuple):
    """One time step. The state is the hidden vector, and for an LSTM also its memory.

    `step(from_input, from_hidden, state)` gives the new state, and notes for the way back.
    `step_back(grads, notes, of_input, of_hidden)` fills in the gradients of the two sets of gates.
    It gives those of the old state, but for what reaches it through the hidden weights.
    """

    gates: int
    step: Callable[[np.ndarray, np.ndarray, Arrays], tuple[Arrays, Arrays]]
    step_back: Callable[[Arrays, Arrays, np.ndarray, np.ndarray], Sequence[np.ndarray | int]]
    only_adds: bool = True  # the two sets of gates, so that one array holds both gradients


def _tanh_step(from_input: np.ndarray, from_hidden: np.ndarray, _: Arrays) -> tuple[Arrays, Arrays]:
    state = [tanh(from_input[0] + from_hidden[0])]
    return state, state


def _tanh_back(grads: Arrays, notes: Arrays, of_gates: np.ndarray, _: np.ndarray) -> list[int]:
    np.multiply(grads[0], 1 - notes[0] * notes[0], out=of_gates[0])
    return [0]


def _relu_step(from_input: np.ndarray, from_hidden: np.ndarray, _: Arrays) -> tuple[Arrays, Arrays]:
    state = [np.maximum(from_input[0] + from_hidden[0], 0)]
    return state, state


def _relu_back(grads: Arrays, notes: Arrays, of_gates: np.ndarray, _: np.ndarray) -> list[int]:
    np.multiply(grads[0], notes[0] > 0, out=of_gates[0])
    return [0]


def _lstm_step(from_input: np.ndarray, gates: np.ndarray, state: Arrays) -> tuple[Arrays, Arrays]:
    gates += from_input
    write, keep = sigmoid(gates[:2])
    candidate, show = tanh(gates[2]), sigmoid(gates[3])
    kept, written = keep * state[1], write * candidate
    memory = kept + written
    squashed = tanh(memory)
    hidden = show * squashed
    return (hidden, memory), (write, keep, candidate, show, kept, written, squashed, hidden)


def _lstm_back(
    grads: Arrays, notes: Arrays, of_gates: np.ndarray, _: np.ndarray
) -> list[np.ndarray | int]:
    write, keep, candidate, show, kept, written, squashed, hidden = notes
    # A sigmoid's derivative is s * (1 - s) and tanh's is 1 - t * t. The notes hold the products.
    of_memory = grads[1] + grads[0] * (show - hidden * squashed)
    np.multiply(of_memory, written - written * write, out=of_gates[0])
    np.multiply(of_memory, kept - kept * keep, out=of_gates[1])
    np.multiply(of_memory, write - written * candidate, out=of_gates[2])
    np.multiply(grads[0], hidden - hidden * show, out=of_gates[3])
    return [0, of_memory * keep]


def _gru_step(
    from_input: np.ndarray, from_hidden: np.ndarray, state: Arrays
) -> tuple[Arrays, Arrays]:
    reset, keep = sigmoid(from_input[:2] + from_hidden[:2])
    recalled = reset * from_hidden[2]
    candidate = tanh(from_input[2] + recalled)
    kept = keep * (state[0] - candidate)
    return [kept + candidate], (reset, keep, recalled, candidate, kept)


def _gru_back(
    grads: Arrays, notes: Arrays, of_input: np.ndarray, of_hidden: np.ndarray
) -> list[np.ndarray]:
    reset, keep, recalled, candidate, kept = notes
    of_candidate = grads[0] * (1 - keep)
    np.multiply(of_candidate, 1 - candidate * candidate, out=of_input[2])
    np.multiply(of_candidate, kept, out=of_input[1])
    np.multiply(of_input[2], recalled - recalled * reset, out=of_input[0])
    of_hidden[:2] = of_input[:2]
    np.multiply(of_input[2], reset, out=of_hidden[2])
    return [grads[0] * keep]


CELLS = {
    "rnn_tanh": Cell(1, _tanh_step, _tanh_back),
    "rnn_relu": Cell(1, _relu_step, _relu_back),
    "lstm": Cell(4, _lstm_step, _lstm_back),
    "gru": Cell(3, _gru_step, _gru_back, only_adds=False),
}


class Trail(NamedTuple):
    """What a run leaves for its gradients."""

    previous: np.ndarray  # for each row, the hidden vector that it started from
    notes: list[Arrays]  # of each step


def _by_gate(weight: np.ndarray, gates: int) -> np.ndarray:
    return weight.reshape(gates, len(weight) // gates, weight.shape[1])


def run(
    cell: Cell, steps: Sequence[slice], rows: np.ndarray, start: Arrays, weights: Arrays, keep: bool
) -> tuple[list[np.ndarray], Trail]:
    """The hidden vector after each row, then the final state; and, with `keep`, a trail.

    `steps` has the rows of each time step, in the order of the run. `weights` are those for the
    input and for the hidden vector, and then their biases if there are any.
    """
    on_input, on_hidden = (_by_gate(w, cell.gates).swapaxes(1, 2).copy() for w in weights[:2])
    biases = [bias.reshape(cell.gates, 1, -1) for bias in weights[2:]]
    from_input = matrix_product(rows, on_input)  # for all time steps at once
    if biases:
        from_input += biases.pop(0) + biases.pop() if cell.only_adds else biases.pop(0)
    state, output = [part.copy() for part in start], np.empty_like(from_input[0], order="C")
    trail = Trail(np.empty_like(output), [])
    for step in steps:
        active = [part[: step.stop - step.start] for part in state]  # the others wait, or are done
        from_hidden = matrix_product(active[0], on_hidden)
        if biases:
            from_hidden += biases[0]
        new, notes = cell.step(from_input[:, step], from_hidden, active)
        if keep:
            trail.previous[step] = active[0]
            trail.notes.append(notes)
        output[step] = new[0]
        for part, value in zip(active, new, strict=True):
            part[...] = value
    return [output, *state], trail


def run_back(
    cell: Cell,
    steps: Sequence[slice],
    rows: np.ndarray,
    weights: Arrays,
    trail: Trail,
    grads: Arrays,
    needs_rows: bool,
) -> list[np.ndarray | None]:
    """From the gradients of `run`'s results, those of its rows, its state and its weights."""
    on_input, on_hidden = (_by_gate(weight, cell.gates) for weight in weights[:2])
    of_output, of_state = grads[0], [grad.copy() for grad in grads[1:]]
    of_input = np.empty_like(of_output, shape=(cell.gates, *of_output.shape), order="C")
    of_hidden = of_input if cell.only_adds else np.empty_like(of_input)
    for step, notes in zip(reversed(steps), reversed(trail.notes), strict=True):
        active = [part[: step.stop - step.start] for part in of_state]
        active[0] += of_output[step]
        direct = cell.step_back(active, notes, of_input[:, step], of_hidden[:, step])
        for part, value in zip(active, direct, strict=True):
            part[...] = value
        active[0] += matrix_product(of_hidden[:, step], on_hidden).sum(0)
    of_biases = [of_input.sum(1)] * 2 if cell.only_adds else [of_input.sum(1), of_hidden.sum(1)]
    return [
        matrix_product(of_input, on_input).sum(0) if needs_rows else None,
        *of_state,
        matrix_product(rows.T, of_input).swapaxes(1, 2),
        matrix_product(trail.previous.T, of_hidden).swapaxes(1, 2),
        *[of_bias.copy() for of_bias in of_biases[: len(weights) - 2]],
    ]
