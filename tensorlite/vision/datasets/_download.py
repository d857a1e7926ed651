"""Fetching a data set's archives, so that a file under its proper name is always a sound one."""

from __future__ import annotations

import hashlib
import os
import tempfile
from collections.abc import Sequence
from typing import NamedTuple
from urllib.error import HTTPError, URLError

from ...hub import download_url_to_file


class Source(NamedTuple):
    """A file to download."""

    name: str
    urls: Sequence[str]
    md5: str | None


def is_intact(path: str, md5: str | None) -> bool:
    """Whether the file exists and has this checksum, if one is given."""
    if md5 is None or not os.path.isfile(path):
        return os.path.isfile(path)
    with open(path, "rb") as file:
        digest = hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False))
    return digest.hexdigest() == md5


def fetch(sources: Sequence[Source], folder: str) -> None:
    """Download those of the files that `folder` lacks, each from the first address that works."""
    os.makedirs(folder, exist_ok=True)
    wanted = [s for s in sources if not is_intact(os.path.join(folder, s.name), s.md5)]
    for done, source in enumerate(wanted):
        path, failures = os.path.join(folder, source.name), []
        for url in source.urls:
            if (failure := _failure_of_download(url, path, source.md5)) is None:
                break
            failures.append(failure)
        else:
            if os.path.exists(path):
                failures.append(f"{path} is there, but is damaged: its checksum is wrong")
            advice = where_to_put(wanted[done:], folder)
            raise RuntimeError("\n".join([f"Error downloading {source.name}:", *failures, advice]))


def _failure_of_download(url: str, path: str, md5: str | None) -> str | None:
    """Download `url` to `path`, or say why not."""
    with tempfile.TemporaryDirectory(prefix=".download-", dir=os.path.dirname(path)) as scratch:
        draft = os.path.join(scratch, os.path.basename(path))
        try:
            download_url_to_file(url, draft)
        except HTTPError as error:
            return f"could not download {url} (HTTP Error {error.code})"
        except URLError as error:
            return str(error.reason).partition(". Fetch")[0]  # that advice is about the draft
        if not is_intact(draft, md5):
            return f"{url} gave a file with the wrong checksum"
        os.replace(draft, path)
    return None


def where_to_put(sources: Sequence[Source], folder: str) -> str:
    """Advice for a machine or a browser that cannot download."""
    advice = (
        f"Without a network, fetch these some other way, put them in {os.path.abspath(folder)}, "
        "and run again with download=True:"
    )
    return "\n  ".join([advice, *(url for source in sources for url in source.urls[:1])])


def damaged(path: str, reason: object) -> RuntimeError:
    return RuntimeError(f"{path} is damaged: {reason}. Delete it, and run again with download=True")
