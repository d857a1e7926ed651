"""One source file: what it defines, and where its imports stand."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib.util import resolve_name
from pathlib import Path

ImportStatement = ast.Import | ast.ImportFrom
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


@dataclass(eq=False)
class Module:
    """`path` starts with the package's folder."""

    path: Path
    text: str

    @cached_property
    def name(self) -> str:
        return ".".join(self.path.with_suffix("").parts).removesuffix(".__init__")

    @cached_property
    def is_public(self) -> bool:
        return "._" not in self.name

    @cached_property
    def is_package(self) -> bool:
        return self.path.stem == "__init__"

    @cached_property
    def tree(self) -> ast.Module:
        return ast.parse(self.text, self.path)

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.tree))

    @cached_property
    def running_imports(self) -> list[ImportStatement]:
        """The import statements at the top level."""
        return [node for node in self.tree.body if isinstance(node, ImportStatement)]

    @cached_property
    def typing_blocks(self) -> list[ast.If]:
        blocks = [node for node in self.tree.body if isinstance(node, ast.If) and not node.orelse]
        return [node for node in blocks if ast.unparse(node.test) == "TYPE_CHECKING"]

    @cached_property
    def typing_imports(self) -> list[ImportStatement]:
        """The import statements under `if TYPE_CHECKING`."""
        statements = [node for block in self.typing_blocks for node in block.body]
        return [node for node in statements if isinstance(node, ImportStatement)]

    @cached_property
    def top_imports(self) -> list[ImportStatement]:
        return self.running_imports + self.typing_imports

    @cached_property
    def all_imports(self) -> list[ImportStatement]:
        return [node for node in self.nodes if isinstance(node, ImportStatement)]

    @cached_property
    def export_list(self) -> ast.Assign | None:
        """The statement that sets `__all__`."""
        for node in self.tree.body:
            if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__":
                return node
        return None

    @cached_property
    def definitions(self) -> dict[str, list[ast.stmt]]:
        """Each global name that `top_imports` do not bind, with the statements that do."""
        found: dict[str, list[ast.stmt]] = {}
        for statement in self.tree.body:
            for name in self._bound_in(statement):
                found.setdefault(name, []).append(statement)
        for node in self.nodes:
            for name in node.names if isinstance(node, ast.Global) else ():
                found.setdefault(name, [])
        return found

    def _bound_in(self, node: ast.AST) -> Iterator[str]:
        if node in self.top_imports or node is self.export_list:
            return
        if isinstance(node, Definition):
            yield node.name
            return
        match node:
            case ast.Name(name, ast.Store() | ast.Del()) | ast.ExceptHandler(name=str(name)):
                yield name
            case ast.MatchAs(name=str(name)) | ast.MatchStar(str(name)):
                yield name
            case ast.MatchMapping(rest=str(name)):
                yield name
            case ast.alias(name, asname):
                yield asname or name.partition(".")[0]
        local = node.target if isinstance(node, ast.comprehension) else None
        for child in ast.iter_child_nodes(node):
            if child is not local:
                yield from self._bound_in(child)

    @cached_property
    def mentions(self) -> set[str]:
        """Every name that its code reads, in any scope, or imports other than by `*`."""
        names = [node for node in self.nodes if isinstance(node, ast.Name)]
        aliases = [alias for statement in self.top_imports for alias in statement.names]
        read = {name.id for name in names if isinstance(name.ctx, ast.Load)}
        return read | {alias.asname or alias.name for alias in aliases}

    def source_of(self, statement: ast.ImportFrom) -> str:
        """The absolute name of the module after `from`."""
        relative = "." * statement.level + (statement.module or "")
        return resolve_name(relative, ".".join(self.path.parent.parts))
