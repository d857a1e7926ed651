"""Downloading files and weights into the folder where PyTorch keeps them.

`hub.load`, which runs code from a repository, is absent.
"""

from __future__ import annotations

import hashlib
import os
import re
import sys
from collections.abc import Iterator
from http.client import HTTPException
from typing import TYPE_CHECKING, Any
from urllib.error import HTTPError, URLError
from urllib.parse import urlparse
from urllib.request import Request, urlopen

from ._core.naming import export as _export
from ._core.naming import refusing as _refusing
from ._core.tracebacks import entry_point
from ._files.atomic import PathLike, replacing
from .serialization import load as _load

if TYPE_CHECKING:
    from .serialization._loading import MapLocation

__all__ = ["download_url_to_file", "get_dir", "load_state_dict_from_url", "set_dir"]

_CHUNK_BYTES = 128 * 1024
_PATIENCE_SECONDS = 30
_BAR_WIDTH = 20
_HASH_IN_NAME = re.compile(r"-([a-f0-9]+)\.")  # as in resnet18-f37072fd.pth

_chosen_dir: str | None = None


def get_dir() -> str:
    """Where downloads are kept: `$TORCH_HOME/hub`, by default `~/.cache/torch/hub`."""
    if _chosen_dir is not None:
        return _chosen_dir
    cache = os.getenv("XDG_CACHE_HOME", os.path.join("~", ".cache"))
    home = os.getenv("TORCH_HOME", os.path.join(cache, "torch"))
    return os.path.join(os.path.expanduser(home), "hub")


def set_dir(d: PathLike) -> None:
    """Keep downloads in this folder from now on."""
    global _chosen_dir
    _chosen_dir = os.path.expanduser(d)


@entry_point
def download_url_to_file(
    url: str, dst: PathLike, hash_prefix: str | None = None, progress: bool = True
) -> None:
    """Save what is at `url` as the file `dst`, which changes only if all of it arrives.

    The file's SHA-256 must start with `hash_prefix`, if one is given. Progress goes to stderr.
    A download that fails raises an `OSError` that says which file to put where.
    """
    dst, digest = os.path.expanduser(dst), hashlib.sha256()
    with replacing(dst) as file:
        for chunk in _chunks(url, dst, progress):
            file.write(chunk)
            digest.update(chunk)
        if hash_prefix is not None and not digest.hexdigest().startswith(hash_prefix):
            raise RuntimeError(
                f'invalid hash value (expected "{hash_prefix}", got "{digest.hexdigest()}")'
            )


def _chunks(url: str, dst: str, progress: bool) -> Iterator[bytes]:
    """All the bytes at `url`. Only the network's errors are reworded here, and not the disk's."""
    request, arrived, shown = Request(url, headers={"User-Agent": "tensorlite.hub"}), 0, ""
    try:
        if sys.platform == "emscripten" and request.type != "file":
            raise ConnectionError("Python in a browser cannot open a connection")
        with urlopen(request, timeout=_PATIENCE_SECONDS) as response:
            total = int(response.headers.get("Content-Length", 0))
            while chunk := response.read(_CHUNK_BYTES):
                arrived += len(chunk)
                if progress and (line := _progress_line(arrived, total)) != shown:
                    print(f"\r{(shown := line)}", end="", file=sys.stderr, flush=True)
                yield chunk
        if arrived < total:
            raise ConnectionError(f"the connection closed after {arrived} of {total} bytes")
    except (OSError, HTTPException) as error:
        advice = f"Fetch that file some other way, and save it as {os.path.abspath(dst)}"
        raise _failure(error, url, advice) from None
    finally:
        if shown:
            print(file=sys.stderr)


def _failure(error: Exception, url: str, advice: str) -> OSError:
    """Courses catch urllib's classes, so an `HTTPError` stays one and all else is a `URLError`."""
    if isinstance(error, HTTPError):
        error.close()
        error.msg = f"{error.msg}: could not download {url}. {advice}"
        return error
    cause = error.reason if isinstance(error, URLError) else error
    return URLError(f"could not download {url} ({cause}). {advice}")


def _progress_line(arrived: int, total: int) -> str:
    if not total:
        return f"{arrived / 1e6:.0f} MB"
    bar = "#" * (_BAR_WIDTH * arrived // total)
    return f"{100 * arrived // total:3}% |{bar:{_BAR_WIDTH}}| of {total / 1e6:.1f} MB"


@entry_point
def load_state_dict_from_url(
    url: str,
    model_dir: PathLike | None = None,
    map_location: MapLocation = None,
    progress: bool = True,
    check_hash: bool = False,
    file_name: str | None = None,
    weights_only: bool = True,
) -> Any:
    """`load` the file at `url`, which is downloaded only if `model_dir` does not have it yet.

    `model_dir` is by default `checkpoints` in `get_dir()`. With `check_hash`, a file called
    `name-<hex>.pth` must have a SHA-256 that starts with those digits. The file can run no code
    unless `weights_only` is False.
    """
    folder = os.path.join(get_dir(), "checkpoints") if model_dir is None else model_dir
    name = file_name or os.path.basename(urlparse(url).path)
    if not name:
        raise ValueError(f"{url} does not end in the name of a file: pass one as file_name")
    path = os.path.join(folder, name)
    if not os.path.exists(path):
        os.makedirs(folder, exist_ok=True)
        print(f'Downloading: "{url}" to {path}')
        match = _HASH_IN_NAME.search(name) if check_hash else None
        download_url_to_file(url, path, match[1] if match else None, progress)
    try:
        return _load(path, map_location, weights_only=weights_only)
    except RuntimeError as error:
        error.add_note(f"To download it again, delete {path}")
        raise


_export(globals())
__getattr__ = _refusing(__name__)
