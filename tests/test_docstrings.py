"""Every example in a docstring prints what it shows. It sees its own file's names, and `torch`."""

import ast
import doctest
import importlib
from pathlib import Path

import pytest

import tensorlite

PACKAGE = Path(tensorlite.__file__).parent
DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef)


def examples():
    for file in sorted(PACKAGE.rglob("*.py")):
        source, path = file.read_text("utf-8"), file.relative_to(PACKAGE.parent)
        module = ".".join(path.with_suffix("").parts).removesuffix(".__init__")
        for node in ast.walk(ast.parse(source)) if ">>>" in source else ():
            if isinstance(node, DOCUMENTED) and ">>>" in (text := ast.get_docstring(node) or ""):
                yield pytest.param(module, text, id=f"{module}:{getattr(node, 'name', '')}")


@pytest.mark.parametrize(("module", "text"), list(examples()))
def test_example(module, text):
    names = vars(importlib.import_module(module)) | {"torch": tensorlite}
    test = doctest.DocTestParser().get_doctest(text, names, module, None, 0)
    report = []
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test, out=report.append)
    assert result.failed == 0, "".join(report)
