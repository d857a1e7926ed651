"""The text of each file in the wheel. Of the code, only import statements are rewritten."""

import ast
from pathlib import Path

from .compact import compact
from .editing import Edits, docstrings, edited, import_lines
from .modules import ImportStatement, Module
from .package import Names, Package, Target
from .planning import Part, home_of, plan
from .surface import public_definitions

# Functions and classes take their `__module__` from `__name__`, and pickle looks that up. So each
# module keeps its name, and what a clone has pickled opens under the wheel, and the other way.
_PART = """\
# Joined by the build. To read these modules with their comments, see the project's source.
from __future__ import annotations
from sys import modules as _loaded_modules
from {package}._joined import register as _register_module
{imports}
_this_part = _loaded_modules[__name__]
{sections}
__name__ = "{name}"
"""
_SECTION = """
__name__ = _register_module("{name}", _this_part)
{body}"""


def write_bundle(package: Path, folder: Path) -> None:
    """Write the Python files to ship for `package` into a package of that name in `folder`."""
    for path, text in _Writer(Package(package)).files().items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, "utf-8", newline="\n")


class _Writer:
    def __init__(self, package: Package) -> None:
        self.package = package
        self.parts = plan(package)
        self.part_of = {module.name: part for part in self.parts for module in part.modules}
        self.public = public_definitions(package)

    def files(self) -> dict[Path, str]:
        alone = [m for m in self.package.modules.values() if home_of(m) is None]
        registry = Path(__file__).with_name("joined.py").read_text("utf-8")
        return {
            Path(self.package.name, "_joined.py"): registry,
            **{module.path: self._own_file(module) for module in alone},
            **{part.path: self._part_file(part) for part in self.parts},
        }

    def _own_file(self, module: Module) -> str:
        # A package runs all its parts, so that importing any of their modules by name finds it.
        parts = [part.path.stem for part in self.parts if part.home == module.name]
        ending = f"from . import {', '.join(parts)}\n" if parts else ""
        return compact(edited(module, self._edits(module))) + ending

    def _part_file(self, part: Part) -> str:
        running: Names = {}
        typing: Names = {}
        sections = []
        for module in part.modules:
            needed = self._needed(module, module.running_imports, part)
            # What an earlier section defines is there to be renamed only once that has run.
            renamed = {n: t for n, t in needed.items() if t.module == part.name and t.attribute}
            running |= {name: target for name, target in needed.items() if name not in renamed}
            typing |= self._needed(module, module.typing_imports, part)
            body = "\n".join([*import_lines(renamed), self._without_header(module)])
            sections.append(_SECTION.format(name=module.name, body=compact(body)))
        imports = import_lines(running)
        if for_types := import_lines({n: t for n, t in typing.items() if n not in running}):
            imports += ["if TYPE_CHECKING:", *(f"    {line}" for line in for_types)]
        return _PART.format(
            package=self.package.name,
            imports="\n".join(imports),
            sections="".join(sections),
            name=part.name,
        )

    def _needed(self, module: Module, statements: list[ImportStatement], part: Part) -> Names:
        """What `module` still has to import, now that it stands in `part`."""
        return {
            name: target
            for name, target in self._moved(module, statements).items()
            if name in self.package.meanings[module]
            and target != (part.name, name)
            and target.module != "__future__"
        }

    def _without_header(self, module: Module) -> str:
        header: list[ast.stmt] = [*module.top_imports, *filter(None, [module.export_list])]
        header += [block for block in module.typing_blocks if {*block.body} <= {*header}]
        return edited(module, self._edits(module) | {statement: [] for statement in header})

    def _edits(self, module: Module) -> Edits:
        """Drop the docstrings of internals, and point imports at the parts."""
        edits: Edits = {text: [] for owner, text in docstrings(module) if owner not in self.public}
        for statement in module.all_imports:
            moved = self._moved(module, [statement])
            is_relative = isinstance(statement, ast.ImportFrom) and statement.level > 0
            is_uprooted = is_relative and module.name in self.part_of
            if is_uprooted or moved != self.package.imported(module, [statement]):
                exported = any(alias.name in ("*", alias.asname) for alias in statement.names)
                edits[statement] = import_lines(moved, exported=exported)
        return edits

    def _moved(self, module: Module, statements: list[ImportStatement]) -> Names:
        """The names that these statements bind, each with its place in the wheel."""
        names = self.package.imported(module, statements)
        for name, target in names.items():
            if target.module in self.part_of:
                source, attribute = self.package.origin(target)
                part = self.part_of.get(source)
                names[name] = Target(part.name if part else source, attribute)
        return names
