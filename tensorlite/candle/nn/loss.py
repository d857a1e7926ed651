"""Losses. Each is the mean over the batch, as a scalar."""

from .._dispatching import dialect_op
from .._elementwise import reciprocal
from .._errors import Error
from .._operands import cores_of, read_number
from .._tensor import Tensor
from . import ops

__all__ = ["binary_cross_entropy_with_logit", "cross_entropy", "huber", "mse", "nll"]


@dialect_op
def nll(inp: Tensor, target: Tensor) -> Tensor:
    """Minus the log-probability of each target, from `inp` of shape (batch, classes)."""
    cores_of("nll", (inp, target))
    if target.rank() != 1:
        raise Error(f"the target tensor should have a single dimension ({target.dims()})")
    if inp.rank() != 2:  # Candle names the wrong tensor
        raise Error(f"the target tensor should have two dimensions ({inp.dims()})")
    count = target.dim(0)
    if inp.dim(0) != count:
        raise Error(f"batch size mismatch between inp ({inp.dim(0)}) and target ({count})")
    return inp.gather(target.unsqueeze(1), 1).sum_all() * -reciprocal(count)


@dialect_op
def cross_entropy(inp: Tensor, target: Tensor) -> Tensor:
    """`nll` of the `log_softmax` of logits of shape (batch, classes).

    >>> cross_entropy(Tensor.new([[0., 0.]]), Tensor.new([1]))
    Tensor[0.6931472; f32]
    """
    cores_of("cross_entropy", (inp, target))
    if inp.rank() != 2:
        raise Error("cross_entropy expects an input tensor of rank 2")
    return nll(ops.log_softmax(inp, 1), target)


@dialect_op
def mse(inp: Tensor, target: Tensor) -> Tensor:
    """The squared difference of two tensors of one shape."""
    cores_of("mse", (inp, target))
    return (inp - target).sqr().mean_all()


@dialect_op
def binary_cross_entropy_with_logit(inp: Tensor, target: Tensor) -> Tensor:
    """The cross-entropy of `sigmoid(inp)`. In F32 that is 1 from 17 up, and the loss is lost.

    >>> binary_cross_entropy_with_logit(Tensor.new([17.]), Tensor.new([1.]))
    Tensor[NaN; f32]
    """
    cores_of("binary_cross_entropy_with_logit", (inp, target))
    chance = ops.sigmoid(inp)
    return (target * chance.log() + (1.0 - target) * (1.0 - chance).log()).neg().mean_all()


@dialect_op
def huber(inp: Tensor, target: Tensor, delta: float) -> Tensor:
    """Half the squared difference up to `delta`, and a straight line beyond."""
    cores_of("huber", (inp, target))
    delta = read_number("huber", delta)
    if inp.dims() != target.dims():
        raise Error(
            "input and target must have the same shape, "
            f"got inp: {inp.dims()}, target: {target.dims()}"
        )
    error = inp - target
    distance = error.abs()
    near, far = error * error * 0.5, distance * delta - 0.5 * delta * delta
    return distance.le(delta).where_cond(near, far).mean_all()
