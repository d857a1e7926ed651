"""What scripts ask of TorchScript. tensorlite compiles nothing: every function runs as it is.

So there is no `jit.save` or `jit.load`. Save a state dict instead.
"""

from __future__ import annotations

from typing import Final as Final
from typing import TypeVar

from ._core.naming import refusing as _refusing
from .nn import Module as _Module

__all__ = [
    "Final", "ScriptModule", "annotate", "export", "freeze", "ignore", "is_scripting", "is_tracing",
    "optimize_for_inference", "script", "script_if_tracing", "trace", "unused",
]  # fmt: skip

_Given = TypeVar("_Given")


class ScriptModule(_Module):
    """PyTorch's class of compiled modules. `script` and `trace` never make one."""


def script(obj: _Given, *options: object, **named_options: object) -> _Given:
    """Return the module, function or class as it is."""
    return obj


def trace(func: _Given, *example_inputs: object, **options: object) -> _Given:
    """Return the module or function as it is, without calling it. Its branches stay branches."""
    return func


freeze = optimize_for_inference = export = unused = script_if_tracing = script


def ignore(drop: object = False, **options: object) -> object:
    """A decorator, with or without options, that changes nothing."""
    return drop if callable(drop) else script


def annotate(the_type: object, the_value: _Given) -> _Given:
    """Return the value."""
    return the_value


def is_scripting() -> bool:
    """Never."""
    return False


def is_tracing() -> bool:
    """Never."""
    return False


__getattr__ = _refusing(__name__)
