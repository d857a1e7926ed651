"""Giving layers, optimisers and loaders the dotted names that they have in PyTorch.

PyTorch has a module for nearly each of them, and lessons print and import those names.
"""

import sys
from abc import ABCMeta
from collections.abc import Callable
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from types import FunctionType, ModuleType

from .base import TensorBase
from .naming import NamedAsTorch, PrintsAsTorch, offer_class, refusing
from .tracebacks import mark_entry_points


def publish(torch_module: str, **members: object) -> None:
    """Make `members` importable from our counterpart of a module such as `torch.optim.adam`."""
    vars(_module("tensorlite" + torch_module.removeprefix("torch"))).update(members)


def loading(package: str, *submodules: str) -> Callable[[str], object]:
    """A `__getattr__` for a package that imports these submodules on first use."""
    refuse = refusing(package)
    return lambda name: import_module(f"{package}.{name}") if name in submodules else refuse(name)


def _module(name: str) -> ModuleType:
    """The module of this name. One that has no file is made, and put in its parent."""
    if name not in sys.modules:
        parent, _, child = name.rpartition(".")
        module = sys.modules[name] = module_from_spec(ModuleSpec(name, None, is_package=True))
        vars(module)["__getattr__"] = refusing(name)
        setattr(_module(parent), child, module)
    return sys.modules[name]


class _MirroredClass(PrintsAsTorch, ABCMeta):
    """Lets a subclass derive from `ABC` too, and enforces abstract methods only if it does."""

    def __init__(cls, *parts: object, **options: object) -> None:
        if all(type(base) in (type, PrintsAsTorch, _MirroredClass) for base in cls.__mro__):
            cls.__abstractmethods__ = frozenset()


class Mirrored(NamedAsTorch, metaclass=_MirroredClass):
    """A subclass that gives its `torch_module` prints, imports and is saved under that name.

    `Module`, `Dataset` and the other bases for users do without, so that they have no metaclass.
    """

    _torch_package = "torch"
    _torch_name: str

    def __init_subclass__(cls, *, torch_module: str | None = None, **options: object) -> None:
        super().__init_subclass__(**options)
        if torch_module is not None:
            home = f"{cls._torch_package}.{torch_module}"
            cls._torch_name = f"{home}.{cls.__name__}"
            mark_entry_points(cls)
            publish(home, **{cls.__name__: cls})
            offer_class(cls, "tensorlite" + cls._torch_name.removeprefix("torch"))


def type_name(value: object) -> str:
    """What PyTorch's messages call a class or a function, or the type of anything else."""
    if isinstance(value, TensorBase):
        return f"torch.{value._dtype._label}Tensor"
    named = value if isinstance(value, (type, FunctionType)) else type(value)
    module = named.__module__
    if isinstance(named, FunctionType) and module.partition(".")[0] == "tensorlite":
        module = "torch" + module.removeprefix("tensorlite")
    name: str = vars(named).get("_torch_name", f"{module}.{named.__qualname__}")
    return name.removeprefix("builtins.")
