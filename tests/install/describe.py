"""A script that prints what the source's names stand for in whichever tensorlite it imports."""

import ast
import builtins
import importlib
import inspect
import json
import re
import sys
from operator import attrgetter
from pathlib import Path

import tensorlite

SOURCE = Path(__file__).parents[2] / "tensorlite"
SCRIPTS = {"tensorlite._course.shim.torch", "tensorlite._course.notebook_worker"}


def identity(value):
    if inspect.isfunction(value) and "<locals>" in value.__qualname__:
        return value.__qualname__  # made by a call, it takes the name of whatever module ran then
    if inspect.isfunction(value) or inspect.isclass(value):
        return f"{value.__module__}:{value.__qualname__}"
    if isinstance(value, (set, frozenset)):
        return sorted(map(str, map(identity, value)))
    if isinstance(value, (tuple, list)):
        return [identity(item) for item in value]
    if isinstance(value, dict):
        return [identity(item) for item in value.values()]  # some keys are addresses
    if inspect.ismodule(value):
        return "a module"
    return re.sub(r"0x\w+", "", repr(value)).replace(tensorlite.__path__[0], "the package")


def meanings(module, tree):
    """Each global that the code in `tree` reads, and each attribute that it reads of a module."""
    scope = vars(builtins) | vars(module)
    for node in ast.walk(tree):
        match node:
            case ast.Name(name, ast.Load()) if name in scope and not name.startswith("__"):
                yield name, identity(scope[name])
            case ast.Attribute(ast.Name(name), attribute) if inspect.ismodule(scope.get(name)):
                if scope[name].__name__.startswith("tensorlite"):
                    yield f"{name}.{attribute}", identity(getattr(scope[name], attribute, None))


def public_members(owner, path):
    """What `help()` shows of each public name, and where an op belongs, which named dims go by."""
    for name in dir(owner):
        if name.startswith("_") and not (name.endswith("__") and inspect.isclass(owner)):
            continue
        value = inspect.getattr_static(owner, name, None) or getattr(owner, name, None)
        value = getattr(value, "__func__", getattr(value, "fget", value))
        if not str(getattr(value, "__module__", "")).startswith("tensorlite"):
            continue
        home = value.__module__ if hasattr(value, "__wrapped__") else None
        yield f"{path}.{name}", [identity(value), home, value.__doc__]
        if inspect.isclass(value) and inspect.ismodule(owner):
            yield from public_members(value, f"{path}.{name}")


if __name__ == "__main__":
    files = {
        ".".join(file.relative_to(SOURCE.parent).with_suffix("").parts): file
        for file in sorted(SOURCE.rglob("*.py"))
    }
    modules = {
        name: importlib.import_module(name.removesuffix(".__init__"))
        for name in files
        if name not in SCRIPTS
    }
    facts = {"file": tensorlite.__file__, "globals": {}, "public": {}}
    for name, module in modules.items():
        if name != "tensorlite.__init__":  # dill and pydoc find a module through its parent
            assert (
                attrgetter(name.removesuffix(".__init__").partition(".")[2])(tensorlite) is module
            )
        tree = ast.parse(files[name].read_text("utf-8"))
        facts["globals"].update({f"{name}:{key}": it for key, it in meanings(module, tree)})
        if "._" not in name.removesuffix(".__init__"):
            facts["public"][name] = [module.__doc__, [n for n in dir(module) if n[0] != "_"]]
            facts["public"].update(public_members(module, name))
    json.dump(facts, sys.stdout)
