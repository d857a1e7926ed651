"""Choosing which modules share a file.

Modules that share a file share its globals. So they may do so only if every name that they have in
common means the same in each. No name is ever changed to make room.
"""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from .modules import Module
from .package import Names, Package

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
    """The package whose parts take `module` in, or None if it stays a file of its own."""
    words = module.name.split(".")
    private = [place for place, word in enumerate(words) if word.startswith("_")]
    if not private or len(words) == 2 or words[1] == _NEVER_JOINED:
        return None
    return ".".join(words[: max(private[0], 2)])


def plan(package: Package) -> list[Part]:
    """The parts of each home. A part imports only those before it."""
    homes: dict[str, list[Module]] = {}
    for module in package.modules.values():
        if home := home_of(module):
            homes.setdefault(home, []).append(module)
    return [part for home, modules in homes.items() for part in _divide(package, home, modules)]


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
