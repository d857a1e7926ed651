"""Serving tensorlite's modules, the very same objects, as `torch` and `torchvision`."""

import importlib
import os
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import TYPE_CHECKING, cast

import tensorlite

from .._core.naming import export, no_module
from .._core.pytorch_names import SERVED, our_path
from .._core.tracebacks import entry_point
from .release import serve_version

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

SHIM_FOLDER = os.path.join(os.path.dirname(__file__), "shim")


class _Alias:
    """The finder and loader of the served packages and their submodules."""

    @entry_point
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name.partition(".")[0] not in SERVED:
            return None
        try:
            module = importlib.import_module(our_path(name))
        except ModuleNotFoundError as error:
            if error.name != our_path(name):
                raise
            if sys._getframe(3).f_globals.get("__name__") == "importlib.util":
                return None  # `importlib.util.find_spec` only asks whether the module exists
            raise no_module(name) from None
        return ModuleSpec(name, self, is_package=hasattr(module, "__path__"))  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        """Let Python make a placeholder: it would overwrite the `__spec__` of a real module."""

    def exec_module(self, placeholder: ModuleType) -> None:
        """Serve the submodules that are loaded too.

        To import one later would bind it in its package, over a function of the same name, as
        `torchvision.models.alexnet` is.
        """
        served, own = placeholder.__name__, our_path(placeholder.__name__)
        for name, module in list(sys.modules.items()):
            if name == own or name.startswith(f"{own}."):
                sys.modules[served + name.removeprefix(own)] = module


def install_as_torch() -> None:
    """From now on, `import torch` gives tensorlite and `import torch.nn` gives `tensorlite.nn`.

    `import torchvision` gives `tensorlite.vision`.
    Raises RuntimeError if real PyTorch is already loaded.
    """
    if sys.modules.get("torch") not in (None, tensorlite):
        raise RuntimeError(
            "tensorlite cannot take the name 'torch', because PyTorch is already imported. "
            "Restart Python or the kernel, and load tensorlite before the first `import torch`"
        )
    sys.modules["torch"] = tensorlite
    serve_version()
    if not any(isinstance(finder, _Alias) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Alias())
    if SHIM_FOLDER not in sys.path:
        sys.path.insert(1, SHIM_FOLDER)


def load_ipython_extension(shell: object) -> None:
    """What `%load_ext tensorlite` calls."""
    install_as_torch()
    if hasattr(shell, "register_magic_function"):
        from .explaining import add_magic

        add_magic(cast("InteractiveShell", shell))


# The package offers these two, on first use.
export(
    {
        "__name__": "tensorlite",
        "install_as_torch": install_as_torch,
        "load_ipython_extension": load_ipython_extension,
    }
)
