"""The recurrent ops: `x` is the input, `y` the state, `z` the weights and `w` the biases."""

from .nn import SUMS, functional

GATES = {"rnn_tanh": 1, "rnn_relu": 1, "gru": 3, "lstm": 4}
ROWS = []
for kind, gates in GATES.items():
    hidden, state = ("y[:2]", "y[0]") if kind != "lstm" else ("(y[:2], y[2:])", "(y[0], y[1])")
    weights = "z[0], z[1], w[0], w[1]"
    both_ways = f"[{weights}, z[1], z[0], w[1], w[0]], True, 1, 0.0, True, True, True"
    two_layers = "[z[0], z[1], z[1], z[0]], False, 2, 0.4, True, False, False"
    shapes = (2, 2, 3), (4, 2, 3), (2, 3 * gates, 3), (2, 3 * gates)
    for code in (
        f"torch.{kind}(x, {hidden}, {both_ways})",
        f"torch.{kind}(x, {hidden}, {two_layers})",
        f"torch.{kind}_cell(x[0], {state}, {weights})",
    ):
        ROWS += functional(code, *shapes, domain=(-1, 1), **SUMS)
