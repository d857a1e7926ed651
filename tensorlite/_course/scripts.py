"""Recording what one script prints, and checking it against that expected file."""

import json
import re
from argparse import Namespace
from pathlib import Path

from .._files.atomic import replacing
from . import lacking, processes, varying
from .conditions import Conditions
from .folders import is_notebook
from .processes import MIB, OUTPUT_LIMIT, PRELUDE, Setting
from .texts import compare, last_digits_remark, lines_of, read_text
from .tolerance import Tolerance
from .verdicts import LessonError, UsageError, Verdict

_TRACEBACK_LINES = 30
_EXCEPTION_LINE = re.compile(r"^[\w.]*(?:Error|Exception|Interrupt)\b.*", re.MULTILINE)


def expected_file(script: Path, folder: Path | None) -> Path:
    """Where the text of `script` is kept, given the `--expected` option."""
    if folder is None:
        beside = script.parent / "expected"
        folder = beside if beside.is_dir() else Path("expected")
    return folder / f"{script.stem}.txt"


def refuse_shared_files(lessons: list[Path], folder: Path | None) -> None:
    """Raise UsageError if two scripts have one expected file."""
    owners: dict[Path, Path] = {}
    for script in (lesson for lesson in lessons if not is_notebook(lesson)):
        expected = expected_file(script, folder)
        if (other := owners.setdefault(expected.resolve(), script)) is not script:
            raise UsageError(
                f"{other} and {script} would share {expected}: name them separately, or give "
                "each folder its own expected/ and leave out --expected"
            )


def _conditions_file(expected: Path) -> Path:
    return expected.with_suffix(".record.json")


def _conditions_of(expected: Path) -> Conditions:
    if not (path := _conditions_file(expected)).exists():
        return Conditions()
    try:
        return Conditions.from_json(json.loads(read_text(path)))
    except ValueError as error:
        raise LessonError(f"{path} is malformed: {error}") from None


def _lacking_names(script: Path, messages: str) -> set[str]:
    return lacking.in_lesson([script.read_bytes()], script.parent, messages)


def _printed_by(script: Path, setting: Setting, limit: int = OUTPUT_LIMIT) -> str:
    command = [setting.pytorch, PRELUDE] if setting.pytorch else processes.worker("script_worker")
    command += [script.name] if setting.seed is None else [script.name, str(setting.seed)]
    run = processes.run(command, script.parent, setting, limit)
    if not run.problem:
        return run.stdout
    lines = run.stderr.rstrip().splitlines()[-_TRACEBACK_LINES:]
    tail = "\n".join(lines)
    causes = (_EXCEPTION_LINE.findall(tail) or lines) if run.problem.startswith("exited") else []
    reason = ": ".join([run.problem, *causes[-1:]])
    raise LessonError(reason, tail, () if setting.pytorch else _lacking_names(script, tail))


def _encoded(printed: str) -> bytes:
    encoding = "utf-8-sig" if "\0" in printed else "utf-8"  # else zeros read as UTF-16
    return printed.replace("\r\n", "\n").encode(encoding)


def _compare(
    script: Path, printed: str, expected: Path, conditions: Conditions, tolerance: Tolerance
) -> None:
    if not expected.exists():
        raise LessonError(
            f"the expected file {expected} is missing (`tensorlite record` or --update writes it)"
        )
    comparison = compare(read_text(expected), printed, tolerance, conditions.places)
    if not comparison.matches:
        raise LessonError(
            f"output differs{last_digits_remark([comparison], tolerance)}",
            comparison.diff((str(expected), str(script))),
            _lacking_names(script, ""),
        )


def check_script(verdict: Verdict, expected: Path, options: Namespace) -> None:
    """Raise LessonError unless the script passes, or its expected file is updated."""
    verdict.scores["output"] = False
    conditions, limit = _conditions_of(expected), OUTPUT_LIMIT
    if expected.exists() and not options.update:
        limit = MIB + 2 * expected.stat().st_size  # an endless loop need not run any longer
    printed = _printed_by(verdict.path, Setting(options.timeout, conditions.seed), limit)
    try:
        tolerance = Tolerance(options.tolerance, options.rtol)
        _compare(verdict.path, printed, expected, conditions, tolerance)
    except LessonError:
        if not options.update:
            raise
        expected.parent.mkdir(parents=True, exist_ok=True)
        with replacing(expected) as file:
            file.write(_encoded(printed))
        verdict.written = "updated"
    verdict.scores["output"] = True


def record_script(script: Path, expected: Path, setting: Setting) -> list[str]:
    """Write the expected file and its conditions. Return the places that vary."""
    first, second = _printed_by(script, setting), _printed_by(script, setting)
    conditions = Conditions(setting.seed, varying.find(lines_of(first), lines_of(second)))
    expected.parent.mkdir(parents=True, exist_ok=True)
    with replacing(expected) as file:  # which keeps the old text if the conditions cannot be saved
        file.write(_encoded(first))
        if saved := conditions.to_json():
            with replacing(_conditions_file(expected)) as beside:
                beside.write(f"{json.dumps(saved, indent=1, ensure_ascii=False)}\n".encode())
        else:
            _conditions_file(expected).unlink(missing_ok=True)
    return [str(place) for place in conditions.places]
