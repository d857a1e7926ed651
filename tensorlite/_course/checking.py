"""`tensorlite check`: find the lessons and their keys, check them, and report."""

import contextlib
from argparse import Namespace
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from . import lacking, notebook_files, reports
from .batches import judge_all
from .folders import find_lessons, is_notebook
from .notebooks import check_notebook, load_key
from .scripts import check_script, expected_file, refuse_shared_files
from .texts import read_text
from .verdicts import LessonError, UsageError, Verdict


def _key_for(lesson: Path, options: Namespace) -> Path:
    """The file that says what `lesson` should print. For a notebook it may be `lesson` itself."""
    given: Path | None = options.expected
    if given and given.is_file():
        if is_notebook(given) != is_notebook(lesson):
            kind = "a notebook" if is_notebook(given) else "a script"
            raise LessonError(f"is not {kind}, which the key {given} is for")
        return given
    if not is_notebook(lesson):
        return expected_file(lesson, given)
    if given and (key := given / lesson.name).is_file():
        return lesson if key.samefile(lesson) else key
    if given and options.scores:
        raise LessonError(f"cannot be scored, since there is no key {given / lesson.name}")
    return lesson


def _looks_like_grading(lesson: Path, options: Namespace) -> bool:
    """Whether scores are wanted, or --expected holds notebooks and is not `lesson`'s folder."""
    folder: Path | None = options.expected
    if folder is None or not folder.is_dir() or folder.samefile(lesson.parent):
        return bool(options.scores)
    return any(map(is_notebook, folder.iterdir()))


def _check_one(options: Namespace, verdict: Verdict) -> None:
    verdict.compared_with = key = _key_for(verdict.path, options)
    if key == verdict.path and _looks_like_grading(key, options):
        verdict.notes = ["  warning: this is no grade, since --expected gives it no key"]
    (check_notebook if is_notebook(verdict.path) else check_script)(verdict, key, options)


def _submissions(lessons: list[Path], key: Path, options: Namespace) -> list[Path]:
    """The lessons to grade by this one key, which must be fit for it."""
    if options.update:
        raise UsageError(f"--update would overwrite the key {key}: leave it out when grading")
    if key.suffix.lower() == ".py":
        raise UsageError(f"the key is what {key} prints, which `tensorlite record` saves")
    (load_key if is_notebook(key) else read_text)(key)
    if not (submissions := [lesson for lesson in lessons if not lesson.samefile(key)]):
        raise UsageError(f"there is nothing to check but the key {key} itself")
    return submissions


def _without_helpers(files: list[Path], keys: Path) -> list[Path]:
    """A module that a submission imports gets no grade, unless `keys` holds one of its name."""
    helpers = set[Path]()
    for file in files:
        with contextlib.suppress(LessonError, OSError):  # its verdict will say so
            sources: Sequence[str | bytes] = (
                notebook_files.load(file).python_sources()
                if is_notebook(file)
                else [file.read_bytes()]
            )
            helpers |= lacking.helpers_of(sources, file.parent) - {file}
    helpers = {file for file in helpers if not expected_file(file, keys).exists()}
    if left_out := [file for file in files if file in helpers]:
        reports.show_left_out(left_out)
    return [file for file in files if file not in helpers]


def _check_reports(lessons: list[Path], options: Namespace) -> None:
    for option, path in (("--junit", options.junit), ("--scores", options.scores)):
        if path and path.is_dir():
            raise UsageError(f"{option} takes a file, but {path} is a folder")
    inputs = {path.resolve() for path in (*lessons, options.expected) if path}
    if options.scores and options.scores.resolve() in inputs:
        raise UsageError(f"--scores would overwrite {options.scores}")


def check(options: Namespace) -> int:
    """Carry out the command, and return its exit status."""
    lessons, given = find_lessons(options.paths), options.expected
    _check_reports(lessons, options)
    if given and (given.is_file() or options.scores):
        lessons = _without_helpers(lessons, given.parent if given.is_file() else given) or lessons
    if given and given.is_file():
        lessons = _submissions(lessons, given, options)
        if len({lesson.parent for lesson in lessons}) < len(lessons):
            options.jobs = options.jobs or 1  # or one would load the model.pt that another saved
    elif given and not given.exists() and given.suffix.lower() in (".ipynb", ".txt"):
        raise UsageError(f"the key {given} does not exist")
    elif given and not given.exists() and not options.update and any(map(is_notebook, lessons)):
        print(f"warning: there is no folder {given}, so no notebook has a key")
    if options.update or not given:  # students' scripts share a name, and so a key
        refuse_shared_files(lessons, given)
    names_keys = bool(given or options.scores)
    verdicts = judge_all(lessons, partial(_check_one, options), options.jobs, names_keys)
    if options.junit:
        reports.write_junit(options.junit, verdicts)
    if options.scores:
        reports.write_scores(options.scores, verdicts)
    return int(any(verdict.failure for verdict in verdicts))
