"""What a site's kernel does at its start, so that notebooks need no set-up cell.

This file is shipped as a module of its own. It does not import tensorlite, which loads at the
notebook's first `import torch`.
"""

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


def _imported_through(source: str) -> set[str]:
    """The modules that `source` imports, and those that the course's own modules then import."""
    names: set[str] = set()
    pending = [source]
    while pending:
        for module, modules in _IMPORT.findall(pending.pop()):
            for name in set(re.findall(r"(?:^|,) *([^\W\d]\w*)", module or modules)) - names:
                names.add(name)
                files = [*Path().glob(f"{name}.py"), *Path().glob(f"{name}/**/*.py")]
                pending += [file.read_text("utf-8-sig", "replace") for file in files]
    return names


async def _load_packages(lines: list[str]) -> list[str]:
    """Pyodide fetches what a cell imports, but not what its helper modules or torchvision do."""
    names = _imported_through("".join(lines)) - sys.modules.keys()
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
