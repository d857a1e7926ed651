"""Checking one notebook against the outputs that are saved in it."""

import json
import re
import tempfile
from argparse import Namespace
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from .._core.naming import require_extra
from .._files.atomic import replacing
from . import lacking
from .processes import run_worker
from .texts import difference, read_text
from .verdicts import LessonError

Json = dict[str, Any]

_FIGURE_SIZE = re.compile(r"(?<=<Figure size )[\d.]+x[\d.]+")  # it follows matplotlib's settings
_OVERWRITTEN = re.compile(r"^.*\r(?=[^\r\n])", re.MULTILINE)  # Jupyter saves only what follows
_MAGIC_LINE = re.compile(r"^([ \t]*)[%!].*", re.MULTILINE)


@dataclass(frozen=True)
class _Cell:
    """A code cell as it was saved. `number` counts from 1, over cells of every kind."""

    number: int
    node: Json
    source: str
    shows: str
    raises: list[str]
    tags: list[str]


def _joined(text: str | list[str]) -> str:
    if not isinstance(text, (str, list)):
        raise TypeError(f"{text!r} is not text")
    return "".join(text)


def _errors_in(outputs: list[Json]) -> list[str]:
    return [f"{o['ename']}: {o['evalue']}" for o in outputs if o["output_type"] == "error"]


def _shown(outputs: list[Json]) -> str:
    """A cell's stdout, values and error as text. Warnings and pictures are left out."""
    text = ""
    for output in outputs:
        if output["output_type"] == "stream":
            text += _joined(output["text"]) if output["name"] == "stdout" else ""
        elif output["output_type"] != "error" and "text/plain" in output["data"]:
            text = _add_line(text, _joined(output["data"]["text/plain"]))
    for error in _errors_in(outputs):
        text = _add_line(text, f"raises {error}")
    return _FIGURE_SIZE.sub("...", _OVERWRITTEN.sub("", text))


def _add_line(text: str, line: str) -> str:
    return f"{text}{line}\n" if text.endswith("\n") or not text else f"{text}\n{line}\n"


def _parse(path: Path, text: str) -> tuple[Json, list[_Cell]]:
    """The notebook, and the code cells to run."""
    cells = []
    try:
        notebook = json.loads(text)
        if notebook["nbformat"] != 4:
            raise ValueError(f"its format is {notebook['nbformat']!r}, and only 4 is read")
        for number, node in enumerate(notebook["cells"], 1):
            if node["cell_type"] not in ("code", "markdown", "raw"):
                raise ValueError(f"cell {number} has the type {node['cell_type']!r}")
            tags = list(node.get("metadata", {}).get("tags", []))
            if node["cell_type"] == "code" and "skip-execution" not in tags:
                source, outputs = _joined(node["source"]), node["outputs"]
                if not isinstance(outputs, list):
                    raise TypeError(f"the outputs of cell {number} are not a list")
                cells.append(
                    _Cell(number, node, source, _shown(outputs), _errors_in(outputs), tags)
                )
    except KeyError as error:
        raise LessonError(f"{path} is a malformed notebook: the key {error} is missing") from None
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise LessonError(f"{path} is a malformed notebook: {error}") from None
    if not any(cell.source.strip() for cell in cells):
        raise LessonError(f"{path} has no code to run")
    return notebook, cells


def _execute(path: Path, cells: list[_Cell], timeout: float) -> list[list[Json]]:
    """Each cell's outputs."""
    try:
        for module in ("nbclient", "ipykernel"):
            if find_spec(module) is None:  # only the worker pays for importing them
                require_extra(module, "notebook", "checking a notebook")
    except ImportError as error:
        raise LessonError(str(error)) from None
    with tempfile.TemporaryDirectory(prefix="tensorlite-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / "cells.json").write_text(json.dumps([cell.source for cell in cells]), "utf-8")
        (folder / "outputs.jsonl").touch()
        run = run_worker("notebook_worker", name, path.parent, timeout)
        lines = (folder / "outputs.jsonl").read_bytes().split(b"\n")[:-1]
    if run.problem:
        # A worker that gives up says why in its last line.
        last_words = run.stderr.strip().rpartition("\n")[2]
        reason = last_words if run.problem.startswith("exited") and last_words else run.problem
        number = cells[min(len(lines), len(cells) - 1)].number
        raise LessonError(f"cell {number}: {reason}", lacking=_lacking_names(path, cells, []))
    return [json.loads(line) for line in lines]


def _lacking_names(path: Path, cells: list[_Cell], errors: list[str]) -> set[str]:
    sources = [_MAGIC_LINE.sub(r"\1pass", cell.source) for cell in cells]
    return lacking.in_messages("\n".join(errors)) | lacking.in_sources(sources, path.parent)


def _new_errors(cell: _Cell, outputs: list[Json]) -> list[str]:
    """The errors that are of no saved error's class, or that come from a name tensorlite lacks."""
    classes = {error.partition(":")[0] for error in cell.raises}
    words = set(re.findall(r"\w+", " ".join(cell.raises)))
    return [
        error
        for error in _errors_in(outputs)
        if error.partition(":")[0] not in classes
        or any(name.rpartition(".")[2] not in words for name in lacking.in_messages(error))
    ]


def _as_saved(cell: _Cell, outputs: list[Json]) -> list[Json]:
    """Colab saves "ignored" in place of an error's message, so only its class can be compared."""
    return [
        {**output, "evalue": "ignored"}
        if f"{output.get('ename')}: ignored" in cell.raises
        else output
        for output in outputs
    ]


def _save(path: Path, notebook: Json, results: list[tuple[_Cell, list[Json]]]) -> None:
    for count, (cell, outputs) in enumerate([r for r in results if r[0].source.strip()], 1):
        cell.node.update(outputs=outputs, execution_count=count)
    text = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
    with replacing(path) as file:
        file.write(text.encode("utf-8", "backslashreplace"))


def check_notebook(path: Path, options: Namespace) -> bool:
    """Raise LessonError unless the notebook passes. Return whether it was rewritten."""
    text = read_text(path)
    notebook, cells = _parse(path, text)
    results = list(zip(cells, _execute(path, cells, options.timeout), strict=True))
    diffs, errors, has_crashed = {}, [], False
    for cell, outputs in results:
        new_errors = _new_errors(cell, outputs)
        if "ignore-output" in cell.tags and not new_errors:
            continue
        names = (f"{path}, cell {cell.number}, saved", f"{path}, cell {cell.number}, now")
        shows = _shown(outputs if new_errors else _as_saved(cell, outputs))
        if diff := difference(cell.shows, shows, names, options.tolerance):
            diffs[cell.number] = diff
            errors += new_errors
            has_crashed |= bool(new_errors) and "raises-exception" not in cell.tags
    if not diffs:
        return False
    if options.update and not has_crashed:
        if read_text(path) != text:
            raise LessonError("was edited while it ran, so it is not updated")
        _save(path, notebook, results)
        return True
    reason = f"output differs in cell{'s' * (len(diffs) > 1)} {', '.join(map(str, diffs))}"
    raise LessonError(
        ": ".join([reason, *errors[:1]]).partition("\n")[0],
        "\n".join(diffs.values()),
        _lacking_names(path, cells, errors),
    )
