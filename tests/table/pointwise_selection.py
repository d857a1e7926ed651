from .pointwise_arithmetic import NO_SLOPE, ONE, PAIR, alias, untracked
from .rows import FLOATS, forms, row

COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
LONG_NAMES = ("not_equal", "less", "less_equal", "greater", "greater_equal")
PREDICATES = ("isnan", "isinf", "isfinite", "isposinf", "isneginf", "isreal")
BITWISE = ("and", "or", "xor", "left_shift", "right_shift")
TRIPLE = (2, 3), (3,), (2, 1)

ROWS = [
    *[r for name in COMPARISONS for r in forms(name, "y", *PAIR)],
    *[r for name in LONG_NAMES for r in alias(name, "0.5", *ONE)],
    *row("x == y, x != 1, x < 0.5, x <= -1, 300 > x, np.float32(1) >= x, x == True", *PAIR),
    *row("x == None, x != None, x == 'a', x == [1]", *ONE),
    *row("x == np.array([0, 1, 2]), np.ones(3) == x", *ONE),
    *row("x < None", *ONE),
    *[r for name in PREDICATES for r in forms(name, "", *ONE)],
    *forms("equal", "y", (2, 3), (2, 3)),
    *row("x.equal(x.clone()), x.equal(x.double()), x.equal(x[None])", *ONE),
    *forms("isclose", "y, rtol=0.5, atol=0.3", *PAIR),
    *forms("allclose", "x + 0, equal_nan=True", *ONE),
    *row("x.isclose(x), x.isclose(y, 0, 0, True), x.allclose(y), x.allclose(y, atol=99)", *PAIR),
    *row("x.isclose(y, rtol=-1)", *PAIR),
    # In place, PyTorch leaves a tracked float the history of the values that it no longer holds.
    *[r for name in BITWISE[:3] for r in untracked("_(", forms(f"logical_{name}", "y", *PAIR))],
    *untracked("_(", forms("logical_not", "", *ONE)),
    *[r for name in BITWISE for r in forms(f"bitwise_{name}", "y", *PAIR)],
    *forms("bitwise_not", "", *ONE),
    *row("x & y, x | 1, 3 ^ x, True & x, torch.bitwise_or(2, x)", *PAIR),
    *row("x << 2, x >> 1, 1 << x, 64 >> x, x << 70, x >> 70", *ONE),
    *row("~x", *ONE),
    *row("x.__iand__(y), x.__ior__(y), x.__ixor__(y)", (2, 3), (2, 3)),
    *row("x.__ilshift__(2), y.__irshift__(1)", *PAIR),
    *row("torch.where(z > 0, x, y), x.where(z > 0, y)", *TRIPLE),
    *row("torch.where(x > 0, x, 0), torch.where(x > 0, 0.5, x)", *ONE),
    *row("x.where(x > 0, -torch.inf), x.clamp(torch.nan)", *ONE, **NO_SLOPE),
    *row("torch.where(x > 0, 1, 0), torch.where(x > 0, 1.0, 0), torch.where(x > 0, True, 2)", *ONE),
    *row("torch.where(condition=x > 0, input=x, other=y.double())", *PAIR),
    *row("torch.where(x > 0, x, y, out=blank(x))", *PAIR),
    *row("torch.where(x > 0, x, 300)", *ONE),
    *row("torch.where(x > 0, x, -1e9)", *ONE, dtypes=FLOATS, **NO_SLOPE),
    *row("torch.where(x, x, y)", *PAIR),
    *row("torch.where(x > 0)", *ONE),
    *row("torch.where(x > 0, x)", *ONE),
    *[r for name in ("maximum", "minimum", "fmax", "fmin") for r in forms(name, "y", *PAIR)],
    *row("torch.maximum(x, 0)", *ONE),
    *forms("nan_to_num", "", *ONE),
    *forms("nan_to_num", "nan=1, posinf=2.5, neginf=-3", *ONE),
    *forms("clamp", "-1, 1", *ONE),
    *forms("clamp", "min=0.5", *ONE),
    *forms("clamp", "max=1", *ONE),
    *forms("clamp", "y, z", *TRIPLE),
    *forms("clamp", "max=y", *PAIR),
    *row("x.clamp(1, -1), x.clamp(torch.tensor(0), 1)", *ONE),
    *row("x.clamp(0, 300)", *ONE),
    *row("x.clamp(0, 1e9)", *ONE),
    *row("x.clamp()", *ONE),
    *row("x.clamp(y, 1)", *PAIR),
    *alias("clip", "0, 1", *ONE),
    *forms("clamp_min", "0", *ONE),
    *forms("clamp_min", "min=y", *PAIR),
    *forms("clamp_max", "0.5", *ONE),
    *forms("clamp_max", "max=y", *PAIR),
]
