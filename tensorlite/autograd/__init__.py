"""Differentiation beyond `Tensor.backward`."""

from ._derivatives import backward, grad

__all__ = ["backward", "grad"]
