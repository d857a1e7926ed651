from .pointwise_arithmetic import NO_SLOPE, ONE, PAIR, POSITIVE, alias, untracked
from .rows import WIDE, forms, row

UNIT = {"domain": (-0.9, 0.9)}
CHANCE = {"domain": (0.05, 0.95)}
ABOVE_ONE = {"domain": (1.1, 4.0)}
# PyTorch's trigamma, which is digamma's gradient, has nine digits in float64.
NINE_DIGITS = {"dtypes": ("float64",), "slack": 1e4}
# At the infinities, PyTorch's higher derivatives are accidents of its series.
FINITE = {"differs": lambda dtype, variant: variant == "non_finite"}


def each(names, **options):
    return [r for name in names.split() for r in forms(name, "", *ONE, **options)]


def aliases(names, **options):
    return [r for name in names.split() for r in alias(name, "", *ONE, **options)]


def special(names, **options):
    return [r for name in names.split() for r in row(f"torch.special.{name}(x)", *ONE, **options)]


def on_kinks(*calls):
    """Rows on whole numbers that still carry a gradient, so that they tie and land on kinks."""
    x, y, z = (f"({name} - {name}.detach() + {name}.detach().round())" for name in "xyz")
    codes = [f"{x}.{call.format(y=y, z=z)}" for call in calls]
    return [r for code in codes for r in row(code, *[(6, 7)] * 3, dtypes=WIDE, **NO_SLOPE)]


ROWS = [
    *each("exp exp2 expm1 sin cos atan sinh cosh sinc tanh sigmoid relu deg2rad rad2deg"),
    *each("log log2 log10 log1p", **POSITIVE),
    *each("tan asin acos", **UNIT),
    # PyTorch has no gradient for these in place.
    *untracked("_(", each("asinh arcsinh")),
    *untracked("_(", each("acosh arccosh", **ABOVE_ONE)),
    *untracked("_(", each("atanh arctanh", **UNIT)),
    *each("floor ceil trunc round frac abs sign signbit angle conj resolve_conj resolve_neg"),
    # PyTorch's gradient is a special zero tensor that cannot be read.
    *untracked("sgn", each("sgn")),
    *aliases("arctan fix absolute"),
    *aliases("arcsin arccos", **UNIT),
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
    *forms("nextafter", "y", *PAIR, slack=0, **NO_SLOPE),
    *forms("copysign", "y", *PAIR),
    *forms("copysign", "-1", *ONE),
    # PyTorch lets an op that has no derivative write a tracked result to `out=`.
    *untracked("out=", forms("heaviside", "values=y", *PAIR, **NO_SLOPE)),
    *each("erf erfc"),
    *each("erfinv", **UNIT),
    *each("lgamma", **POSITIVE),
    *each("digamma", **POSITIVE, dtypes=("int64", "float16", "bfloat16", "float32")),
    *row(
        "x.lgamma(), x.digamma(), torch.polygamma(1, x)", *ONE, domain=(-4.0, 12.0), **NINE_DIGITS
    ),
    *row("torch.polygamma(2, x), x.polygamma(3)", *ONE, **POSITIVE, **FINITE),
    # In place, PyTorch gives the node another name.
    *untracked("_(", row("x.polygamma_(3)", *ONE, **POSITIVE, **FINITE)),
    *special("erf erfc erfcx exp2 expit expm1 log_ndtr ndtr sinc"),
    *row("torch.special.round(x, decimals=0)", *ONE),
    *special("entr erfinv gammaln log1p logit ndtri", **CHANCE),
    *special("digamma psi", **CHANCE, **NINE_DIGITS),
    *row("torch.special.xlogy(x, y), torch.special.xlog1py(x, y)", *PAIR, **POSITIVE),
    *row("torch.special.polygamma(2, x), torch.special.xlog1py(2, x)", *ONE, **POSITIVE, **FINITE),
    *row("torch.special.softmax(x, 0), torch.special.log_softmax(x, 0)", *ONE, dtypes=WIDE),
    *row("torch.special.logsumexp(x, 0)", *ONE, dtypes=WIDE),
    *on_kinks("relu()", "abs()", "sinc()", "pow(0)", "copysign(-1)", "atan2({y})"),
    *on_kinks("xlogy({y}.abs())", "maximum({y})", "minimum({y})", "fmax({y})", "fmin({y})"),
    *on_kinks("clamp(-1, 1)", "clamp(0, 0)", "clamp_min(0)", "clamp_max(0)", "clamp({y}, {z})"),
    *on_kinks("clamp({y})", "clamp(max={y})", "clamp_min({y})", "clamp_max({y})"),
]
