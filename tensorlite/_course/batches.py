"""Working through many lessons in parallel."""

import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from . import processes, reports
from .verdicts import LessonError, Verdict

Task = Callable[[Verdict], None]


def _judge(lesson: Path, task: Task) -> Verdict:
    verdict, start = Verdict(lesson), time.monotonic()
    try:
        task(verdict)
    except LessonError as error:
        verdict.failure = error
    except OSError as error:
        verdict.failure = LessonError(str(error))
    verdict.seconds = time.monotonic() - start
    return verdict


def judge_all(lessons: list[Path], task: Task, jobs: int | None, names_keys: bool) -> list[Verdict]:
    """Let `task` fill in a verdict for each lesson. Print each as it comes, then a summary."""
    pool = ThreadPoolExecutor(jobs or max(2, os.cpu_count() or 2))
    try:
        futures = [pool.submit(_judge, lesson, task) for lesson in lessons]
        for future in as_completed(futures):
            reports.show_verdict(future.result(), names_keys)
    finally:
        processes.interrupted.set()
        pool.shutdown(cancel_futures=True)
    verdicts = [future.result() for future in futures]
    reports.show_summary(verdicts)
    return verdicts
