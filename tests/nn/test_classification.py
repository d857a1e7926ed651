"""What the classification losses keep for their backward pass, and warn of."""

import pytest

import tensorlite as torch
from tensorlite.nn.functional import cross_entropy, kl_div, nll_loss

both_losses = pytest.mark.parametrize("criterion", [nll_loss, cross_entropy])


@both_losses
@pytest.mark.parametrize("changed", ["target", "weight"])
def test_changing_an_argument_before_backward_is_refused(criterion, changed):
    arguments = {"target": torch.tensor([0, 1]), "weight": torch.ones(3)}
    loss = criterion(torch.zeros(2, 3, requires_grad=True), **arguments)
    arguments[changed][0] = 2
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


@both_losses
def test_a_second_backward_needs_the_graph_retained(criterion):
    loss = criterion(torch.zeros(2, 3, requires_grad=True), torch.tensor([0, 1]))
    loss.backward(retain_graph=True)
    loss.backward()
    with pytest.raises(RuntimeError, match="a second time"):
        loss.backward()


def test_kl_div_warns_that_its_mean_is_not_the_divergence():
    with pytest.warns(UserWarning, match="both the batch size and the support size"):
        kl_div(torch.zeros(2), torch.ones(2))
