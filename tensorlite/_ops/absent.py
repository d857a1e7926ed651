"""PyTorch's Tensor attributes that tensorlite lacks, so that using one says so.

A `__getattr__` on Tensor would need no list, but it slows down reading every other attribute.
"""

from inspect import getattr_static
from typing import NoReturn

from .._core.naming import lacks
from .._core.pytorch_names import public_names
from .._core.tracebacks import entry_point


class _Absent:
    def __init__(self, name: str) -> None:
        self.name = name

    @entry_point
    def __get__(self, instance: object, owner: type) -> NoReturn:
        raise lacks("torch.Tensor", self.name, "Tensor")


def _is_absent(tensor: object, name: str) -> bool:
    return isinstance(getattr_static(tensor, name, None), _Absent)


class AbsentAttributes:
    """Tensor's last base. It has all of PyTorch's names, and those that we define hide them."""

    __slots__ = ()

    def __dir__(self) -> list[str]:
        return [name for name in super().__dir__() if not _is_absent(self, name)]


for _name in public_names("torch.Tensor"):
    setattr(AbsentAttributes, _name, _Absent(_name))
