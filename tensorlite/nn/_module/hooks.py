"""Calling a module, and the hooks that run around its forward and backward passes."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from ..._autograd.graph import record_jointly, tracking
from ..._autograd.inspection import RemovableHandle
from ..._dispatch.client import skipping_none
from ..._dispatch.observers import Work, observed, observers
from ..._ops.names.rename_align import set_names
from ..._tensor import Tensor
from .tree import Tree

if TYPE_CHECKING:
    from ..._autograd.graph import Grads

Hook = Callable[..., object]
Hooks = OrderedDict[int, Hook]

_HOOK_TABLES = ("_forward_pre_hooks", "_forward_hooks", "_backward_pre_hooks", "_backward_hooks")


def _missing_forward(self: Tree, *args: object, **kwargs: object) -> None:
    """The module's computation, which every subclass writes. This one fails.

    It takes and gives whatever the subclass likes, usually a batch of tensors. Run it by calling
    the module, `model(x)`, so that hooks run too.

    >>> class Double(torch.nn.Module):
    ...     def forward(self, x):
    ...         return 2 * x
    >>> Double()(torch.ones(2))
    tensor([2., 2.])
    """
    raise NotImplementedError(
        f'Module [{type(self).__name__}] is missing the required "forward" function'
    )


class Hookable(Tree):
    """The part of `Module` that runs it."""

    # Each subclass has a signature and a result of its own.
    forward: Callable[..., Any] = _missing_forward

    _forward_pre_hooks: Hooks
    _forward_hooks: Hooks
    _backward_pre_hooks: Hooks
    _backward_hooks: Hooks
    _hooks_with_kwargs: frozenset[int] = frozenset()

    def __init__(self) -> None:
        super().__init__()
        vars(self).update({table: OrderedDict() for table in _HOOK_TABLES})

    def __call__(self, *args: object, **kwargs: object) -> Any:
        """Run `forward`, with any hooks."""
        if observers:
            run = partial(self._call_impl, *args, **kwargs)
            return observed(Work.FORWARD, self, run, (*args, *kwargs.values()))
        return self._call_impl(*args, **kwargs)

    def _call_impl(self, *args: object, **kwargs: object) -> object:
        if not (
            self._forward_pre_hooks
            or self._forward_hooks
            or self._backward_pre_hooks
            or self._backward_hooks
        ):
            return self.forward(*args, **kwargs)
        for key, hook in list(self._forward_pre_hooks.items()):
            if key not in self._hooks_with_kwargs:
                if (new := hook(self, args)) is not None:
                    args = new if isinstance(new, tuple) else (new,)
            elif (new := hook(self, args, kwargs)) is not None:
                if not (isinstance(new, tuple) and len(new) == 2):
                    raise RuntimeError(
                        "forward pre-hook must return None or a tuple of (new_args, new_kwargs), "
                        f"but got {new}."
                    )
                args, kwargs = new
        watch = _BackwardWatch(self) if self._backward_hooks or self._backward_pre_hooks else None
        if watch is not None:
            args = watch.inputs(args)
        result = self.forward(*args, **kwargs)
        for key, hook in list(self._forward_hooks.items()):
            given = (args, kwargs) if key in self._hooks_with_kwargs else (args,)
            if (new := hook(self, *given, result)) is not None:
                result = new
        return result if watch is None else watch.outputs(result)

    def _add_hook_(
        self, table: Hooks, hook: Hook, prepend: bool, with_kwargs: bool = False
    ) -> RemovableHandle[Hook]:
        if not callable(hook):
            raise TypeError(f"a hook must be callable, not {type(hook).__name__}")
        handle = RemovableHandle(table, hook)
        if prepend:
            table.move_to_end(handle.id, last=False)
        if with_kwargs:
            self._hooks_with_kwargs |= {handle.id}
        return handle

    def register_forward_pre_hook(
        self, hook: Hook, *, prepend: bool = False, with_kwargs: bool = False
    ) -> RemovableHandle[Hook]:
        """Call `hook(module, args)` before each forward pass. It may return new arguments."""
        return self._add_hook_(self._forward_pre_hooks, hook, prepend, with_kwargs)

    def register_forward_hook(
        self, hook: Hook, *, prepend: bool = False, with_kwargs: bool = False
    ) -> RemovableHandle[Hook]:
        """Call `hook(module, args, output)` after each forward pass. It may return a new output."""
        return self._add_hook_(self._forward_hooks, hook, prepend, with_kwargs)

    def register_full_backward_pre_hook(
        self, hook: Hook, prepend: bool = False
    ) -> RemovableHandle[Hook]:
        """Call `hook(module, grad_output)` when the outputs' gradients are known."""
        return self._add_hook_(self._backward_pre_hooks, hook, prepend)

    def register_full_backward_hook(
        self, hook: Hook, prepend: bool = False
    ) -> RemovableHandle[Hook]:
        """Call `hook(module, grad_input, grad_output)` when the inputs' gradients are known."""
        return self._add_hook_(self._backward_hooks, hook, prepend)


class _BackwardWatch:
    """Catches one call's gradients, by passing its inputs and outputs through identity ops."""

    def __init__(self, module: Hookable) -> None:
        self.module = module
        self.input_count = 0
        self.inputs_are_tracked = False
        self.grad_output: Grads = ()

    def inputs(self, args: tuple[object, ...]) -> tuple[object, ...]:
        self.input_count, self.inputs_are_tracked = len(args), tracking(*args)
        return _tapped(args, self.at_inputs)

    def outputs(self, result: object) -> object:
        if isinstance(result, tuple):
            tapped = _tapped(result, self.at_outputs)
            return getattr(result, "_make", tuple)(tapped)  # a named tuple stays one
        return _tapped((result,), self.at_outputs)[0]

    def at_outputs(self, grads: Grads) -> Grads:
        self.grad_output = self.run(self.module._backward_pre_hooks, grads)
        if not self.inputs_are_tracked:
            self.at_inputs((None,) * self.input_count)
        return self.grad_output

    def at_inputs(self, grads: Grads) -> Grads:
        return self.run(self.module._backward_hooks, grads, self.grad_output)

    def run(self, hooks: Hooks, grads: Grads, *extra: Grads) -> Grads:
        for hook in list(hooks.values()):
            with skipping_none():
                new = cast("Grads | None", hook(self.module, grads, *extra))
            if new is None:
                continue
            if not isinstance(new, (tuple, list)) or len(new) != len(grads):
                raise RuntimeError(
                    f"a backward hook must return None or a tuple of {len(grads)} gradient(s)"
                )
            grads = tuple(new)
        return grads


def _tapped(values: tuple[object, ...], tap: Callable[[Grads], Grads]) -> tuple[object, ...]:
    """`values`, with each tracked tensor replaced by an alias whose gradient goes through `tap`."""
    sources = {i: v for i, v in enumerate(values) if isinstance(v, Tensor) and tracking(v)}
    if not sources:
        return values
    aliases = {i: set_names(s._view(s._layout), s.names) for i, s in sources.items()}
    count, positions = len(values), list(sources)

    def rule(grads: Grads, needed: Sequence[bool]) -> Grads:
        found = dict(zip(positions, grads, strict=True))
        passed = tap(tuple(found.get(i) for i in range(count)))
        return [passed[i] for i in positions]

    record_jointly([*aliases.values()], "BackwardHookFunctionBackward", [*sources.values()], rule)
    return tuple(aliases.get(i, value) for i, value in enumerate(values))
