"""Layers, losses and the `Module` class that holds them."""

from .._core.naming import lacks as _lacks
from . import parameter as parameter
from ._module.containers import ModuleDict, ModuleList, ParameterDict, ParameterList, Sequential
from ._module.module import Module
from .parameter import Buffer, Parameter

__all__ = [
    "Buffer", "Module", "ModuleDict", "ModuleList", "Parameter", "ParameterDict", "ParameterList",
    "Sequential",
]  # fmt: skip


def __getattr__(name: str) -> object:
    raise _lacks("module 'tensorlite.nn'", name)
