"""Elementary functions that NumPy lacks, or defines or rounds otherwise than PyTorch does."""

import numpy as np

from .last_bits.widening import PRECISE_SIZE, Values, widened
from .wasm import simd

Mask = np.ndarray[tuple[int, ...], np.dtype[np.bool_]]

# Below this, x + x³/3 is x in float32.
_NEGLIGIBLE_CUBE = 2.0**-12

exp, tanh = simd(np.exp), simd(np.tanh)

# A float32 product is exact in float64, so `widened(a) * b + c` is a fused multiply-add.


def add_scaled(x: Values, y: Values, scale: Values) -> Values:
    return x + widened(y) * scale


def add_product(x: Values, a: Values, b: Values, scale: Values) -> Values:
    return x + widened(a * scale) * b


def add_quotient(x: Values, a: Values, b: Values, scale: Values) -> Values:
    return x + a * scale / b


def lerp(start: Values, end: Values, weight: Values) -> Values:
    """Goes from the nearer end, so that weights of 0 and 1 give the ends exactly."""
    near = abs(weight) < 0.5
    if isinstance(near, np.bool_):
        base, weight = (start, weight) if near else (end, weight - 1)
    else:
        base, weight = np.where(near, start, end), np.where(near, weight, weight - 1)
    return add_scaled(base, end - start, weight)


