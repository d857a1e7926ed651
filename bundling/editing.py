"""Changing source text in place. `ast.unparse` could write syntax that an older Python lacks."""

import ast
from collections.abc import Iterator

from .modules import Definition, Module
from .package import Names

# For a statement, the lines that stand in its place.
Edits = dict[ast.stmt, list[str]]


def edited(module: Module, edits: Edits) -> str:
    """The module's text with these edits. Each statement must have its lines to itself."""
    lines = [f"{line}\n" for line in module.text.split("\n")]
    for statement, replacement in edits.items():
        first, end = statement.lineno - 1, statement.end_lineno or statement.lineno
        lines[first:end] = [""] * (end - first)
        lines[first] = "".join(f"{' ' * statement.col_offset}{line}\n" for line in replacement)
    return "".join(lines)


def docstrings(module: Module) -> Iterator[tuple[ast.AST, ast.stmt]]:
    """Each docstring that could go without leaving an empty block, after its owner."""
    for node in module.nodes:
        if not (isinstance(node, ast.Module | Definition) and ast.get_docstring(node)):
            continue
        if node is module.tree or len(node.body) > 1:
            yield node, node.body[0]


def import_lines(names: Names, *, exported: bool = False) -> list[str]:
    """Statements that bind `names`. To a type checker, `import x as x` exports `x`."""
    lines, clauses = [], dict[str, list[str]]()
    for name, (module, attribute) in names.items():
        if not attribute:  # `import a.b as c` is `from a import b as c`
            module, _, attribute = ("", "", name) if name == module else module.rpartition(".")
        clause = name if name == attribute and not exported else f"{attribute} as {name}"
        if module:
            clauses.setdefault(module, []).append(clause)
        else:
            lines.append(f"import {clause}")
    lines += [f"from {module} import {', '.join(sorted(its))}" for module, its in clauses.items()]
    return sorted(lines)
