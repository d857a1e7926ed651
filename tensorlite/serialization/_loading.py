"""`load`."""

from __future__ import annotations

import contextlib
import io
import os
import pickle
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import IO, Any
from zipfile import is_zipfile

from .._core.devices import DeviceLike, move, resolve_device
from .._core.dtypes import DType, uint8
from .._core.storage import Storage
from .._core.tracebacks import entry_point
from .._files import safetensors
from .._files.atomic import PathLike
from .._ops.interop.storages import TypedStorage
from .._tensor import Tensor
from ._archive import Archive, UnreadableError
from ._layers import check_supported
from ._names import as_called_by_files, find_counterpart, refuse_absent_kind
from ._rebuilding import StorageType, typed
from ._restricted import forbidden_globals, read_pickle

MapLocation = DeviceLike | Mapping[str, str] | Callable[[Tensor, str], Tensor | None] | None

# What a pickle that makes no sense runs into. The warning is for a stray backslash in a name.
_NONSENSE = (DeprecationWarning, LookupError, OverflowError, RuntimeError, TypeError, ValueError)


@entry_point
def load(
    f: PathLike | IO[bytes],
    map_location: MapLocation = None,
    pickle_module: ModuleType | None = None,
    *,
    weights_only: bool | None = None,
    mmap: bool | None = None,
    encoding: str = "utf-8",
) -> Any:
    """Read what `save`, or PyTorch's `save`, wrote to a path or a binary file.

    This runs no code from the file: it builds tensors and plain data, and refuses all else.
    `weights_only=False` loads anything, such as a whole module, so it is for trusted files only.
    `map_location` moves the tensors: it is a device, a dict from saved devices to others, or a
    function of a storage's bytes and its saved device. `mmap` has no effect.
    A path that ends in `.safetensors` is read as such a file.

    `f` is the path or file, `pickle_module` must be Python's own, and `encoding` is that of strings
    from Python 2. The tensors are new, in their saved shapes. It fails if the file is missing or
    damaged, or holds a class that is not allowed.

    >>> import io
    >>> file = io.BytesIO()
    >>> torch.save(torch.ones(2), file)
    >>> torch.load(io.BytesIO(file.getvalue()), map_location="cpu")
    tensor([1., 1.])
    """
    if pickle_module not in (None, pickle):
        raise NotImplementedError("load(): tensorlite lacks support for another pickle_module")
    if not (map_location is None or isinstance(map_location, Mapping) or callable(map_location)):
        map_location = resolve_device(map_location)
    if (
        isinstance(f, (str, os.PathLike))
        and os.fspath(f).endswith(".safetensors")
        and not is_zipfile(f)
    ):
        return {key: _placed(tensor, map_location) for key, tensor in safetensors.read(f).items()}
    with _opened(f) as file:
        name = _describe(f)
        try:
            archive = Archive(file)
            pickled, storages = archive.read("data.pkl").tobytes(), _Storages(archive, map_location)
            if weights_only is None or weights_only:
                return _read_untrusted(pickled, storages, name, encoding)
            return _TrustingUnpickler(pickled, storages, encoding).load()
        except (UnreadableError, EOFError) as error:
            raise RuntimeError(f"cannot load {name}: {error}") from None
        except Exception as error:  # a trusted file runs its own code, which may raise anything
            if name not in str(error):
                error.add_note(f"while loading {name}")
            raise


@entry_point
def get_unsafe_globals_in_checkpoint(f: PathLike | IO[bytes]) -> list[str]:
    """The classes and functions that a file names and `load` would refuse. Nothing is run."""
    with _opened(f) as file:
        try:
            return forbidden_globals(Archive(file).read("data.pkl").tobytes())
        except (UnreadableError, ValueError) as error:
            raise ValueError(f"cannot read {_describe(f)}: {error}") from None


