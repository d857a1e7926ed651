"""Classes that print under PyTorch's name, so that `print(type(x))` diffs clean."""

import importlib
from collections.abc import Callable
from typing import Protocol


class _Printer(Protocol):
    def text(self, text: str, /) -> None: ...


class PrintsAsTorch(type):
    """Metaclass: a class that sets `_torch_name` prints as `<class 'torch.Tensor'>`.

    `__module__` stays truthful, because pickle finds a class through it.
    """

    def __repr__(cls) -> str:
        name = cls.__dict__.get("_torch_name")
        return super().__repr__() if name is None else f"<class '{name}'>"

    def __dir__(cls) -> list[str]:
        """Leaves out the names that are there only to say that tensorlite lacks them."""
        return [name for name in super().__dir__() if hasattr(cls, name)]

    def _repr_pretty_(cls, printer: _Printer, cycle: bool) -> None:
        """What a notebook shows for the class."""
        printer.text(cls.__dict__.get("_torch_name") or f"{cls.__module__}.{cls.__qualname__}")


class NamedAsTorch(metaclass=PrintsAsTorch):
    """Its objects print under the `_torch_name` of their class too."""

    def __repr__(self) -> str:
        name = vars(type(self)).get("_torch_name")
        return super().__repr__() if name is None else f"<{name} object at {id(self):#x}>"


def lacks(owner: str, name: str) -> AttributeError:
    """The error for a name that `owner`, a module or class of ours, does not have."""
    return AttributeError(
        f"{owner} has no attribute {name!r}: if PyTorch has it, tensorlite lacks it "
        "(see docs/differences.md)",
        name=name,
    )


def require_extra(module: str, extra: str, purpose: str) -> None:
    """Import an optional dependency, or say which extra brings it."""
    try:
        importlib.import_module(module)
    except ImportError as error:
        raise ImportError(
            f"{purpose} needs {module}, which comes with tensorlite's '{extra}' extra: "
            f'run pip install ".[{extra}]" in a clone of tensorlite',
            name=module,
        ) from error


def refusing(module: str) -> Callable[[str], object]:
    """A `__getattr__` for a module that mirrors one of PyTorch's."""

    def refuse(name: str) -> object:
        raise lacks(f"module {module!r}", name)

    return refuse
