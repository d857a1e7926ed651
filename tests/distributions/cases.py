"""A case or more of every distribution, as source that runs in either library."""

import numpy as np

# `r` is real, `a` and `b` are positive, `p` is between 0 and 1, and `m` holds square matrices.
DISTRIBUTIONS = [
    "Normal(r, a)",
    "Normal(r[0, 0], 2)",
    "LogNormal(r, p)",
    "MultivariateNormal(r, m[0] @ m[0].T + eye)",
    "MultivariateNormal(r[0], precision_matrix=m @ m.mT + eye)",
    "MultivariateNormal(r, scale_tril=m.tril(-1) + eye * a[0])",
    "Uniform(r, r + a)",
    "Uniform(-a, 1 + b)",
    "Bernoulli(p)",
    "Bernoulli(logits=r)",
    "ContinuousBernoulli(p / 3)",
    "ContinuousBernoulli(logits=r.sign() + r)",
    "ContinuousBernoulli(0.5 + r / 5000)",
    "Binomial(7, p)",
    "Binomial(40, logits=r)",
    "Categorical(a)",
    "Categorical(logits=r[0])",
    "OneHotCategorical(a)",
    "OneHotCategorical(logits=r)",
    "Multinomial(9, a)",
    "Multinomial(1, logits=r[0])",
    "Poisson(a * 6)",
    "Exponential(a)",
    "Laplace(r, a)",
    "Gumbel(r, a)",
    "Gamma(a, b)",
    "Gamma(a * 20, 0.5)",
    "Beta(a, b)",
    "Dirichlet(a)",
    "Independent(Normal(r, a), 1)",
    "Independent(Bernoulli(logits=r), 2)",
    "MixtureSameFamily(Categorical(b), Normal(r, a))",
    "MixtureSameFamily(Categorical(b[0, :2]), Independent(Normal(r, a), 1))",
    "TransformedDistribution(Normal(r, p), TanhTransform(cache_size=1))",
    "TransformedDistribution(Normal(r[0], p[0]), [SigmoidTransform(), AffineTransform(r, -b)])",
    "TransformedDistribution(Laplace(r, p), [SoftplusTransform(), PowerTransform(b)])",
    "TransformedDistribution(Uniform(0, p), ComposeTransform([ExpTransform().inv]))",
    "TransformedDistribution(Normal(r, a), [AffineTransform(1.0, b, event_dim=1)])",
]


def build(lib, source, dtype="float32", seed=0):
    """The distribution, and the leaves that its parameters come from."""
    rng = np.random.default_rng(seed)
    arrays = {
        "r": rng.normal(size=(2, 3)),
        "a": rng.uniform(0.4, 3, (2, 3)),
        "b": rng.uniform(0.4, 3, (2, 3)),
        "p": rng.uniform(0.05, 0.95, (2, 3)),
        "m": rng.normal(size=(2, 3, 3)),
    }
    leaves = {k: lib.tensor(v.astype(dtype), requires_grad=True) for k, v in arrays.items()}
    names = vars(lib.distributions) | leaves | {"eye": lib.eye(3, dtype=getattr(lib, dtype))}
    return eval(source, names), list(leaves.values())
