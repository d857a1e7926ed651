"""Shipped in the wheel as `_joined.py`: it lets joined modules be found by their own names."""

import sys
from types import ModuleType


def register(name: str, module: ModuleType) -> str:
    """Make `module` stand for `name`, as if it had been imported so, and return the name."""
    parent, _, child = name.rpartition(".")
    if parent not in sys.modules:
        folder = ModuleType(parent)
        folder.__path__ = []
        register(parent, folder)
    sys.modules[name] = module
    setattr(sys.modules[parent], child, module)
    return name
