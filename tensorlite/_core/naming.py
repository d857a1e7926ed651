"""The names that our classes and functions print, pickle and are looked for under."""

import builtins
import copyreg
import importlib
import sys
from collections.abc import Callable, Mapping
from types import FunctionType
from typing import Any, Protocol

from .pytorch_names import is_member, pytorch_path
from .tracebacks import entry_point, is_entry_point, mark_entry_points, users_line

GAP = 'PyTorch has it, but tensorlite lacks it. See help("tensorlite.absent")'
_CLASS_NAME = vars(type)["__name__"]

_public_paths: dict[type, str] = {}  # of the classes that keep their own `__module__`
_exported_bases: set[type] = set()


class Printer(Protocol):
    """What IPython hands to `_repr_pretty_`."""

    def text(self, text: str, /) -> None: ...


class PrintsAsTorch(type):
    """Metaclass: a class that sets `_torch_name` prints as `<class 'torch.Tensor'>`.

    `__module__` stays the defining file's, because `inspect` finds a class's source through it.
    """

    def __init_subclass__(cls) -> None:
        copyreg.pickle(cls, reduce_class)

    def __repr__(cls) -> str:
        name = cls.__dict__.get("_torch_name")
        return super().__repr__() if name is None else f"<class '{name}'>"

    def __dir__(cls) -> list[str]:
        """Leaves out the names that are there only to say that tensorlite lacks them."""
        return [name for name in super().__dir__() if hasattr(cls, name)]

    def _repr_pretty_(cls, printer: Printer, cycle: bool) -> None:
        """What a notebook shows for the class."""
        printer.text(cls.__dict__.get("_torch_name") or f"{cls.__module__}.{cls.__qualname__}")


class NamedAsTorch(metaclass=PrintsAsTorch):
    """Its objects print under the `_torch_name` of their class too."""

    def __repr__(self) -> str:
        name = vars(type(self)).get("_torch_name")
        return super().__repr__() if name is None else f"<{name} object at {id(self):#x}>"


def lacks(owner: str, name: str, called: str | None = None) -> Exception:
    """The error for a name that a module or class, given by its path, does not have.

    `called` is how the message speaks of an object of that class.
    """
    path = pytorch_path(owner)
    subject = f"module {path!r}" if called is None else f"{called!r} object"
    message = f"{subject} has no attribute {name!r}"
    if not is_member(path, name):
        error = AttributeError(message)
        if hasattr(builtins, "get_ipython") and f".{name}" in users_line():
            _suggest(error, name, sys.modules.get(owner))
        return error
    if users_line().startswith("from "):  # Python would put a text of its own for ours
        return ImportError(f"cannot import name {name!r} from {path!r}: {GAP}", name=path)
    # Python suggests a similar name only where `name` is left for it to fill in.
    return AttributeError(f"{message}: {GAP}", name=name)


def _suggest(error: AttributeError, name: str, module: object) -> None:
    """Python's "Did you mean", which IPython leaves out."""
    from difflib import get_close_matches

    known = {other.lower(): other for other in dir(module) if not other.startswith("_")}
    for match in get_close_matches(name.lower(), known, n=1, cutoff=0.8):
        error.add_note(f"  Did you mean: {known[match]!r}?")


def no_module(path: str) -> ModuleNotFoundError:
    """The error for importing a module, named as in PyTorch, that we do not have."""
    reason = f": {GAP}" if is_member(*path.rsplit(".", 1)) else ""
    return ModuleNotFoundError(f"No module named {path!r}{reason}", name=path)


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

    @entry_point
    def refuse(name: str) -> object:
        raise lacks(module, name)

    return refuse


def export(namespace: Mapping[str, object]) -> None:
    """Let a public module's functions and classes say that they live there.

    A pickle names them by that path, so the private files that define them are free to move.
    The classes' public methods become entry points.
    """
    module = str(namespace["__name__"])
    for name, value in namespace.items():
        if not name.startswith("_") and isinstance(value, (type, FunctionType)):
            its_name = _preferred_name(value, name, namespace)
            if isinstance(value, type):
                _export_methods(value, module, its_name)
                mark_entry_points(value)
            if isinstance(value, PrintsAsTorch):
                offer_class(value, f"{module}.{name}")
            else:
                _rename(value, module, its_name)


def _preferred_name(value: type | FunctionType, name: str, namespace: Mapping[str, object]) -> str:
    """Of several names for one thing, its own comes first."""
    return value.__name__ if namespace.get(value.__name__) is value else name


def _export_methods(cls: type, module: str, class_name: str) -> None:
    for base in cls.__mro__ if is_private(cls) else ():
        if is_private(base) and base not in _exported_bases:  # most layers share their bases
            _exported_bases.add(base)
            members = vars(base)
            for name, member in members.items():
                is_wrapper = isinstance(member, FunctionType) and hasattr(member, "__wrapped__")
                if is_wrapper and not is_entry_point(member):
                    its_name = _preferred_name(member, name, members)
                    _rename(member, module, f"{class_name}.{its_name}")


def is_private(value: type | FunctionType) -> bool:
    """Whether the module that `value` says it lives in is a private one of ours."""
    return value.__module__.startswith("tensorlite.") and "._" in value.__module__


def _rename(value: type | FunctionType, module: str, qualname: str) -> None:
    if is_private(value):
        value.__module__, value.__qualname__ = module, qualname
        value.__name__ = qualname.rpartition(".")[2]


def by_public_name(path: str) -> tuple[Callable[[str], Any], tuple[str]]:
    """A `__reduce__` for the one object at a dotted path, such as `tensorlite.strided`."""
    from pkgutil import resolve_name  # slow to import, and only pickling needs it

    return resolve_name, (":".join(path.rsplit(".", 1)),)


def reduce_class(cls: type) -> tuple[Callable[[str], Any], tuple[str]] | str:
    """Pickle one of our classes by its public path."""
    return by_public_name(_public_paths[cls]) if cls in _public_paths else cls.__qualname__


def offer_class(cls: type, path: str) -> None:
    """Note a public path at which a class can be imported. Pickles use the first."""
    _public_paths.setdefault(cls, path)


copyreg.pickle(PrintsAsTorch, reduce_class)


class BuiltIntoTorch(PrintsAsTorch):
    """Metaclass: Python's own errors use the `_torch_name`, as they do for PyTorch's C classes.

    So it is "'torch.Size' object is not callable", though `__name__` is "Size".
    """

    def __init__(cls, *parts: object, **options: object) -> None:
        _CLASS_NAME.__set__(cls, vars(cls).get("_torch_name", cls.__name__))

    @property
    def __name__(cls) -> str:  # type: ignore[override]  # read-only, as a C class's is
        return str(_CLASS_NAME.__get__(cls)).rpartition(".")[2]


def imported_from_below(namespace: Mapping[str, object]) -> list[str]:
    """A family's `__all__`: the functions and classes that it has imported from its own files."""
    files = f"{namespace['__name__']}."
    return [n for n, v in namespace.items() if getattr(v, "__module__", "").startswith(files)]
