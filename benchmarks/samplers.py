"""The samplers that take a varying number of the generator's words, on a million elements."""

import timeit
from collections.abc import Iterator

from .measure import print_table

SETUP = "import {library} as torch; D = torch.distributions; ones = torch.ones(1_000_000); d = D."
CASES = (
    "Poisson(3 * ones)", "Poisson(50 * ones)", "Binomial(10, 0.3 * ones)",
    "Binomial(200, 0.3 * ones)", "Gamma(0.5 * ones, 1)", "Gamma(4 * ones, 1)",
    "Dirichlet(2 * ones.view(-1, 10))",
)  # fmt: skip


def _rows() -> Iterator[list[str | float]]:
    for case in CASES:
        setups = [SETUP.format(library=library) + case for library in ("tensorlite", "torch")]
        ours, theirs = (min(timeit.repeat("d.sample()", s, number=1, repeat=3)) for s in setups)
        yield [case, ours * 1e3, theirs * 1e3, ours / theirs]


def samplers() -> None:
    print_table("A million samples", ["", "tensorlite, ms", "PyTorch, ms", "ratio"], _rows())
