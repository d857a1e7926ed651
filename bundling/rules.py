"""What a module may not do, because it would mean something else in a shared file."""

import ast
import sys
from collections.abc import Iterator
from graphlib import TopologicalSorter

from .modules import Module
from .package import Package

_ALWAYS_THERE = {*sys.stdlib_module_names, "numpy"}
_OF_THE_FILE = {"globals", "__doc__", "__package__", "__spec__"}


def check_joinable(package: Package, homes: dict[Module, str]) -> None:
    """Raise ValueError if one of these modules cannot be joined with others in its home."""
    imported = {target.module for target in package.imported_anywhere}
    for module, home in homes.items():
        reasons = [*_objections(package, module, home)]
        if not module.is_package and module.name not in imported:
            reasons.append("nothing imports it, and joining would make it run")
        if reasons:
            raise ValueError(f"{module.path} cannot be joined: {reasons[0]} (see docs/wheel.md)")
    needs = {m.name: [need.name for need in package.needs(m)] for m in package.modules.values()}
    TopologicalSorter(needs).prepare()  # its error names the modules that import each other


def _objections(package: Package, module: Module, home: str) -> Iterator[str]:
    if module.is_package and len(module.tree.body) > bool(ast.get_docstring(module.tree)):
        yield "it has code, and the wheel has no file for a private subpackage"
    for target in package.imported(module, module.running_imports).values():
        if target.module.partition(".")[0] not in {*_ALWAYS_THERE, package.name}:
            yield f"it imports {target.module} at its top, which its whole part would then need"
    for name in sorted(module.mentions & _OF_THE_FILE):
        yield f"it reads {name}"
    for name in module.definitions:
        if name.startswith("__") and name.endswith("__"):
            yield f"it sets {name}"
    if "__file__" in module.mentions and ".".join(module.path.parent.parts) != home:
        yield "it reads __file__, and its part is in another folder"
    functions = [node for node in module.nodes if isinstance(node, ast.FunctionDef | ast.Lambda)]
    if any(isinstance(n, ast.Name) and n.id == "__name__" for f in functions for n in ast.walk(f)):
        yield "it reads __name__ in a function"