def _destination(wanted: MapLocation, stored: Tensor, location: str) -> DeviceLike:
    """Where `map_location` sends a storage that was saved on `location`."""
    if isinstance(wanted, Mapping):
        return wanted.get(location, location)
    if callable(wanted):
        moved = wanted(stored, location)
        return location if moved is None else moved.device
    return location if wanted is None else wanted


def _placed(tensor: Tensor, map_location: MapLocation) -> Tensor:
    return tensor.to(_destination(map_location, tensor, "cpu"))


def _opened(f: PathLike | IO[bytes]) -> contextlib.AbstractContextManager[IO[bytes]]:
    if isinstance(f, (str, os.PathLike)):
        return open(f, "rb")
    if isinstance(f, io.TextIOBase) or not hasattr(f, "read"):
        raise TypeError(f"load() needs a path or a binary file, not {type(f).__name__}")
    if hasattr(f, "seekable") and f.seekable():
        return contextlib.nullcontext(f)
    return io.BytesIO(f.read())


def _describe(f: PathLike | IO[bytes]) -> str:
    name = os.fspath(f) if isinstance(f, (str, os.PathLike)) else getattr(f, "name", None)
    return repr(name) if isinstance(name, str) else f"this {type(f).__name__}"


def _read_untrusted(pickled: bytes, storages: _Storages, name: str, encoding: str) -> object:
    try:
        return read_pickle(pickled, storages.load, encoding)
    except pickle.UnpicklingError as refusal:
        raise pickle.UnpicklingError(
            f"Weights only load failed. Unsupported global in {name}: {refusal}, which is not "
            "among the tensor types and plain data that tensorlite allows. If you trust that class "
            "or function, allow it with torch.serialization.add_safe_globals. If you trust the "
            "file to run any code, pass weights_only=False."
        ) from None
    except _NONSENSE as error:
        raise UnreadableError(f"it is corrupt ({type(error).__name__}: {error})") from None


class _TrustingUnpickler(pickle.Unpickler):
    """Python's own reader, with our classes in the place of PyTorch's."""

    def __init__(self, pickled: bytes, storages: _Storages, encoding: str) -> None:
        super().__init__(io.BytesIO(pickled), encoding=encoding)
        self._storages = storages

    def load(self) -> object:
        result = super().load()
        for loaded in self.memo.copy().values():
            check_supported(loaded)
        return result

    def persistent_load(self, pid: object) -> TypedStorage:
        return self._storages.load(pid)

    def find_class(self, module: str, name: str) -> object:
        if module.partition(".")[0] != "torch":
            return super().find_class(module, name)
        found = find_counterpart(module, name)
        if found is None:
            refuse_absent_kind(f"{module}.{name}")
            raise UnreadableError(f"it needs {module}.{name}, which tensorlite lacks")
        return as_called_by_files(found)


class _Storages:
    """An archive's storages. Each is read once, so tensors that shared one share it again."""

    def __init__(self, archive: Archive, map_location: MapLocation) -> None:
        self._archive, self._map_location = archive, map_location
        self._loaded: dict[str, Storage] = {}

    def load(self, reference: object) -> TypedStorage:
        match reference:
            case ("storage", StorageType(dtype), str(key), str(location), int(numel)):
                if key not in self._loaded:
                    self._loaded[key] = self._read(key, numel, dtype, location)
                return typed(self._loaded[key], dtype)
        raise UnreadableError("it is corrupt: a reference to a storage is malformed")

    def _read(self, key: str, numel: int, dtype: DType, location: str) -> Storage:
        stored = self._archive.read(f"data/{key}", numel * dtype.itemsize)
        if self._archive.is_byteswapped:
            stored.view(dtype._stored).byteswap(inplace=True)
        destination = _destination(self._map_location, Tensor._new(stored, uint8), location)
        try:
            device = resolve_device(destination)
        except RuntimeError as error:
            raise UnreadableError(
                f"its tensors are to go on {destination!r}, so try map_location='cpu' ({error})"
            ) from None
        return Storage(move(stored.view(dtype._stored), device))
