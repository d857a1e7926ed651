"""What a site's kernel does at its start, so that notebooks need no set-up cell.

This file is shipped as a module of its own. It does not import tensorlite, which loads at the
notebook's first `import torch`.
"""

import keyword
import re
import sys
import sysconfig
from importlib import import_module
from pathlib import Path

_SERVED = re.compile(r"""["']?(?:torch|torchvision|torchaudio|tensorlite)(?![\w-])""")
_PIP_INSTALL = re.compile(r"(\s*)[!%]pip3? +install\b([^#]*)")
_NEEDLESS = ("-U", "--upgrade", "-q", "-qq", "--quiet")
# A cell may hold magics, which Python cannot parse.
_IMPORT = re.compile(r"^[ \t]*(?:from +([\w.]+) +import\b|import +([\w., ]+))", re.MULTILINE)


async def _translate_pip(lines: list[str]) -> list[str]:
    """A browser has no shell for `!pip install`, and needs no PyTorch."""

    def translated(line: str) -> str:
        if not (match := _PIP_INSTALL.match(line)):
            return line
        words = [w for w in match[2].split() if not _SERVED.match(w) and w not in _NEEDLESS]
        if all(word.startswith("-") or "://" in word for word in words):
            return line if any(w.endswith(".whl") for w in words) else f"{match[1]}pass\n"
        return f"{match[1]}%pip install {' '.join(words)}\n"

    return [translated(line) for line in lines]


def _source_of(file: Path) -> str:
    return file.read_text("utf-8-sig", "replace")


def _imported_through(cell: str) -> set[str]:
    """The modules still to load that a cell imports, or that the course's files import for it."""
    names: set[str] = set()
    scripts = map(Path, re.findall(r"^%run +(\S+\.py)", cell, re.MULTILINE))
    pending = [cell, *(_source_of(script) for script in scripts if script.is_file())]
    while pending:
        for module, modules in _IMPORT.findall(pending.pop()):
            found = set(re.findall(r"(?:^|,) *([^\W\d]\w*)", module or modules))
            for name in found - names - sys.modules.keys() - set(keyword.kwlist):
                names.add(name)
                pending += map(_source_of, [*Path().glob(f"{name}.py"), *Path(name).rglob("*.py")])
    return names


async def _load_packages(lines: list[str]) -> list[str]:
    """Pyodide fetches what a cell imports, but not what its helper modules or torchvision do."""
    names = _imported_through("".join(lines))
    names |= {"PIL"} if "torchvision" in names else set()
    if names:
        source = f"import {', '.join(names)}"
        await import_module("pyodide_js").loadPackagesFromImports(source)
    return lines


def prepare() -> None:
    """Serve `import torch`, and see each cell before it runs."""
    sys.path.append(f"{sysconfig.get_path('purelib')}/tensorlite/_course/shim")
    kernel = import_module("IPython").get_ipython().kernel
    kernel.lite_transform_manager.cleanup_transforms += [_translate_pip, _load_packages]
