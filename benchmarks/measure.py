"""Timing rivals side by side, and printing the result as a Markdown table."""

import os
import statistics
import subprocess
import sys
import time
import timeit
from collections.abc import Callable, Iterable, Sequence

ROUNDS = 9
BATCHES, BATCH_SECONDS = 5, 0.002
# Long enough for the other library's idle threads to stop spinning.
PAUSE_SECONDS = 0.12


def typical(rounds: Sequence[Sequence[float]]) -> list[float]:
    """The round in which the first rival's figure over the second's is the median.

    A shared machine changes speed from second to second, so only neighbouring figures compare.
    """
    return list(sorted(rounds, key=lambda figures: figures[0] / figures[1])[len(rounds) // 2])


def race(*timers: timeit.Timer, pause: bool = False) -> list[float]:
    """Seconds per call of each. They take turns, and a turn is the best of a few short batches."""
    counts = []
    for timer in timers:
        timer.timeit(2)
        counts.append(max(1, int(BATCH_SECONDS / (timer.timeit(3) / 3))))

    def turn(timer: timeit.Timer, count: int) -> float:
        if pause:
            time.sleep(PAUSE_SECONDS)
        return min(timer.repeat(BATCHES, count)) / count

    rounds = [list(map(turn, timers, counts)) for _ in range(ROUNDS)]
    return typical(rounds) if len(timers) > 1 else min(rounds)


def race_calls(*calls: Callable[[], object], pause: bool = False) -> list[float]:
    """`race` for functions."""
    return race(*map(timeit.Timer, calls), pause=pause)


def output_of(code: str, *args: str) -> str:
    """What a fresh interpreter prints. It may cache bytecode, as an installed library has."""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    return subprocess.check_output([sys.executable, "-c", code, *args], env=environment, text=True)


def run_process(code: str) -> tuple[float, float]:
    """Seconds and peak megabytes of a fresh interpreter that runs `code`. Linux only."""
    report = "\nprint([line for line in open('/proc/self/status') if 'VmHWM' in line][0])"
    start = time.perf_counter()
    output = output_of(code + report)
    return time.perf_counter() - start, int(output.split()[-2]) / 1024


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str | float]]) -> None:
    """Print each row as it comes."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        cells = [cell if isinstance(cell, str) else _three_digits(cell) for cell in row]
        print(f"| {' | '.join(cells)} |", flush=True)


def _three_digits(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def print_race(
    title: str, rivals: Sequence[str], unit: str, results: Iterable[tuple[str, Sequence[float]]]
) -> None:
    """A table of times, with the first rival's as a multiple of the second's."""
    scale = {"µs": 1e6, "ms": 1e3}[unit]

    def rows() -> Iterable[Sequence[str | float]]:
        ratios = []
        for name, seconds in results:
            ratios.append(seconds[0] / seconds[1])
            yield [name, *[value * scale for value in seconds], ratios[-1]]
        mean = statistics.geometric_mean(ratios)
        yield ["**geometric mean**", *[""] * len(rivals), f"**{mean:.2f}**"]

    print_table(title, ["", *[f"{rival}, {unit}" for rival in rivals], "ratio"], rows())
