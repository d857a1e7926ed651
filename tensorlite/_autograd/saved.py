"""PyTorch's names for what a node has saved, as in `y.grad_fn._saved_self`."""

from __future__ import annotations

import numpy as np

from .._core import dtypes
from .._core.base import TensorBase
from .graph import Node

# For each of an op's edges, the names of the values that its rule is given.
_EDGES = {
    "Abs Acos Asin Atan Cos Cosh Erf Gelu LeakyRelu Log Log10 Log1P Log2 Silu Sin Sinh": ["self"],
    "Exp Expm1 Reciprocal Relu Rsqrt Sigmoid Sqrt Tan Tanh": ["result"],
    "Softmax LogSoftmax": ["result dim"],
    "Mul": ["other", "self"],
    "Div": ["other", "self other"],
    "Pow": ["self exponent"],
    "Prod": ["self result"],
    "Maximum": ["self other", "other self"],
    "Minimum": ["other self", "self other"],
    "Where": ["condition", "condition"],
    "Mm Bmm": ["mat2", "self"],
    "Mv": ["vec", "self"],
    "Dot": ["tensor", "self"],
    "Addmm": ["", "mat2", "mat1"],
    "Convolution": ["weight", "input"],
    "Embedding": ["indices"],
    "NllLoss": ["self target weight"],
    "MseLoss BinaryCrossEntropy BinaryCrossEntropyWithLogits": ["self target", "self target"],
}
_NAMES = {
    **{f"{op}Backward0": edges for ops, edges in _EDGES.items() for op in ops.split()},
    "PowBackward1": ["self exponent", "self exponent result"],
    "PowBackward2": ["", "self exponent result"],
}
_WRAP_NUMBERS = ("MulBackward0", "DivBackward0")
_NUMBERS = {bool: dtypes.bool_, int: dtypes.int64, float: dtypes.float64}
_PREFIX = "_saved_"


def saved_names(node: Node) -> set[str]:
    """The attributes that the node's `grad_fn` has."""
    return {_PREFIX + name for edge in _NAMES.get(node.name, ()) for name in edge.split()}


def saved_value(node: Node, attribute: str) -> object:
    """One of `saved_names`. It is None if no gradient that is needed depends on it."""
    for names, edge in zip(_NAMES[node.name], node.check_saved(), strict=False):
        if edge is not None:
            for name, value in zip(names.split(), node.unpack(edge[1]), strict=False):
                if _PREFIX + name == attribute:
                    return _as_operand(value) if node.name in _WRAP_NUMBERS else value
    return None


def _as_operand(value: object) -> object:
    """PyTorch holds the 2 of `x * 2` as a 0-d tensor."""
    value = value.item() if isinstance(value, np.generic) else value
    if type(value) not in _NUMBERS:
        return value
    dtype = _NUMBERS[type(value)]
    return TensorBase._plain._new(np.array(value, dtype._stored), dtype)