def select(mask: Mask, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """`np.where`, without the branch that a large, irregular mask makes the processor misguess."""
    if mask.size <= PRECISE_SIZE or type(mask) is not np.ndarray:
        return np.where(mask, a, b)
    bits = f"u{a.dtype.itemsize}"
    chosen: np.ndarray = (a.view(bits) ^ b.view(bits)) * mask
    chosen ^= b.view(bits)
    return chosen.view(a.dtype)


def clamp(x: Values, low: Values, high: Values) -> Values:
    return np.minimum(np.maximum(x, low), high)


@simd
def relu(x: Values) -> Values:
    """Both ways keep -0.0, as PyTorch does. `clip` starts slower and runs faster."""
    if x.size > PRECISE_SIZE and x.dtype.kind == "f":
        return x.clip(0, np.inf)
    return np.maximum(0, x)


def sign(x: Values) -> Values:
    """NaN has sign 0."""
    return (x > 0).view(np.int8) - (x < 0).view(np.int8)


def _safe_quotient(a: Values, b: Values) -> Values | None:
    """`a / b` in float64 for many float32s, if its whole part is sure to be exact.

    That spares `fmod`, which finds the same a bit at a time.
    """
    if a.dtype != np.float32 or max(a.size, b.size) <= PRECISE_SIZE:
        return None
    if np.ndarray not in (type(a), type(b)) or not np.isfinite(b).all():
        return None
    quotient: Values = np.divide(a, b, dtype=np.float64)
    return quotient if abs(quotient).max() < 2**21 else None


def floor_divide(a: Values, b: Values) -> Values:
    """Python's `//`. CuPy's floors the rounded quotient, by which `1.0 // 0.1` is 10 and not 9."""
    if (quotient := _safe_quotient(a, b)) is not None:
        return np.floor(quotient).astype(a.dtype)
    if a.dtype.kind != "f" or np.ndarray in (type(a), type(b)):
        return a // b
    rest, rough = np.fmod(a, b), a / b
    whole = np.rint((a - rest) / b) - _differ_in_sign(rest, b)
    return np.where(b == 0, rough, np.where(whole == 0, np.copysign(whole, rough), whole))


def _differ_in_sign(rest: Values, divisor: Values) -> Mask:
    differ: Mask = (rest != 0) & ((rest < 0) != (divisor < 0))
    return differ


def divide_toward_zero(a: Values, b: Values) -> Values:
    return np.trunc(a / b) if a.dtype.kind == "f" else (a - np.fmod(a, b)) // b


def remainder(a: Values, b: Values) -> Values:
    """Python's `%`, but a float zero keeps the sign of `a`."""
    if a.dtype.kind != "f":
        return np.remainder(a, b)
    if (quotient := _safe_quotient(a, b)) is None:
        rest = np.fmod(a, b)
    else:
        rest = np.copysign((a - np.trunc(quotient) * b).astype(a.dtype), a)
    return select(_differ_in_sign(rest, b), rest + b, rest)


def power(base: Values, exponent: Values | float) -> Values:
    if base.dtype.kind != "i":
        return np.power(widened(base), exponent)
    # NumPy refuses negative integer exponents. Only a base of 1 or -1 survives the truncation.
    inverse = np.power(base, exponent % 2) * ((base == 1) | (base == -1))
    return np.where(exponent < 0, inverse, np.power(base, np.maximum(exponent, 0)))


def rsqrt(x: Values) -> Values:
    root = np.sqrt(x)
    return np.divide(1, root, root)


@simd
def sigmoid(x: Values) -> Values:
    exponent = widened(-x)
    result = np.exp(exponent, exponent).astype(x.dtype, copy=False)
    result += 1
    return np.divide(1, result, result)


def times_tanh_derivative(x: Values, tanh: Values) -> Values:
    return x * (1 - np.square(widened(tanh))).astype(x.dtype, copy=False)


@simd
def where_positive(x: Values, gate: Values) -> Values:
    """`x`, or 0 where `gate` is at most 0. Multiplying the bits makes no -0.0 and no NaN."""
    bits: np.ndarray = x.view(f"u{x.itemsize}") * ~(gate <= 0)
    return bits.view(x.dtype)


def sinh(x: Values) -> Values:
    """NumPy's float32 loop is slower than the definition in float64, which has digits to spare."""
    if x.dtype != np.float32:
        return np.sinh(x)
    growth = np.exp(x.astype(np.float64))
    return np.where(abs(x) < _NEGLIGIBLE_CUBE, x, ((growth - 1 / growth) / 2).astype(x.dtype))


def arctanh(x: Values) -> Values:
    """By its definition, for the same reason as `sinh`."""
    if x.dtype != np.float32:
        return np.arctanh(x)
    wide = x.astype(np.float64)
    angle = np.log((1 + wide) / (1 - wide)) / 2
    return np.where(abs(x) < _NEGLIGIBLE_CUBE, x, angle.astype(x.dtype))


def logit(x: Values) -> Values:
    return np.log(widened(np.divide(x, 1 - x)))


def times_log(x: Values, y: Values, log: np.ufunc = np.log) -> Values:
    """`x * log(y)`, but 0 where `x` is 0, unless `y` is NaN."""
    product = x * log(widened(y)).astype(y.dtype, copy=False)
    return np.where((x == 0) & ~np.isnan(y), 0, product)


def sinc(x: Values) -> Values:
    angle = x * np.pi
    return np.where(x == 0, 1, np.sin(widened(angle)).astype(x.dtype, copy=False) / angle)


def round_to(x: Values, decimals: int) -> Values:
    scale: Values = np.power(10.0, abs(float(decimals))).astype(x.dtype)
    rounded: Values = np.rint(x * scale) / scale if decimals >= 0 else np.rint(x / scale) * scale
    return rounded


def next_bfloat16(x: Values, toward: Values) -> Values:
    """`nextafter` for float32 values of which only the top 16 bits count."""
    nudged = np.nextafter(x, toward)
    bits = nudged.view(np.uint32)
    bits = np.where(abs(nudged) > abs(x), bits + 0xFFFF, bits)
    return (bits >> 16 << 16).view(np.float32)


def is_close(a: Values, b: Values, rtol: float, atol: float, equal_nan: bool) -> Mask:
    close: Mask = a == b
    if equal_nan:
        close |= np.isnan(a) & np.isnan(b)
    if rtol == atol == 0:
        return close
    if a.dtype.kind != "f":
        a, b = a.astype(np.float32), b.astype(np.float32)
    error = abs(a - b)
    close |= np.isfinite(error) & (error <= atol + abs(rtol * b))
    return close
