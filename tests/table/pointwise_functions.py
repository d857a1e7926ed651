from .pointwise_arithmetic import NO_SLOPE, ONE, PAIR, POSITIVE, alias
from .rows import WIDE, forms, row

UNIT = {"domain": (-0.9, 0.9)}
CHANCE = {"domain": (0.05, 0.95)}
ABOVE_ONE = {"domain": (1.1, 4.0)}
# Whole numbers that still carry a gradient, so that inputs tie and land on kinks.
ON_KINKS = "(x - x.detach() + x.detach().round())"


def each(names, **options):
    return [r for name in names.split() for r in forms(name, "", *ONE, **options)]


ROWS = [
    *each("exp exp2 expm1 sin cos atan sinh cosh asinh tanh sigmoid relu deg2rad rad2deg"),
    *each("log log2 log10 log1p", **POSITIVE),
    *each("tan asin acos atanh", **UNIT),
    *each("acosh", **ABOVE_ONE),
    *each("sinc"),
    *each("floor ceil trunc round frac abs sign sgn signbit angle"),
    *each("conj resolve_conj resolve_neg"),
    *[r for name in ("arctan", "arcsinh", "fix", "absolute") for r in alias(name, "", *ONE)],
    *[r for name in ("arcsin", "arccos", "arctanh") for r in alias(name, "", *ONE, **UNIT)],
    *alias("arccosh", "", *ONE, **ABOVE_ONE),
    *alias("arctan2", "y", *PAIR),
    *row(
        "x.log(), x.sqrt(), x.asin(), x.acosh(), x.atanh(), x.erfinv(), x.logit()", *ONE, **NO_SLOPE
    ),
    *row("abs(x)", *ONE),
    *forms("atan2", "y", *PAIR),
    *forms("logaddexp", "y", *PAIR),
    *forms("logaddexp2", "y", *PAIR),
    *forms("xlogy", "y", *PAIR, **POSITIVE),
    *row("torch.xlogy(x, 2), torch.xlogy(2, x)", *ONE, **POSITIVE),
    *each("logit", **CHANCE),
    *forms("logit", "eps=0.25", *ONE, **UNIT),
    *forms("round", "decimals=1", *ONE),
    *row("(x * 100).round(decimals=-1)", *ONE, dtypes=WIDE),
    *forms("nextafter", "y", *PAIR, slack=0),
    *forms("copysign", "y", *PAIR),
    *forms("copysign", "-1", *ONE),
    *forms("heaviside", "values=y", *PAIR, **NO_SLOPE),
    *each("erf erfc"),
    *each("erfinv", **UNIT),
    *each("lgamma digamma", **POSITIVE),
    *row("x.lgamma(), x.digamma()", *ONE, domain=(-4.0, 12.0), slack=8),
    *row("torch.polygamma(1, x), x.polygamma(2), x.polygamma(0)", *ONE, **POSITIVE),
    *row("x.polygamma_(3)", *ONE, **POSITIVE),
    *[
        r
        for name in (
            "erf",
            "erfc",
            "erfcx",
            "exp2",
            "expit",
            "expm1",
            "log_ndtr",
            "ndtr",
            "round",
            "sinc",
        )
        for r in row(f"torch.special.{name}(x)", *ONE)
    ],
    *[
        r
        for name in ("digamma", "entr", "erfinv", "gammaln", "log1p", "logit", "ndtri", "psi")
        for r in row(f"torch.special.{name}(x)", *ONE, **CHANCE)
    ],
    *row("torch.special.xlogy(x, y), torch.special.xlog1py(x, y)", *PAIR, **POSITIVE),
    *row("torch.special.polygamma(2, x), torch.special.xlog1py(2, x)", *ONE, **POSITIVE),
    *row("torch.special.softmax(x, 0), torch.special.log_softmax(x, 0)", *ONE, dtypes=WIDE),
    *row("torch.special.logsumexp(x, 0)", *ONE, dtypes=WIDE),
    *[
        r
        for call in (
            "relu()",
            "abs()",
            "sinc()",
            "pow(0)",
            "copysign(-1)",
            "clamp(-1, 1)",
            "clamp(0, 0)",
            "clamp_min(0)",
            "clamp_max(0)",
            "atan2(y.round())",
            "xlogy(y.round().abs() + 1)",
            "maximum(y.round())",
            "minimum(y.round())",
            "fmax(y.round())",
            "fmin(y.round())",
        )
        for r in row(f"{ON_KINKS}.{call}", (4, 5), (4, 5), dtypes=WIDE, **NO_SLOPE)
    ],  # fmt: skip
    *[
        r
        for call in ("clamp(Y, Z)", "clamp(Y)", "clamp(max=Y)", "clamp_min(Y)", "clamp_max(Y)")
        for r in row(
            f"{ON_KINKS}.{call}".replace("Y", ON_KINKS.replace("x", "y")).replace(
                "Z", ON_KINKS.replace("x", "z")
            ),
            *[(6, 7)] * 3,
            dtypes=WIDE,
            **NO_SLOPE,
        )
    ],
]
