"""What a dialect tensor holds. Ops use this for `isinstance`, as they cannot import `Tensor`."""

from __future__ import annotations

from itertools import count
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .._tensor import Tensor as Core
    from ._graph import Step

_ids = count(1)


class Wrapper:
    """A core tensor, which never has a history of its own, and the dialect's history of it."""

    __slots__ = ("__weakref__", "_core", "_id", "_step")

    _core: Core
    _step: Step | None  # None unless this is a variable, or was computed from one
    _id: int | None

    def id(self) -> int:
        """A number that this tensor shares with its clones and with no other tensor."""
        if self._id is None:
            self._id = next(_ids)
        return self._id
