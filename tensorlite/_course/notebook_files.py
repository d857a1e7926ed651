"""Reading and writing a notebook file, and the text that its cells show."""

import json
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._files.atomic import replacing
from .conditions import Conditions
from .texts import read_text
from .verdicts import LessonError

Json = dict[str, Any]

_OWN_METADATA = "tensorlite"
_FIGURE_SIZE = re.compile(r"(?<=<Figure size )[\d.]+x[\d.]+")  # it follows matplotlib's settings
_OVERWRITTEN = re.compile(r"^.*\r(?=[^\r\n])", re.MULTILINE)  # Jupyter saves only what follows
_MAGIC_LINE = re.compile(r"^([ \t]*)[%!].*", re.MULTILINE)
_TIMING_REPORT = re.compile(
    r"(?:CPU times: |^Wall time: |^The slowest run took |^Compiler(?: time)? *: |^Parser *: ).*\n?"
    r"|^.* per loop(?: \(mean .*)?$\n?",
    re.MULTILINE,
)
# nbval's tags, which it also takes as comments: `# NBVAL_SKIP`.
_NBVAL_TAGS = {
    "nbval-ignore-output": "ignore-output",
    "pytest-validate-ignore-output": "ignore-output",
    "nbval-skip": "skip-execution",
    "nbval-raises-exception": "raises-exception",
}
_COMMENT = re.compile(r"^[ \t]*#+ *([A-Z_]+)[ \t\r]*$", re.MULTILINE)


@dataclass(frozen=True)
class Cell:
    """A code cell as it was saved. `name` is how a report speaks of it."""

    node: Json
    name: str
    id: str | None
    source: str
    shows: str
    raises: list[str]
    tags: set[str]
    conditions: Conditions

    @property
    def runs(self) -> bool:
        return bool(self.source.strip()) and "skip-execution" not in self.tags


@dataclass(frozen=True)
class Notebook:
    """A file's text, the same as JSON, and its code cells."""

    path: Path
    text: str
    node: Json
    cells: list[Cell]
    conditions: Conditions

    @property
    def has_outputs(self) -> bool:
        return any(cell.node["outputs"] for cell in self.cells)

    def python_sources(self) -> list[str]:
        """The cells that run, without their magics."""
        return [_MAGIC_LINE.sub(r"\1pass", cell.source) for cell in self.cells if cell.runs]


def _joined(text: str | list[str]) -> str:
    if not isinstance(text, (str, list)):
        raise TypeError(f"{text!r} is not text")
    return "".join(text)


def errors_in(outputs: list[Json]) -> list[str]:
    """Each error's class and message."""
    return [f"{o['ename']}: {o['evalue']}" for o in outputs if o["output_type"] == "error"]


def _add_line(text: str, line: str) -> str:
    return f"{text}{line}\n" if text.endswith("\n") or not text else f"{text}\n{line}\n"


def _after_backspaces(text: str) -> str:
    """In a browser, a backspace takes the character before it, unless that ends a line."""
    if "\b" not in text:
        return text
    kept: list[str] = []
    for character in text:
        if character != "\b":
            kept.append(character)
        elif kept and kept[-1] != "\n":
            kept.pop()
    return "".join(kept)


def shown(outputs: list[Json], source: str) -> str:
    """A cell's stdout, values and error as text, without warnings, pictures and timing reports."""
    text = ""
    for output in outputs:
        if output["output_type"] == "stream":
            text += _joined(output["text"]) if output["name"] == "stdout" else ""
        elif output["output_type"] != "error" and "text/plain" in output["data"]:
            text = _add_line(text, _joined(output["data"]["text/plain"]))
    text = _OVERWRITTEN.sub("", _after_backspaces(text))
    if "%time" in source:
        text = _TIMING_REPORT.sub("", text)
    for error in errors_in(outputs):
        text = _add_line(text, f"raises {error}")
    return _FIGURE_SIZE.sub("...", text)


def _conditions_in(node: Json) -> Conditions:
    return Conditions.from_json(node.get("metadata", {}).get(_OWN_METADATA, {}))


def _cell_name(count: object, source: str) -> str:
    first_line = source.strip().partition("\n")[0]
    return f"[{count}] `{textwrap.wrap(first_line, 50, max_lines=1, placeholder=' ...')[0]}`"


def _read_cell(node: Json, position: int) -> Cell:
    source, outputs, metadata = _joined(node["source"]), node["outputs"], node.get("metadata", {})
    if not isinstance(outputs, list):
        raise TypeError(f"the outputs of code cell {position} are not a list")
    comments = [word.lower().replace("_", "-") for word in _COMMENT.findall(source)]
    tags = {_NBVAL_TAGS.get(tag, tag) for tag in metadata.get("tags", [])}
    tags |= {_NBVAL_TAGS[word] for word in comments if word in _NBVAL_TAGS}
    name = _cell_name(node.get("execution_count") or position, source) if source.strip() else ""
    identity = node.get("id") or metadata.get("id")  # the latter is Colab's
    shows, raises = shown(outputs, source), errors_in(outputs)
    conditions = _conditions_in(node)
    return Cell(node, name, identity and str(identity), source, shows, raises, tags, conditions)


def load(path: Path) -> Notebook:
    """Raises LessonError if the file is no notebook."""
    text = read_text(path)
    try:
        notebook = json.loads(text)
        if notebook["nbformat"] != 4:
            raise ValueError(f"its format is {notebook['nbformat']!r}, and only 4 is read")
        for number, node in enumerate(notebook["cells"], 1):
            if node["cell_type"] not in ("code", "markdown", "raw"):
                raise ValueError(f"cell {number} has the type {node['cell_type']!r}")
        code = [node for node in notebook["cells"] if node["cell_type"] == "code"]
        cells = [_read_cell(node, position) for position, node in enumerate(code, 1)]
        return Notebook(path, text, notebook, cells, _conditions_in(notebook))
    except KeyError as error:
        raise LessonError(f"{path} is a malformed notebook: the key {error} is missing") from None
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise LessonError(f"{path} is a malformed notebook: {error}") from None


def _set_metadata(node: Json, name: str, value: Json | None) -> None:
    if value:
        node.setdefault("metadata", {})[name] = value
    else:
        node.get("metadata", {}).pop(name, None)


def keep_conditions(node: Json, conditions: Conditions) -> None:
    """Put them in the metadata of a notebook or a cell."""
    _set_metadata(node, _OWN_METADATA, conditions.to_json())


def save(notebook: Notebook, outputs: dict[int, list[Json]], widgets: Json | None) -> None:
    """Replace the file with one that has these outputs, by the index of their cell."""
    if read_text(notebook.path) != notebook.text:
        raise LessonError("was edited while it ran, so it is not updated")
    for count, index in enumerate(outputs, 1):
        notebook.cells[index].node.update(outputs=outputs[index], execution_count=count)
    _set_metadata(notebook.node, "widgets", widgets)
    text = json.dumps(notebook.node, indent=1, ensure_ascii=False) + "\n"
    with replacing(notebook.path) as file:
        file.write(text.encode("utf-8", "backslashreplace"))
