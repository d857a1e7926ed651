from dataclasses import replace

from .rows import DTYPES, NARROW, WIDE, forms, row

PAIR = (2, 3), (3,)
ONE = ((2, 3),)
POSITIVE = {"domain": (0.2, 3.0)}
NO_SLOPE = {"finite_differences": False}
# PyTorch rounds a narrow float after each step in some of its loops, and once in others.
STEPWISE = {"slack": 4.0}


def alias(name, arguments, *shapes, **options):
    return forms(name, arguments, *shapes, dtypes=("float32",), **options)


def untracked(marker, rows):
    """Keep the rows whose code has `marker` to the dtypes that run without gradients."""
    others = tuple(dtype for dtype in DTYPES if dtype not in WIDE)
    return [replace(r, dtypes=others) if marker in r.code else r for r in rows]


def odd_narrow(dtype, variant):
    return dtype in NARROW and variant == "non_finite"


ROWS = [
    *forms("add", "y", *PAIR),
    *forms("add", "other=y, alpha=3", *PAIR, **STEPWISE),
    *forms("add", "y, alpha=-0.1", *PAIR),
    *forms("add", "0.1", *ONE),
    *forms("sub", "y", *PAIR),
    *forms("sub", "y, alpha=2", *PAIR),
    *forms("sub", "300", *ONE),
    *forms("mul", "y", *PAIR),
    *forms("mul", "0.1", *ONE),
    *forms("neg", "", *ONE),
    *forms("positive", "", *ONE),
    *alias("subtract", "y", *PAIR),
    *alias("multiply", "y", *PAIR),
    *alias("negative", "", *ONE),
    *row("torch.rsub(x, y), torch.rsub(x, 1, alpha=2)", *PAIR),
    *row(
        "x + y, x * y, x + 2, 2 + x, x * True, 2.5 * x, x + np.float32(2), np.int64(2) * x", *PAIR
    ),
    *row("x - y, 2 - x, x - 0.5, np.float64(1) - x, -x, +x", *PAIR),
    *row(
        "x + y.double(), x * y.double().sum(), x * (y > 0), x + y.half().sum()", *PAIR, **NO_SLOPE
    ),
    *row("x.__iadd__(y), y.__imul__(2)", (2, 3), (2, 3)),
    *row("x.__isub__(y)", (2, 3), (2, 3)),
    *row("x.add_(x), y.sub_(y)", *PAIR),
    *row("y.add_(x)", *PAIR),
    *row("x.add_(2, y), x.sub_(3, y)", *PAIR, dtypes=WIDE),
    *row("x.add(y, alpha=torch.tensor(2))", *PAIR),
    *row("x.add(y, alpha=True)", *PAIR),
    *row("x.add(y, alpha=300)", *PAIR, dtypes=("uint8", "int8", "int16")),
    *row("x + y", (2, 3), (2,)),
    *row("x + y, y * x", (2, 1, 3), (4, 1)),
    *row("x + None", *ONE),
    *row("x - True", *ONE),
    *row("torch.add(1, x), torch.sub(1, x), torch.mul(2, x), torch.div(1, x)", *ONE, dtypes=WIDE),
    *row("torch.add(1, 2), torch.mul(2, 1.5), torch.div(7, 2, rounding_mode='floor')"),
    *row(
        "torch.result_type(x, 1.5), torch.result_type(1, x), torch.result_type(x, y.int())", *PAIR
    ),
    *forms("addcmul", "y, z", (2, 3), (3,), (2, 1)),
    *forms("addcmul", "tensor1=y, tensor2=z, value=2.5", (2, 3), (2, 3), (2, 3)),
    *forms("addcdiv", "y, z, value=-0.5", (2, 3), (2, 3), (2, 3), **POSITIVE),
    *row("x.addcmul_(2, y, z), x.addcdiv_(2, y, z)", (3,), (3,), (3,), dtypes=WIDE, **POSITIVE),
    *forms("lerp", "y, 0.3", (2, 3), (2, 3)),
    *forms("lerp", "end=y, weight=0.9", *PAIR),
    *forms("lerp", "y, z", (2, 3), (3,), (2, 1)),
    *row("x.lerp(y.double(), 0.5)", *PAIR),
    *forms("div", "y", *PAIR),
    *forms("div", "0.3", *ONE),
    *forms("div", "y, rounding_mode='floor'", *PAIR),
    # PyTorch rounds a narrow quotient before it truncates it, which shows in large ones.
    *forms("div", "y, rounding_mode='trunc'", *PAIR, differs=odd_narrow),
    *forms("div", "-2, rounding_mode='trunc'", *ONE),
    *row("x.div(2, rounding_mode='up')", *ONE),
    *alias("divide", "y", *PAIR),
    *forms("true_divide", "y", *PAIR),
    # PyTorch lets an op that has no derivative write a tracked result to `out=`.
    *untracked("out=", forms("floor_divide", "y", *PAIR, **NO_SLOPE)),
    *forms("remainder", "y", *PAIR),
    *forms("remainder", "-3", *ONE),
    *forms("fmod", "y", *PAIR),
    *forms("fmod", "1.5", *ONE),
    *forms("reciprocal", "", *ONE),
    *forms("gcd", "y", *PAIR),
    *forms("lcm", "y", *PAIR),
    *row("x / y, x / 2, 2 / x, x % 2, x % 0.7", *PAIR),
    *row("x // 2, x // 0.7", *ONE, **NO_SLOPE),
    *row("7 // x, 7 % x", *ONE, **NO_SLOPE),
    *row("x // 0", *ONE, **NO_SLOPE),
    *row("x % 256", *ONE),
    *row("x.__itruediv__(2), y.__imod__(2)", *PAIR),
    *row("x.__ifloordiv__(2)", *ONE, **NO_SLOPE),
    *forms("pow", "y", *PAIR, **POSITIVE),
    *forms("pow", "exponent=2", *ONE),
    *row("x**y", *PAIR, **NO_SLOPE),
    *row("x**0, x**1, x**3, x**4, x**2.0, x**True", *ONE),
    # The root of -inf is NaN in PyTorch, but for float16.
    *row("x**0.5, x**-0.5, x**1.7, x**-2.0", *ONE, **POSITIVE, **STEPWISE, differs=odd_narrow),
    *row("x**-1", *ONE),
    *row("2**x, 0.5**x, torch.pow(3, x)", *ONE),
    *row("x.__ipow__(2)", *ONE),
    *row("(x - x.detach()) ** y, 0**y, y ** (y - y.detach())", *PAIR, dtypes=WIDE, **NO_SLOPE),
    *forms("float_power", "y", *PAIR, **POSITIVE),
    *row("torch.float_power(x, 2), torch.float_power(2, x)", *ONE),
    *forms("square", "", *ONE),
    *forms("sqrt", "", *ONE, **POSITIVE),
    *forms("rsqrt", "", *ONE, **POSITIVE),
    *forms("hypot", "y", *PAIR),
    *forms("ldexp", "y", *PAIR),
]
