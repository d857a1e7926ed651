"""`tensorlite check`: find the lessons, check them in parallel, and report."""

import io
import os
import signal
import sys
import time
import warnings
from argparse import Namespace
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from . import processes, reports
from .notebooks import check_notebook
from .scripts import check_script, expected_file
from .verdicts import LessonError, Verdict

_CHECKERS = {".py": check_script, ".ipynb": check_notebook}


class _UsageError(Exception):
    """The call is wrong, whatever the lessons print."""


def _lessons_under(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "__")):
            continue
        if not path.is_dir():
            if path.suffix.lower() in _CHECKERS:
                yield path
        elif not path.is_symlink() and not (path / "pyvenv.cfg").exists():
            yield from _lessons_under(path)


def _find_lessons(paths: list[Path]) -> list[Path]:
    lessons: dict[str, Path] = {}
    for path in paths:
        if not path.exists():
            raise _UsageError(f"{path} does not exist")
        if not path.is_dir() and path.suffix.lower() not in _CHECKERS:
            raise _UsageError(f"{path} is neither a .py script nor an .ipynb notebook")
        found = list(_lessons_under(path)) if path.is_dir() else [path]
        if not found:
            raise _UsageError(f"{path} holds no .py script and no .ipynb notebook")
        for lesson in found:
            lessons.setdefault(os.path.abspath(lesson), lesson)
    return list(lessons.values())


def _check_destinations(lessons: list[Path], options: Namespace) -> None:
    if options.expected and options.expected.is_file():
        raise _UsageError(f"--expected takes a folder, but {options.expected} is a file")
    if options.junit and options.junit.is_dir():
        raise _UsageError(f"--junit takes a file, but {options.junit} is a folder")
    owners: dict[Path, Path] = {}
    for script in (lesson for lesson in lessons if lesson.suffix.lower() == ".py"):
        expected = expected_file(script, options.expected)
        if (other := owners.setdefault(expected.resolve(), script)) is not script:
            raise _UsageError(
                f"{other} and {script} would share {expected}: check them separately, or give "
                "each folder its own expected/ and leave out --expected"
            )


def _judge(lesson: Path, options: Namespace) -> Verdict:
    start, updated, failure = time.monotonic(), False, None
    try:
        updated = _CHECKERS[lesson.suffix.lower()](lesson, options)
    except LessonError as error:
        failure = error
    except OSError as error:
        failure = LessonError(str(error))
    return Verdict(lesson, time.monotonic() - start, updated, failure)


def _judge_all(lessons: list[Path], options: Namespace) -> list[Verdict]:
    pool = ThreadPoolExecutor(options.jobs)
    try:
        futures = [pool.submit(_judge, lesson, options) for lesson in lessons]
        for future in as_completed(futures):
            reports.show_verdict(future.result())
        return [future.result() for future in futures]
    finally:
        processes.interrupted.set()
        pool.shutdown(cancel_futures=True)


def check(options: Namespace) -> int:
    """Carry out the command, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a diff may not fit the locale
    warnings.filterwarnings("ignore", module="<unknown>")  # from parsing a lesson's source
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, signal.default_int_handler)  # the terminal was closed
    try:
        lessons = _find_lessons(options.paths)
        _check_destinations(lessons, options)
        verdicts = _judge_all(lessons, options)
        reports.show_summary(verdicts)
        if options.junit:
            reports.write_junit(options.junit, verdicts)
    except (_UsageError, OSError) as error:
        print(f"tensorlite check: error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("tensorlite check: interrupted", file=sys.stderr)
        return 130
    return int(any(verdict.failure for verdict in verdicts))
