"""The build hook that pyproject.toml names. An editable install uses the source as it is."""

import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.builders.wheel import WheelBuilderConfig

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))  # hatchling loads this file by its path, as part of no package

from bundling.writing import write_bundle  # noqa: E402


class BundlingHook(BuildHookInterface[WheelBuilderConfig]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        self._staging = TemporaryDirectory()
        write_bundle(ROOT / "tensorlite", Path(self._staging.name))
        build_data["force_include"][str(Path(self._staging.name, "tensorlite"))] = "tensorlite"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if version != "editable":
            self._staging.cleanup()
            _compress_hardest(artifact_path)


def _compress_hardest(wheel: str) -> None:
    """Hatchling has no setting for the level."""
    with zipfile.ZipFile(wheel) as archive:
        members = [(member, archive.read(member)) for member in archive.infolist()]
    with zipfile.ZipFile(wheel, "w") as archive:
        for member, data in members:
            archive.writestr(member, data, zipfile.ZIP_DEFLATED, compresslevel=9)
