import pytest

import tensorlite as torch


@pytest.mark.parametrize("name", ["Beta", "Binomial", "Gamma", "Gumbel", "Normal"])
def test_a_distribution_gives_the_cpus_numbers(name):
    def run(device):
        torch.manual_seed(0)
        p = torch.tensor([0.3, 0.6], device=device, requires_grad=True)
        distribution = getattr(torch.distributions, name)(4, p)
        draw = distribution.rsample if distribution.has_rsample else distribution.sample
        x = draw((3,))
        [grad] = torch.autograd.grad(distribution.log_prob(x).sum(), p)
        assert x.device == grad.device == p.device
        return x.cpu(), grad.cpu()

    torch.testing.assert_close(run("cuda"), run("cpu"))
