"""What a lesson needs and cannot have: PyTorch's names that we lack, and packages built on it.

A run stops at the first one, so the source is searched for the others. Only a run can reveal a
missing method, since source does not say which values are tensors.
"""

import ast
import contextlib
import importlib
import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata
from pathlib import Path
from types import ModuleType

import tensorlite

from .._core.pytorch_names import SERVED, our_path, pytorch_has

_ROOT = r"(?:tensorlite|torchvision|torch)"
_MESSAGES = [
    re.compile(pattern)
    for pattern in (
        rf"module '(?P<owner>{_ROOT}(?:\.\w+)*)' has no attribute '(?P<name>\w+)'",
        rf"cannot import name '(?P<name>\w+)' from '(?P<owner>{_ROOT}(?:\.\w+)*)'",
        rf"No module named '(?P<owner>{_ROOT})\.(?P<name>[\w.]+)'",
        r"\b(?P<owner>Tensor|Parameter)'?(?: object)? has no attribute '(?P<name>\w+)'",
    )
]
# These are seldom installed beside tensorlite, so their metadata cannot be asked.
_BUILT_ON_PYTORCH = re.compile(
    r"(?:py)?torch\w+|\w+_(?:py)?torch|accelerate|botorch|captum|diffusers|fastai|functorch"
    r"|gpytorch|ignite|kornia|lightning|monai|peft|pyro|sentence_transformers|skorch"
    r"|stable_baselines3|timm|transformer_lens|transformers|trl|ultralytics"
)


def _as_in_pytorch(dotted: str) -> str:
    """`tensorlite.nn` gives `torch.nn`. Other names stay."""
    dotted = re.sub(r"^tensorlite\.vision\b", "torchvision", dotted)
    return re.sub(r"^tensorlite\b", "torch", dotted)


def in_messages(text: str) -> set[str]:
    """The names that the error messages in `text` complain of."""
    names = set()
    for pattern in _MESSAGES:
        for match in pattern.finditer(text):
            owner = "torch.Tensor" if match["owner"][0].isupper() else match["owner"]
            names.add(_as_in_pytorch(f"{owner}.{match['name']}"))
    return names


def _missing_part(dotted: str) -> str | None:
    """`torch.fft.rfft` gives `torch.fft`, and a name that tensorlite has gives None."""
    root, *parts = dotted.split(".")
    owner: object = importlib.import_module(our_path(root))
    for count, part in enumerate(parts, 1):
        if not isinstance(owner, ModuleType) and owner is not tensorlite.Tensor:
            break
        if isinstance(owner, ModuleType) and not hasattr(owner, part):
            with contextlib.suppress(ImportError):
                importlib.import_module(f"{owner.__name__}.{part}")
        if not hasattr(owner, part):
            return ".".join([root, *parts[:count]])
        owner = getattr(owner, part)
    return None


@cache
def _distributions_by_module() -> dict[str, list[str]]:
    return dict(metadata.packages_distributions())


def _needs_pytorch(package: str) -> bool:
    requirements = (
        requirement
        for distribution in _distributions_by_module().get(package, [])
        for requirement in metadata.requires(distribution) or []
    )
    return bool(_BUILT_ON_PYTORCH.fullmatch(package)) or any(
        re.match(r"torch(?![\w.-])", each) and "extra" not in each for each in requirements
    )


def _imports(nodes: list[ast.AST]) -> Iterator[tuple[str, str, str]]:
    """For each import: what it loads, the name that it binds, and what that name stands for."""
    for node in nodes:
        if isinstance(node, ast.Import):
            for alias in node.names:
                root = alias.name.partition(".")[0]
                yield alias.name, alias.asname or root, alias.name if alias.asname else root
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            for alias in node.names:
                dotted = f"{node.module}.{alias.name}".removesuffix(".*")
                yield dotted, alias.asname or alias.name, dotted


def _spelled_out(node: ast.AST, bindings: dict[str, str]) -> str:
    """`F.relu` gives `torch.nn.functional.relu`. Anything else starts with no known root."""
    if isinstance(node, ast.Attribute):
        return f"{_spelled_out(node.value, bindings)}.{node.attr}"
    return bindings.get(node.id, "") if isinstance(node, ast.Name) else ""


def _names_used(sources: Iterable[str | bytes]) -> set[str]:
    nodes: list[ast.AST] = []
    for source in sources:
        with contextlib.suppress(SyntaxError, ValueError, RecursionError):  # the run reports these
            nodes += ast.walk(ast.parse(source))
    imports = list(_imports(nodes))
    # After `def step(optim, data)`, the source cannot tell `data.shape` from a module's name.
    reused = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    reused |= {n.arg for n in nodes if isinstance(n, ast.arg)}
    bindings = {name: meaning for _, name, meaning in imports if name not in reused}
    reads = [n for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Load)]
    return {loaded for loaded, _, _ in imports} | {_spelled_out(n, bindings) for n in reads}


def _follow_imports(sources: Iterable[str | bytes], folder: Path) -> tuple[set[str], set[Path]]:
    pending, seen, used = _names_used(sources), set[Path](), set[str]()
    while pending:
        dotted = _as_in_pytorch(pending.pop())
        parts = dotted.split(".")
        if not parts[0]:
            continue
        is_local = (folder / parts[0]).is_dir() or (folder / f"{parts[0]}.py").is_file()
        if parts[0] in SERVED or not is_local:
            used.add(dotted)
            continue
        modules = [folder.joinpath(*parts[: count + 1]) for count in range(len(parts))]
        files = {f for m in modules for f in (m.with_suffix(".py"), m / "__init__.py")} - seen
        seen |= files
        for file in filter(Path.is_file, files):
            pending |= _names_used([file.read_bytes()])
    return used, seen


def used_by(sources: Iterable[str | bytes], folder: Path) -> set[str]:
    """The dotted names that code takes from packages, itself or through modules in `folder`."""
    return _follow_imports(sources, folder)[0]


def helpers_of(sources: Iterable[str | bytes], folder: Path) -> set[Path]:
    """The modules in `folder` that code imports, itself or through one another."""
    return set(filter(Path.is_file, _follow_imports(sources, folder)[1]))


def unmet(used: set[str]) -> set[str]:
    """Of these dotted names, the parts that we lack, and the packages that need PyTorch."""
    served = {dotted for dotted in used if dotted.partition(".")[0] in SERVED}
    packages = {dotted.partition(".")[0] for dotted in used - served}
    return {*filter(None, map(_missing_part, served)), *filter(_needs_pytorch, packages)}


def in_lesson(sources: Iterable[str | bytes], folder: Path, errors: str) -> set[str]:
    """What a lesson in `folder` needs and cannot have, by its source and its error messages."""
    return in_messages(errors) | unmet(used_by(sources, folder))


def heading_of(name: str) -> str:
    """The list in which a report puts one of these names."""
    if "." not in name:
        return "Packages that the course uses and that need PyTorch itself"
    if pytorch_has(name):
        return "Names that the course uses and tensorlite lacks"
    return "Names that PyTorch 2.13 lacks too, so probably typing mistakes"
