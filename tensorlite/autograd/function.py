"""Ops with a gradient of your own."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NoReturn

from .._autograd.aliasing import check_rewritable, rewrite_history
from .._autograd.graph import record_jointly, tracking
from .._autograd.modes import no_grad
from .._core.naming import refusing
from .._dispatch.client import skipping_none
from .._ops.names.rename_align import set_names
from .._tensor import Tensor

if TYPE_CHECKING:
    from .._autograd.graph import Grads

__all__ = ["Function", "FunctionCtx", "once_differentiable"]


class FunctionCtx:
    """What one call's `forward` leaves for its `backward`. Any attribute may be set on it."""

    def __init__(self, needs_input_grad: tuple[bool, ...]) -> None:
        self.needs_input_grad = needs_input_grad
        # Outside `forward` and `backward`, the graph holds these: a saved output would be a cycle.
        self._saved_: tuple[Tensor | None, ...] = ()
        self._dirty_: tuple[Tensor, ...] = ()
        self._constant_: tuple[Tensor, ...] = ()
        self._materializes_ = True

    def save_for_backward(self, *tensors: Tensor | None) -> None:
        """Keep tensors for `backward`, which will refuse to run if one has been overwritten."""
        for position, tensor in enumerate(tensors):
            if tensor is not None and not isinstance(tensor, Tensor):
                raise TypeError(
                    f"save_for_backward can only save variables, but argument {position} is of "
                    f"type {type(tensor).__name__}"
                )
        self._saved_ = tensors

    @property
    def saved_tensors(self) -> tuple[Tensor | None, ...]:
        """What `save_for_backward` was given."""
        return self._saved_

    saved_variables = saved_tensors  # the name that older lessons use

    def mark_dirty(self, *tensors: Tensor) -> None:
        """Declare the inputs that `forward` has changed in place. It must return them."""
        self._dirty_ = tensors

    def mark_non_differentiable(self, *tensors: Tensor) -> None:
        """Declare the outputs that have no gradient."""
        self._constant_ = tensors

    def set_materialize_grads(self, value: bool) -> None:
        """Choose whether `backward` gets zeros, or None, for an output that went unused."""
        self._materializes_ = value


class Function:
    """Subclass this with static `forward` and `backward` methods, and call its `apply`.

    >>> class Square(torch.autograd.Function):
    ...     @staticmethod
    ...     def forward(ctx, x):
    ...         ctx.save_for_backward(x)
    ...         return x * x
    ...     @staticmethod
    ...     def backward(ctx, grad):
    ...         (x,) = ctx.saved_tensors
    ...         return grad * 2 * x
    >>> Square.apply(torch.tensor(3., requires_grad=True))
    tensor(9., grad_fn=<SquareBackward>)
    """

    # A subclass chooses its own parameters and results, which only `Any` lets it do.

    @staticmethod
    def forward(*args: Any, **kwargs: Any) -> Any:
        """The outputs, from `(ctx, *inputs)`. With a `setup_context`, from the inputs alone."""
        raise NotImplementedError(
            "You must implement the forward function for custom autograd.Function."
        )

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Any) -> Any:
        """Optional: fill `ctx` after a `forward` that does not take it."""
        raise NotImplementedError("setup_context is not implemented.")

    @staticmethod
    def backward(ctx: Any, *grad_outputs: Any) -> Any:
        """From a gradient for each output, return a gradient or None for each input."""
        raise NotImplementedError(
            "You must implement either the backward or vjp method for your custom "
            "autograd.Function to use it with backward mode AD."
        )

    vjp = backward

    def __call__(self, *args: object, **kwargs: object) -> NoReturn:
        raise RuntimeError(
            "Legacy autograd function with non-static forward method is deprecated. "
            f"Call {type(self).__name__}.apply(...) instead."
        )

    @classmethod
    def apply(cls, *args: Any, **kwargs: Any) -> Any:
        """Run `forward` with grad mode off, and record the call as one op."""
        has_setup = cls.setup_context is not Function.setup_context
        if has_setup or kwargs:
            args, kwargs = _by_position(cls, args, kwargs, has_setup)
        ctx = FunctionCtx(tuple(isinstance(arg, Tensor) and arg.requires_grad for arg in args))
        with no_grad():
            if has_setup:
                returned = cls.forward(*args, **kwargs)
                cls.setup_context(ctx, args, returned)
            else:
                returned = cls.forward(ctx, *args, **kwargs)
        outputs = _record_call(cls, ctx, args, _as_tuple(returned))
        return tuple(outputs) if isinstance(returned, tuple) else outputs[0]


def _as_tuple(returned: object) -> tuple[object, ...]:
    return returned if isinstance(returned, tuple) else (returned,)


def _is_among(value: object, values: Sequence[object]) -> bool:
    return any(value is other for other in values)


def _by_position(
    function: type[Function], args: tuple[object, ...], kwargs: dict[str, object], has_setup: bool
) -> tuple[tuple[object, ...], dict[str, object]]:
    """`backward` answers by position, so give one to every argument that can have one."""
    context = () if has_setup else (None,)
    bound = inspect.signature(function.forward).bind(*context, *args, **kwargs)
    if has_setup or bound.kwargs:
        bound.apply_defaults()
    if tracking(*bound.kwargs.values()):
        raise TypeError(
            f"{function.__name__}.apply(): a keyword-only argument can have no gradient"
        )
    return bound.args[len(context) :], bound.kwargs


