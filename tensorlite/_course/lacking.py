"""Which PyTorch names a lesson needs and tensorlite lacks.

A run stops at the first one, so the source is searched for the others. Only a run can reveal a
missing method, since source does not say which values are tensors.
"""

import ast
import contextlib
import importlib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import ModuleType

import tensorlite

_ROOTS = ("torch", "tensorlite")
_MESSAGES = [
    re.compile(pattern)
    for pattern in (
        r"module '(?P<owner>tensorlite[\w.]*)' has no attribute '(?P<name>\w+)'",
        r"cannot import name '(?P<name>\w+)' from '(?P<owner>tensorlite[\w.]*)'",
        r"No module named '(?P<owner>torch|tensorlite)\.(?P<name>[\w.]+)'",
        r"\b(?P<owner>Tensor|Parameter)'?(?: object)? has no attribute '(?P<name>\w+)'",
    )
]


def in_messages(text: str) -> set[str]:
    """The names that the error messages in `text` complain of."""
    names = set()
    for pattern in _MESSAGES:
        for match in pattern.finditer(text):
            owner = "torch.Tensor" if match["owner"][0].isupper() else match["owner"]
            names.add(".".join(["torch", *owner.split(".")[1:], match["name"]]))
    return names


def _missing_part(dotted: str) -> str | None:
    """`torch.fft.rfft` gives `torch.fft`, and a name that tensorlite has gives None."""
    owner: object = tensorlite
    parts = dotted.split(".")[1:]
    for count, part in enumerate(parts, 1):
        if not isinstance(owner, ModuleType) and owner is not tensorlite.Tensor:
            break
        if isinstance(owner, ModuleType) and not hasattr(owner, part):
            with contextlib.suppress(ImportError):
                importlib.import_module(f"{owner.__name__}.{part}")
        if not hasattr(owner, part):
            return ".".join(["torch", *parts[:count]])
        owner = getattr(owner, part)
    return None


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


def in_sources(sources: Iterable[str | bytes], folder: Path) -> set[str]:
    """The missing names in code that shares one scope, and in what it imports from `folder`."""
    pending, seen, missing = _names_used(sources), set[Path](), set[str]()
    while pending:
        dotted = pending.pop()
        parts = dotted.split(".")
        if parts[0] in _ROOTS:
            missing.update(filter(None, [_missing_part(dotted)]))
        elif parts[0]:
            modules = [folder.joinpath(*parts[: count + 1]) for count in range(len(parts))]
            files = {f for m in modules for f in (m.with_suffix(".py"), m / "__init__.py")} - seen
            seen |= files
            for file in filter(Path.is_file, files):
                pending |= _names_used([file.read_bytes()])
    return missing


def in_script(script: Path) -> set[str]:
    """The missing names in a script, and in what it imports from its folder."""
    return in_sources([script.read_bytes()], script.parent)
