"""Choosing which modules share a file.

Modules that share a file share its globals. So they may do so only if every name that they have in
common means the same in each. No name is ever changed to make room.
"""

from dataclasses import dataclass, field
from functools import cache
from itertools import takewhile
from pathlib import Path

from .modules import Module
from .package import Names, Package
from .rules import check_joinable

# Its files run as scripts, or must load alone: one is quick to start, another needs an extra.
_NEVER_JOINED = "_course"


@dataclass(eq=False)
class Part:
    """A file of the wheel, with the modules that run in it, in order."""

    name: str
    modules: list[Module] = field(default_factory=list)
    meanings: Names = field(default_factory=dict)

    @property
    def home(self) -> str:
        return self.name.rpartition(".")[0]

    @property
    def path(self) -> Path:
        return Path(*self.name.split(".")).with_suffix(".py")


def home_of(module: Module) -> str | None:
    """The package whose parts take `module` in, or None if it stays a file of its own.

    That is the innermost public package around it, or a private one right under the top.
    """
    top, *below = module.name.split(".")
    if module.is_public or len(below) == 1 or below[0] == _NEVER_JOINED:
        return None
    public = list(takewhile(lambda word: not word.startswith("_"), below))
    return ".".join([top, *(public or below[:1])])


def plan(package: Package) -> list[Part]:
    """The parts of each home. A part imports only those before it."""
    homes = {module: home for module in package.modules.values() if (home := home_of(module))}
    check_joinable(package, homes)
    members: dict[str, list[Module]] = {}
    for module, home in homes.items():
        if not module.is_package:
            members.setdefault(home, []).append(module)
    return [part for home, modules in members.items() for part in _divide(package, home, modules)]


def _divide(package: Package, home: str, modules: list[Module]) -> list[Part]:
    """Fill one part until no waiting module fits, then start the next."""
    meanings = {module: package.meanings[module] for module in modules}
    needs = cache(package.needs)

    @cache
    def reach(module: Module) -> set[Module]:
        return needs(module).union(*map(reach, needs(module)))

    def fits(module: Module, part: Part) -> bool:
        # A file of its own, such as nn/functional.py, cannot run in the middle of a part.
        before_part = {m for need in needs(module) if need not in meanings for m in reach(need)}
        return (
            reach(module).isdisjoint(waiting)
            and before_part.isdisjoint(part.modules)
            and all(part.meanings.get(name, it) == it for name, it in meanings[module].items())
        )

    waiting, parts = list(modules), list[Part]()
    while waiting:
        parts.append(part := Part(f"{home}._part{len(parts) + 1}"))
        while module := next((m for m in waiting if fits(m, part)), None):
            waiting.remove(module)
            part.modules.append(module)
            part.meanings.update(meanings[module])
    return parts
