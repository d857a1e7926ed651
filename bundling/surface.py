"""Telling the docstrings of the public API from those of internals."""

import ast
from collections.abc import Iterator

from .modules import Definition, Module
from .package import Package, Target


def public_definitions(package: Package) -> set[ast.AST]:
    """The modules, classes and functions that a public name leads to."""
    modules = [module for module in package.modules.values() if module.is_public]
    found: set[ast.AST] = {module.tree for module in modules}
    pending = [
        target
        for module in modules
        for name, target in package.meanings[module].items()
        if not _is_private(name)
    ]
    seen: set[Target] = set()
    while pending:
        target = pending.pop()
        module = package.modules.get(target.module)
        if module is None or target in seen:
            continue
        seen.add(target)
        for statement in module.definitions.get(target.attribute, []):
            for node in _exposed_by(statement):
                found.add(node)
                if further := _target_of(node, module, package):
                    pending.append(further)
    return found


def _is_private(name: str) -> bool:
    return name.startswith("_") and not name.endswith("__")


def _exposed_by(node: ast.AST) -> Iterator[ast.AST]:
    """`node` and its parts. Of a function, a user gets the result but does not see the body."""
    yield node
    if isinstance(node, ast.FunctionDef):
        parts: list[ast.AST] = [node.returns] if node.returns else []
    else:
        parts = [*ast.iter_child_nodes(node)]
    for part in parts:
        if not (isinstance(part, Definition) and _is_private(part.name)):
            yield from _exposed_by(part)


def _target_of(node: ast.AST, module: Module, package: Package) -> Target | None:
    """What `name` or `module.name` stands for."""
    if isinstance(node, ast.Name):
        return package.meanings[module].get(node.id)
    if isinstance(node, ast.Attribute):
        owner = _target_of(node.value, module, package)
        if owner is not None and not owner.attribute:
            return package.origin(Target(owner.module, node.attr))
    return None
