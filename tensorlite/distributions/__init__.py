"""Probability distributions: draw samples, score values, and differentiate through both.

>>> coin = torch.distributions.Bernoulli(torch.tensor(0.25))
>>> coin.log_prob(torch.tensor(1.0)).exp()
tensor(0.2500)
"""

from .._core.naming import export as _export
from .._core.naming import refusing as _refusing
from . import constraints as constraints
from . import distribution as distribution
from . import kl as kl
from . import transforms as transforms
from . import utils as utils
from ._bernoulli import Bernoulli, Binomial, ContinuousBernoulli, Poisson
from ._categorical import Categorical, Multinomial, OneHotCategorical
from ._composite import Independent, MixtureSameFamily, TransformedDistribution
from ._gamma import Beta, Dirichlet, Gamma
from ._normal import LogNormal, MultivariateNormal, Normal
from ._uniform import Exponential, Gumbel, Laplace, Uniform
from .distribution import Distribution
from .kl import kl_divergence, register_kl
from .transforms import (
    AbsTransform,
    AffineTransform,
    ComposeTransform,
    ExpTransform,
    PowerTransform,
    SigmoidTransform,
    SoftmaxTransform,
    SoftplusTransform,
    TanhTransform,
    Transform,
    identity_transform,
)

__all__ = [
    "AbsTransform", "AffineTransform", "Bernoulli", "Beta", "Binomial", "Categorical",
    "ComposeTransform", "ContinuousBernoulli", "Dirichlet", "Distribution", "ExpTransform",
    "Exponential", "Gamma", "Gumbel", "Independent", "Laplace", "LogNormal", "MixtureSameFamily",
    "Multinomial", "MultivariateNormal", "Normal", "OneHotCategorical", "Poisson", "PowerTransform",
    "SigmoidTransform", "SoftmaxTransform", "SoftplusTransform", "TanhTransform", "Transform",
    "TransformedDistribution", "Uniform", "identity_transform", "kl_divergence", "register_kl",
]  # fmt: skip


_export(globals())
__getattr__ = _refusing(__name__)
