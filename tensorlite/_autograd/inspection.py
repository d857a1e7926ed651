"""What users see of the graph: the `grad_fn` objects, and the handles of hooks."""

from __future__ import annotations

import weakref
from collections.abc import MutableMapping
from functools import lru_cache
from itertools import count
from typing import TYPE_CHECKING, Generic, Self, TypeVar

from .._core.naming import NamedAsTorch, Printer, lacks, offer_class
from .graph import Leaf, Node, Port
from .saved import saved_names, saved_value

if TYPE_CHECKING:
    from .._tensor import Tensor

AnyHook = TypeVar("AnyHook")


class GradFn:
    """The op that made a tensor. Its class has the name that PyTorch gives it."""

    def __init__(self, node: Node) -> None:
        self._node = node

    def name(self) -> str:
        """The op's name, such as `MulBackward0`."""
        is_leaf = isinstance(self._node, Leaf)
        return "torch::autograd::AccumulateGrad" if is_leaf else self._node.name

    @property
    def next_functions(self) -> tuple[tuple[GradFn | None, int], ...]:
        """For each source, the op that made it and which of that op's results it is."""
        return tuple(
            (grad_fn_for(target), target.position if isinstance(target, Port) else 0)
            for target in self._node.targets
        )

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *saved_names(self._node)]

    def __getattr__(self, name: str) -> object:
        if name.startswith("_saved_") and name in saved_names(self._node):
            return saved_value(self._node, name)
        raise lacks("torch.autograd.graph.Node", name, type(self).__name__)

    def __repr__(self) -> str:
        return f"<{self._node.name} object at {id(self):#x}>"

    def _repr_pretty_(self, printer: Printer, cycle: bool) -> None:
        """A notebook shows PyTorch's without "object", and the length decides where lines break."""
        printer.text(f"<{self._node.name} at {id(self):#x}>")


class AccumulateGrad(GradFn):
    """The end of a path through the graph."""

    _node: Leaf

    @property
    def variable(self) -> Tensor | None:
        """The leaf tensor, if it is still alive."""
        return self._node.tensor()


@lru_cache(maxsize=1024)
def _class_named(name: str) -> type[GradFn]:
    if name == "AccumulateGrad":
        return AccumulateGrad
    return type(name, (GradFn,), {"__module__": "builtins"})  # prints as <class 'MulBackward0'>


# Code that walks a graph tells the nodes apart by identity.
_shown: weakref.WeakValueDictionary[int, GradFn] = weakref.WeakValueDictionary()


def grad_fn_for(node: Node | None) -> GradFn | None:
    """The one public face of `node`."""
    if node is None:
        return None
    if isinstance(node, Port):
        node = node.joint
    return _shown.setdefault(node.birth, _class_named(node.name)(node))


class RemovableHandle(NamedAsTorch, Generic[AnyHook]):
    """Adds a hook to a table of hooks, and takes it out again on `remove()`."""

    _torch_name = "torch.utils.hooks.RemovableHandle"
    _ids = count()

    def __init__(self, hooks: MutableMapping[int, AnyHook], hook: AnyHook) -> None:
        self._hooks = hooks
        self.id = next(self._ids)
        hooks[self.id] = hook

    def remove(self) -> None:
        """Stop calling the hook."""
        self._hooks.pop(self.id, None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.remove()


offer_class(RemovableHandle, "tensorlite.utils.hooks.RemovableHandle")
