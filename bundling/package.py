"""All the source files together: following a name from an import to its definition."""

import ast
import builtins
from pathlib import Path
from typing import NamedTuple

from .modules import ImportStatement, Module


class Target(NamedTuple):
    """What a name stands for: an attribute of a module or, without one, the module itself."""

    module: str
    attribute: str = ""


Names = dict[str, Target]


class Package:
    """Every module under a folder, by its dotted name."""

    def __init__(self, folder: Path) -> None:
        self.name = folder.name
        paths = [file.relative_to(folder.parent) for file in folder.rglob("*.py")]
        modules = [
            Module(path, (folder.parent / path).read_text("utf-8"))
            for path in sorted(paths, key=Path.as_posix)
            # Editors leave copies about, such as .ipynb_checkpoints/layout-checkpoint.py.
            if all(word.isidentifier() for word in path.with_suffix("").parts)
        ]
        self.modules = {module.name: module for module in modules}
        self._imports = {module: self.imported(module, module.top_imports) for module in modules}
        self.imported_anywhere = {
            target
            for module in modules
            for target in self.imported(module, module.all_imports).values()
        }
        self.meanings = {module: self._meanings(module) for module in modules}

    def _meanings(self, module: Module) -> Names:
        """What each global name stands for in `module`, the built-ins that it may use included.

        A name that it only passes on by `*` is left out, if `origin` leads every importer past it.
        """
        is_looked_into = module.is_public or Target(module.name) in self.imported_anywhere
        names = {name: Target("builtins", name) for name in module.mentions & {*dir(builtins)}}
        for name, target in self._imports[module].items():
            if is_looked_into or name in module.mentions:
                names[name] = self.origin(target)
        return names | {name: Target(module.name, name) for name in module.definitions}

    def imported(self, module: Module, statements: list[ImportStatement]) -> Names:
        """The names that `module` binds with these statements."""
        names = {}
        for statement in statements:
            for alias in statement.names:
                if isinstance(statement, ast.Import):
                    names[alias.asname or alias.name] = Target(alias.name)
                    continue
                source = module.source_of(statement)
                if alias.name == "*":
                    names.update({name: Target(source, name) for name in self._exports(source)})
                elif f"{source}.{alias.name}" in self.modules:
                    names[alias.asname or alias.name] = Target(f"{source}.{alias.name}")
                else:
                    names[alias.asname or alias.name] = Target(source, alias.name)
        return names

    def _exports(self, source: str) -> list[str]:
        """What `from source import *` gives."""
        module = self.modules[source]
        if module.export_list is not None:
            return list(ast.literal_eval(module.export_list.value))
        names = [*self.imported(module, module.running_imports), *module.definitions]
        return [name for name in names if not name.startswith("_")]

    def origin(self, target: Target) -> Target:
        """Where `target` is defined, if the module that it names only imports it."""
        module = self.modules.get(target.module)
        if module is None or target.attribute in module.definitions:
            return target
        source = self._imports[module].get(target.attribute)
        return target if source is None else self.origin(source)

    def needs(self, module: Module) -> set[Module]:
        """The modules of the package that must run before `module` can."""
        targets = self.imported(module, module.running_imports).values()
        return {self.modules[t.module] for t in targets if t.module in self.modules}
