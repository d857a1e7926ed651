"""The version that tensorlite gives while it is served as `torch`."""

from __future__ import annotations

import importlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import tensorlite
import tensorlite.version

from .._core.pytorch_names import SERVED
from ..torch_version import __version__ as served_version

if TYPE_CHECKING:
    from importlib.metadata import Distribution, DistributionFinder


class _Metadata:
    """Answers `importlib.metadata.version` for the served packages, ahead of any real ones."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        """It finds no modules."""

    def find_distributions(self, context: DistributionFinder.Context) -> Iterator[Distribution]:
        from importlib.metadata import Distribution  # slow to import, and few lessons ask

        name = (context.name or "").lower()

        class Served(Distribution):
            def read_text(self, filename: str) -> str | None:
                version = importlib.import_module(SERVED[name]).__version__
                fields = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
                return fields if filename == "METADATA" else None

            def locate_file(self, path: str | os.PathLike[str]) -> Path:
                return Path(tensorlite.__file__).parents[1] / path

        # Only when asked by name: a list of all that is installed must not hold a PyTorch.
        if name in SERVED:
            yield Served()


def serve_version() -> None:
    """Give the PyTorch release that we follow, which is what a course's first cell asks about."""
    vars(tensorlite)["__version__"] = vars(tensorlite.version)["__version__"] = served_version
    if not any(isinstance(finder, _Metadata) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Metadata())
