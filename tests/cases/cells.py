"""Cases in JSON Lines: `code` is a notebook cell, and `expect` is what that cell shows.

"raises Class" matches that class or a subclass, and "raises Class: text" the message too. A case
whose id starts with "candle" sees the dialect's names; any other sees `torch`.
"""

import ast
import contextlib
import io
import json
import warnings
from pathlib import Path

import numpy as np

CASES = [
    json.loads(line)
    for file in sorted(Path(__file__).parent.glob("*.jsonl"))
    for line in file.read_text("utf-8").splitlines()
]


def check_cell(case, names):
    scope = {"np": np, **names}
    *setup, last = ast.parse(case["code"]).body
    strict = warnings.catch_warnings(action="error", category=UserWarning)
    with strict, contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(compile(ast.Module(setup, []), case["id"], "exec"), scope)
        try:
            value = eval(compile(ast.Expression(last.value), case["id"], "eval"), scope)
        except Exception as error:
            wanted, _, text = case["expect"].removeprefix("raises ").partition(": ")
            if wanted not in [cls.__name__ for cls in type(error).__mro__]:
                raise
            assert not text or str(error) == text
            return
    text = printed.getvalue()
    shown = text.removesuffix("\n") if text and value is None else text + repr(value)
    assert shown == case["expect"]
