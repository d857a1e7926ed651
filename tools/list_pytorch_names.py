"""Write the list of PyTorch's names that tensorlite's errors consult.

Run `python tools/list_pytorch_names.py` where PyTorch and torchvision are installed.
"""

import contextlib
import importlib
import inspect
import pkgutil
import warnings
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import TypeVar

import torch

LIST_FILE = Path(__file__).parents[1] / "tensorlite/_core/pytorch_names.txt"

# Large packages that no lesson looks into. Their own names are listed, but not their submodules'.
SHALLOW = {
    "torch.ao", "torch.compiler", "torch.contrib", "torch.distributed", "torch.export", "torch.fx",
    "torch.jit", "torch.masked", "torch.monitor", "torch.mtia", "torch.nativert", "torch.onnx",
    "torch.package", "torch.profiler", "torch.quantization", "torch.xpu", "torch.nn.intrinsic",
    "torch.nn.qat", "torch.nn.quantizable", "torch.nn.quantized", "torch.utils.benchmark",
    "torch.utils.data.datapipes", "torch.utils.hipify", "torchvision.models.detection",
    "torchvision.models.quantization", "torchvision.ops",
}  # fmt: skip
CLASSES = (
    "torch.Tensor", "torch.Generator", "torch.nn.Module", "torch.optim.Optimizer",
    "torch.distributions.Distribution", "torch.autograd.graph.Node",
)  # fmt: skip


def submodules(module: ModuleType) -> set[str]:
    return {found.name for found in pkgutil.iter_modules(vars(module).get("__path__", []))}


def is_own(module: ModuleType, path: str, name: str) -> bool:
    """Whether the module offers this name, and has not just imported it for its own use."""
    value = inspect.getattr_static(module, name, None)
    if name in submodules(module):
        return True
    if isinstance(value, ModuleType):
        return value.__name__ == f"{path}.{name}"
    # Type variables, and the classes that TorchScript's compiler leaves in `torch`.
    if isinstance(value, TypeVar) or "pybind11_type" in repr([type(value), type(type(value))]):
        return False
    home = getattr(value, "__module__", None) or ""
    if name in vars(module).get("__all__", ()):
        return True
    if isinstance(value, (torch.dtype, torch.layout, torch.memory_format)):
        return path == "torch"
    if inspect.isbuiltin(value):
        return home.startswith("torch")
    return home == path or home.startswith(f"{path}.")


def line(path: str, names: set[str], own: set[str]) -> str:
    public = {name for name in own if not name.startswith("_")}
    others = {name for name in names - public if not name.startswith("__")}
    return " ".join([path, *sorted(public), "|", *sorted(others)]) + "\n"


def module_lines(path: str) -> Iterator[str]:
    try:
        module = importlib.import_module(path)
    except ImportError:  # it needs a package that is not installed, or is no module
        return
    names = {*dir(module), *submodules(module)}
    own = {name for name in names if is_own(module, path, name)}
    yield line(path, names, own)
    for name in sorted(own) if path not in SHALLOW else ():
        is_module = isinstance(inspect.getattr_static(module, name, module), ModuleType)
        if is_module and not name.startswith("_"):
            yield from module_lines(f"{path}.{name}")


def class_line(path: str) -> str:
    names = set(dir(pkgutil.resolve_name(path)))
    return line(path, names, names)


def main() -> None:
    warnings.simplefilter("ignore")
    for name in ("nms", "qnms"):  # torchvision needs them to import beside a CPU build
        with contextlib.suppress(RuntimeError):
            torch.library.define(f"torchvision::{name}", "(Tensor a, Tensor b, float c) -> Tensor")
    lines = [*module_lines("torch"), *module_lines("torchvision"), *map(class_line, CLASSES)]
    LIST_FILE.write_text("".join(sorted(lines)), "utf-8")


if __name__ == "__main__":
    main()
