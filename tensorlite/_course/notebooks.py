"""Running one notebook: to record its outputs, or to check them against its own or a key's."""

import json
import re
import tempfile
from argparse import Namespace
from dataclasses import dataclass
from difflib import SequenceMatcher
from importlib.util import find_spec
from pathlib import Path

from .._core.naming import require_extra
from . import lacking, notebook_files, processes, varying
from .conditions import Conditions
from .notebook_files import Cell, Json, Notebook, errors_in, shown
from .processes import Setting
from .texts import Comparison, compare, last_digits_remark, lines_of
from .tolerance import Tolerance
from .verdicts import LessonError, Verdict

_CELLS_NAMED = 3


@dataclass(frozen=True)
class _Run:
    """The outputs of the cells that finished, by index, and why the others did not."""

    outputs: dict[int, list[Json]]
    widgets: Json | None
    problem: str


def _execute(notebook: Notebook, setting: Setting, skipped: set[int | None]) -> _Run:
    cells = {i: cell for i, cell in enumerate(notebook.cells) if cell.runs and i not in skipped}
    if not cells:
        raise LessonError(f"{notebook.path} has no code to run")
    try:
        for module in ("nbclient", "ipykernel"):
            if find_spec(module) is None:  # only the worker pays for importing them
                require_extra(module, "notebook", "running a notebook")
    except ImportError as error:
        raise LessonError(str(error)) from None
    sources = [cell.source for cell in cells.values()]
    job = {"sources": sources, "seed": setting.seed, "pytorch": setting.pytorch}
    with tempfile.TemporaryDirectory(prefix="tensorlite-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / "job.json").write_text(json.dumps(job), "utf-8")
        (folder / "outputs.jsonl").touch()
        command = [*processes.worker("notebook_worker"), name]
        run = processes.run(command, notebook.path.parent, setting)
        lines = (folder / "outputs.jsonl").read_bytes().split(b"\n")[:-1]
        outputs = dict(zip(cells, map(json.loads, lines), strict=False))
        if not run.problem:
            return _Run(outputs, json.loads((folder / "widgets.json").read_bytes()), "")
    # A worker that gives up says why in its last line.
    last_words = run.stderr.strip().rpartition("\n")[2]
    reason = last_words if run.problem.startswith("exited") and last_words else run.problem
    cell = list(cells.values())[min(len(lines), len(cells) - 1)]
    return _Run(outputs, None, f"cell {cell.name}: {reason}")


def _new_errors(cell: Cell, outputs: list[Json]) -> list[str]:
    """The errors that are of no saved error's class, or that come from a name tensorlite lacks."""
    classes = {error.partition(":")[0] for error in cell.raises}
    words = set(re.findall(r"\w+", " ".join(cell.raises)))
    return [
        error
        for error in errors_in(outputs)
        if error.partition(":")[0] not in classes
        or any(name.rpartition(".")[2] not in words for name in lacking.in_messages(error))
    ]


def _as_saved(cell: Cell, outputs: list[Json]) -> list[Json]:
    """Colab saves "ignored" in place of an error's message, so only its class can be compared."""
    return [
        {**output, "evalue": "ignored"}
        if f"{output.get('ename')}: ignored" in cell.raises
        else output
        for output in outputs
    ]


def load_key(path: Path) -> Notebook:
    """A notebook to grade others by."""
    key = notebook_files.load(path)
    if not key.has_outputs:
        raise LessonError(f"the key {path} was saved without outputs: run it, or record it")
    return key


def _partners(key: Notebook, notebook: Notebook) -> list[int | None]:
    """For each cell of the key, the index of the cell that answers it."""
    by_id = {cell.id: i for i, cell in reversed([*enumerate(notebook.cells)]) if cell.id}
    if key is notebook or not any(cell.id in by_id for cell in key.cells):
        return [i if i < len(notebook.cells) else None for i in range(len(key.cells))]
    partners = [by_id.get(cell.id or "") for cell in key.cells]
    # A cell that was typed again has a new id, but stands where the old one did.
    ids = [cell.id for cell in key.cells]
    written = [i for i, cell in enumerate(notebook.cells) if cell.id in ids or cell.source.strip()]
    matcher = SequenceMatcher(None, ids, [notebook.cells[i].id for i in written], autojunk=False)
    for _, start, stop, other_start, other_stop in matcher.get_opcodes():
        if stop - start == other_stop - other_start:
            for index, other in enumerate(written[other_start:other_stop], start):
                if partners[index] is None and other not in partners:
                    partners[index] = other
    return partners


@dataclass(frozen=True)
class _Mismatch:
    """A cell of the key, and what its partner showed. A partner that never ran has no errors."""

    cell: Cell
    comparison: Comparison
    errors: list[str]


def _mismatch(
    cell: Cell, source: str, outputs: list[Json] | None, tolerance: Tolerance
) -> _Mismatch | None:
    if outputs is None:
        absence = "(no cell with this id or place was run)"
        return _Mismatch(cell, Comparison(lines_of(cell.shows), [absence]), [])
    errors = _new_errors(cell, outputs)
    if "ignore-output" in cell.tags and not errors:
        return None
    shows = shown(outputs if errors else _as_saved(cell, outputs), source)
    comparison = compare(cell.shows, shows, tolerance, () if errors else cell.conditions.places)
    return None if comparison.matches else _Mismatch(cell, comparison, errors)


def _reason(key: Notebook, mismatches: list[_Mismatch], tolerance: Tolerance) -> str:
    if key.has_outputs:
        names = ", ".join(each.cell.name for each in mismatches[:_CELLS_NAMED])
        if len(mismatches) > _CELLS_NAMED:
            names += f" and {len(mismatches) - _CELLS_NAMED} more"
        remark = last_digits_remark([each.comparison for each in mismatches], tolerance)
        reason = f"output differs in cell{'s' * (len(mismatches) > 1)} {names}{remark}"
    else:
        reason = "was saved without outputs (`tensorlite record` saves PyTorch's)"
    errors = [f"; cell {each.cell.name} raises {e}" for each in mismatches for e in each.errors]
    return "".join([reason, *errors[:1]]).partition("\n")[0]


def _diffs(key: Notebook, notebook: Notebook, mismatches: list[_Mismatch]) -> str:
    return "\n".join(
        each.comparison.diff(
            (
                f"{key.path}, cell {each.cell.name}, saved",
                f"{notebook.path}, cell {each.cell.name}, now",
            )
        )
        for each in mismatches
        if key.has_outputs or each.errors
    )


def _score_names(key: Notebook) -> dict[int, str]:
    """The cells that count, by index. Two cells can share a count and a first line."""
    names: dict[int, str] = {}
    for index, cell in enumerate(key.cells):
        if cell.runs:
            names[index] = (
                f"{cell.name} ({index + 1})" if cell.name in names.values() else cell.name
            )
    return names


def check_notebook(verdict: Verdict, key_path: Path, options: Namespace) -> None:
    """Raise LessonError unless the notebook passes, or is updated."""
    is_graded = key_path != verdict.path
    key = load_key(key_path) if is_graded else notebook_files.load(key_path)
    names = _score_names(key)
    verdict.scores = dict.fromkeys(names.values(), False)
    if is_graded and options.update:
        raise LessonError(f"has the key {key_path}, so --update leaves both alone")
    notebook = notebook_files.load(verdict.path) if is_graded else key
    pairs = list(zip(key.cells, _partners(key, notebook), strict=True))
    skipped = {partner for cell, partner in pairs if "skip-execution" in cell.tags}
    run = _execute(notebook, Setting(options.timeout, key.conditions.seed), skipped)

    tolerance, mismatches = Tolerance(options.tolerance, options.rtol), []
    for index, name in names.items():
        cell, partner = pairs[index]
        source = "" if partner is None else notebook.cells[partner].source
        outputs = None if partner is None else run.outputs.get(partner)
        if mismatch := _mismatch(cell, source, outputs, tolerance):
            mismatches.append(mismatch)
        verdict.scores[name] = mismatch is None
    if not mismatches and not run.problem:
        return
    has_crashed = any(m.errors and "raises-exception" not in m.cell.tags for m in mismatches)
    if options.update and not has_crashed and not run.problem:
        notebook_files.save(notebook, run.outputs, run.widgets)
        verdict.written = "updated"
        return
    errors = "\n".join(error for each in mismatches for error in each.errors)
    needs = lacking.in_lesson(notebook.python_sources(), verdict.path.parent, errors)
    if run.problem:
        raise LessonError(run.problem, lacking=needs)
    raise LessonError(_reason(key, mismatches, tolerance), _diffs(key, notebook, mismatches), needs)


def _run_cleanly(notebook: Notebook, setting: Setting) -> _Run:
    run = _execute(notebook, setting, set())
    if run.problem:
        raise LessonError(run.problem)
    for index, outputs in run.outputs.items():
        cell = notebook.cells[index]
        if (errors := _new_errors(cell, outputs)) and "raises-exception" not in cell.tags:
            raise LessonError(
                f"cell {cell.name} raises {errors[0]}".partition("\n")[0],
                "Nothing was saved. If the error is meant, tag the cell raises-exception.",
            )
    return run


def record_notebook(path: Path, setting: Setting) -> list[str]:
    """Save the notebook's outputs and its conditions. Return the places that vary."""
    notebook = notebook_files.load(path)
    first, second = _run_cleanly(notebook, setting), _run_cleanly(notebook, setting)
    described = []
    for count, index in enumerate(first.outputs, 1):
        cell = notebook.cells[index]
        texts = [lines_of(shown(run.outputs[index], cell.source)) for run in (first, second)]
        places = [] if "ignore-output" in cell.tags else varying.find(*texts)
        notebook_files.keep_conditions(cell.node, Conditions(places=places))
        described += [f"cell [{count}], {place}" for place in places]
    notebook_files.keep_conditions(notebook.node, Conditions(setting.seed))
    notebook_files.save(notebook, first.outputs, first.widgets)
    return described
