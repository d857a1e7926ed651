"""The recurrent layers against their cells, and packed batches against single sequences."""

import pytest

import tensorlite as torch
from tensorlite import nn
from tensorlite.nn.utils import rnn
from tensorlite.testing import assert_close
from tests.table.rows import tensors_in, weighted_total

KINDS = ["RNN", "GRU", "LSTM"]


def gradients(results, sources, **options):
    return torch.autograd.grad(weighted_total(torch, results), sources, **options)


@pytest.mark.parametrize("kind", KINDS)
def test_a_layer_is_its_cell_in_a_loop(kind):
    torch.manual_seed(0)
    layer, cell = getattr(nn, kind)(3, 4).double(), getattr(nn, f"{kind}Cell")(3, 4).double()
    cell.load_state_dict({k.removesuffix("_l0"): v for k, v in layer.state_dict().items()})
    x = torch.randn(5, 2, 3, dtype=torch.float64, requires_grad=True)
    state, steps = None, []
    for row in x:
        state = cell(row, state)
        steps.append(tensors_in(state)[0])
    by_cell = [torch.stack(steps), *[part[None] for part in tensors_in(state)]]
    by_layer = tensors_in(layer(x))
    assert_close(by_layer, by_cell)
    assert_close(
        gradients(by_layer, [x, *layer.parameters()]), gradients(by_cell, [x, *cell.parameters()])
    )


@pytest.mark.parametrize("create_graph", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_a_packed_batch_gives_what_each_sequence_gives_alone(kind, create_graph):
    torch.manual_seed(0)
    layer = getattr(nn, kind)(3, 4, 2, bidirectional=True).double()
    sequences = [torch.randn(n, 3, dtype=torch.float64, requires_grad=True) for n in (2, 4, 1, 4)]
    packed, state = layer(rnn.pack_sequence(sequences, enforce_sorted=False))
    together = [
        [output, *[part[:, number] for part in tensors_in(state)]]
        for number, output in enumerate(rnn.unpack_sequence(packed))
    ]
    alone = [tensors_in(layer(sequence)) for sequence in sequences]
    assert_close(together, alone)
    sources = [*sequences, *layer.parameters()]
    assert_close(gradients(together, sources, create_graph=create_graph), gradients(alone, sources))


def test_a_weight_that_changed_since_the_forward_pass_is_noticed():
    layer = nn.GRU(1, 1)
    output, _ = layer(torch.ones(2, 1))
    nn.init.zeros_(layer.weight_hh_l0)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        output.sum().backward()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x: nn.LSTM(3, 1)(x, torch.ones(2, 1, 1)), TypeError, r"pair of tensors"),
        (lambda x: nn.GRU(3, 1)(x, (x, x)), TypeError, "only an LSTM has a pair"),
        (lambda x: nn.RNN(3, 1)((x, x)), TypeError, "Tensor or a PackedSequence, not tuple"),
        (lambda x: rnn.pack_padded_sequence(x, [3, 1, 1]), RuntimeError, "is batch_first right"),
    ],
)
def test_a_mistake_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call(torch.ones(2, 3))