def _record_call(
    function: type[Function], ctx: FunctionCtx, inputs: Sequence[object], returned: Sequence[object]
) -> list[object]:
    """The outputs to hand back, with their history."""
    saved, dirty, constant = ctx._saved_, ctx._dirty_, ctx._constant_
    ctx._saved_ = ctx._dirty_ = ctx._constant_ = ()
    if not all(_is_among(tensor, returned) for tensor in dirty):
        raise RuntimeError(
            "Some elements marked as dirty during the forward method were not returned as output. "
            "The inputs that are modified inplace must all be outputs of the Function."
        )
    for tensor in dirty:
        tensor._storage.version += 1  # `forward` may have written through NumPy
    outputs, is_recorded = list(returned), tracking(*inputs)
    results: dict[int, Tensor] = {}  # what takes the history of each output that has a gradient
    for position, output in enumerate(returned):
        if not isinstance(output, Tensor):
            continue
        has_grad = is_recorded and output.is_floating_point() and not _is_among(output, constant)
        if _is_among(output, dirty):
            if has_grad:
                check_rewritable(output)
                results[position] = output._alias()
        elif has_grad:
            is_taken = _is_among(output, [*inputs, *returned[:position]])
            outputs[position] = results[position] = _free_for_history(output, is_taken, inputs)
        elif output.requires_grad or _is_among(output, inputs):
            outputs[position] = output._alias()
    if results:
        stand_ins = {
            id(returned[p]): r for p, r in results.items() if _is_among(returned[p], dirty)
        }
        kept = [stand_ins.get(id(key), t) for key, t in zip(saved, saved, strict=True)]
        rule = _Backward(function, ctx, inputs, outputs, list(results))
        record_jointly(list(results.values()), rule.name, inputs, rule, *kept).is_custom = True
        for tensor in dirty:
            if id(tensor) in stand_ins:
                rewrite_history(tensor, stand_ins[id(tensor)])
    return outputs


def _free_for_history(output: Tensor, is_taken: bool, inputs: Sequence[object]) -> Tensor:
    """`output`, or a view of it if its own history must stay as it is."""
    if is_taken or output._node is not None:
        return set_names(output._view(output._layout), output.names)
    base = output._base
    if base is not None and base._node is None and not _is_among(base, inputs):
        output._base = None  # it views a temporary of `forward`
    elif base is not None:
        output._base_node = base._node
    return output


class _Backward:
    """The rule of one call: runs the user's `backward`, and checks what it returns."""

    def __init__(
        self,
        function: type[Function],
        ctx: FunctionCtx,
        inputs: Sequence[object],
        outputs: Sequence[object],
        positions: Sequence[int],
    ) -> None:
        self.name = f"{function.__name__}Backward"
        self.backward = function.backward if function.vjp is Function.vjp else function.vjp
        self.ctx = ctx
        self.input_shapes = [each.shape if isinstance(each, Tensor) else None for each in inputs]
        # An empty tensor of each output's dtype and device, and the output's shape.
        self.output_kinds = [
            (each.new_empty(0), each.shape) if isinstance(each, Tensor) else None
            for each in outputs
        ]
        self.positions = positions

    def __call__(self, grads: Grads, needed: Sequence[bool], *saved: Tensor | None) -> Grads:
        arrived = dict(zip(self.positions, grads, strict=True))
        given = [arrived.get(position) for position in range(len(self.output_kinds))]
        for position, kind in enumerate(self.output_kinds):
            if given[position] is None and kind is not None and self.ctx._materializes_:
                given[position] = kind[0].new_zeros(kind[1])
        self.ctx._saved_ = saved
        try:
            with skipping_none():
                returned = _as_tuple(self.backward(self.ctx, *given))
        finally:
            self.ctx._saved_ = ()
        count = len(needed)
        if len(returned) < count or any(extra is not None for extra in returned[count:]):
            raise RuntimeError(
                f"function {self.name} returned an incorrect number of gradients "
                f"(expected {count}, got {len(returned)})"
            )
        return [self.checked(returned[i], i, needed[i]) for i in range(count)]

    def checked(self, grad: object, position: int, is_needed: bool) -> Tensor | None:
        if grad is None:
            return None
        shape = self.input_shapes[position]
        if shape is None:
            raise RuntimeError(
                f"function {self.name} returned a gradient different than None at position "
                f"{position + 1}, but the corresponding forward input was not a Variable"
            )
        if not isinstance(grad, Tensor):
            raise RuntimeError(f"expected Variable or None (got {type(grad).__name__})")
        pairs = zip(reversed(shape), reversed(grad.shape), strict=False)
        if is_needed and (grad.ndim < len(shape) or any(s not in (1, g) for s, g in pairs)):
            raise RuntimeError(
                f"Function {self.name} returned an invalid gradient at index {position} - got "
                f"{list(grad.shape)} but expected shape compatible with {list(shape)}"
            )
        return grad if is_needed else None


def once_differentiable(fn: Callable[..., object]) -> Callable[..., object]:
    """Mark a `backward` that autograd cannot follow, so that a second derivative is refused."""

    @functools.wraps(fn)
    def backward(ctx: FunctionCtx, *grads: Tensor | None) -> object:
        with no_grad():
            returned = fn(ctx, *grads)
        sources = (*grads, *ctx.saved_tensors)
        if not tracking(*sources):
            return returned
        outputs = tuple(g._alias() if isinstance(g, Tensor) else g for g in _as_tuple(returned))
        if tensors := [output for output in outputs if isinstance(output, Tensor)]:
            record_jointly(tensors, "Error", sources, _refuse_second_derivative)
        return outputs

    return backward


def _refuse_second_derivative(grads: Grads, needed: Sequence[bool]) -> NoReturn:
    raise RuntimeError(
        "trying to differentiate twice a function that was marked with @once_differentiable"
    )


__getattr__ = refusing(__name__)
