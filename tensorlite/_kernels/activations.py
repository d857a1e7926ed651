"""Activation functions and their derivatives, with few passes over the data."""

import math

import numpy as np

from .special_erf import erf
from .wasm import simd

# GELU's approximation is `x * (1 + tanh(TANH_LINEAR * x + TANH_CUBIC * x**3)) / 2`.
TANH_LINEAR = math.sqrt(2 / math.pi)
TANH_CUBIC = 0.044715 * TANH_LINEAR


def clip(x: np.ndarray, low: float, high: float) -> np.ndarray:
    """`x` clamped to bounds, which are first made to fit its dtype."""
    if x.dtype.kind == "f":
        return x.clip(float(low), float(high))
    limits = np.iinfo(x.dtype)
    return x.clip(int(max(low, limits.min)), int(min(high, limits.max)))


def leaky_relu(x: np.ndarray, slope: float) -> np.ndarray:
    """`x` where it is positive, and `slope * x` elsewhere."""
    scaled = x * slope
    # `where` is slow on a mask with no pattern.
    return np.maximum(x, scaled, out=scaled) if 0 < slope <= 1 else np.where(x > 0, x, scaled)


def log_sigmoid(x: np.ndarray) -> np.ndarray:
    """`log(sigmoid(x))`, without overflow."""
    result: np.ndarray = np.minimum(x, 0) - np.log1p(np.exp(-np.abs(x)))
    return result


@simd
def silu(x: np.ndarray) -> np.ndarray:
    """`x * sigmoid(x)`."""
    result: np.ndarray = x / (1 + np.exp(-x))
    return result


@simd
def silu_derivative(x: np.ndarray) -> np.ndarray:
    """The derivative of `x * sigmoid(x)`."""
    gate = 1 / (1 + np.exp(-x))
    derivative: np.ndarray = gate * (1 + x * (1 - gate))
    return derivative


def _normal_cdf(x: np.ndarray) -> np.ndarray:
    chance = erf(x * math.sqrt(0.5))
    chance += 1
    chance *= 0.5
    return chance


@simd
def gelu(x: np.ndarray) -> np.ndarray:
    """`x` times the standard normal distribution function."""
    result = _normal_cdf(x)
    result *= x
    return result


@simd
def gelu_derivative(x: np.ndarray) -> np.ndarray:
    """The derivative of `gelu`."""
    derivative: np.ndarray = x * x
    derivative *= -0.5
    np.exp(derivative, out=derivative)
    derivative *= x
    derivative *= 1 / math.sqrt(2 * math.pi)
    derivative += _normal_cdf(x)
    return derivative


def _squashed(x: np.ndarray) -> np.ndarray:
    inner: np.ndarray = x * x
    inner *= TANH_CUBIC
    inner += TANH_LINEAR
    inner *= x
    np.tanh(inner, out=inner)
    return inner


@simd
def gelu_tanh(x: np.ndarray) -> np.ndarray:
    """The usual approximation of `gelu`."""
    result = _squashed(x)
    result += 1
    result *= 0.5
    result *= x
    return result


@simd
def gelu_tanh_derivative(x: np.ndarray) -> np.ndarray:
    """The derivative of `gelu_tanh`."""
    squashed = _squashed(x)
    derivative: np.ndarray = x * x
    derivative *= 1.5 * TANH_CUBIC
    derivative += 0.5 * TANH_LINEAR
    derivative *= x
    derivative *= 1 - squashed
    derivative += 0.5
    squashed += 1
    derivative *= squashed
    return derivative
