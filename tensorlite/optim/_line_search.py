"""How far to go along a direction: until the loss has fallen enough, and the slope has flattened.

Those are the strong Wolfe conditions. The search is that of Nocedal and Wright's Numerical
Optimization: lengthen the step until a good one is bracketed, and then narrow the bracket.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from .._tensor import Tensor

_ENOUGH_FALL, _ENOUGH_FLATTENING = 1e-4, 0.9  # as shares of the slope at the start
_SMALLEST_MOVE = 1e-9


class Trial(NamedTuple):
    """What was found at one distance along the direction."""

    distance: float
    loss: float
    slope: float
    grad: Tensor


def _lowest_point(a: Trial, b: Trial, nearest: float, farthest: float) -> float:
    """Where the cubic through two trials has its minimum, within bounds."""
    a, b = (a, b) if a.distance <= b.distance else (b, a)
    width = b.distance - a.distance
    bend = a.slope + b.slope - 3 * (b.loss - a.loss) / width if width else math.nan
    square = bend * bend - a.slope * b.slope
    root = math.sqrt(square) if square >= 0 else math.nan
    divisor = b.slope - a.slope + 2 * root
    if not divisor or not math.isfinite(divisor):
        return (nearest + farthest) / 2
    return min(max(b.distance - width * ((b.slope + root - bend) / divisor), nearest), farthest)


def strong_wolfe(
    try_at: Callable[[float], Trial], start: Trial, guess: float, stride: float, budget: int
) -> Trial:
    """The best of at most `budget` trials after the first. `stride` is the direction's size."""

    def is_too_high(trial: Trial) -> bool:
        return trial.loss > start.loss + _ENOUGH_FALL * trial.distance * start.slope

    def is_flat(trial: Trial) -> bool:
        return abs(trial.slope) <= -_ENOUGH_FLATTENING * start.slope

    last, trial = start, try_at(guess)
    for spent in range(budget):
        if is_too_high(trial) or (spent > 1 and trial.loss >= last.loss):
            break
        if is_flat(trial):
            return trial
        if trial.slope >= 0:
            break
        nearest = trial.distance + 0.01 * (trial.distance - last.distance)
        last, trial = trial, try_at(_lowest_point(last, trial, nearest, 10 * trial.distance))
    else:
        return start if start.loss <= trial.loss else trial

    low, high = (last, trial) if last.loss <= trial.loss else (trial, last)
    was_near_an_end = False
    for _ in range(budget - spent):
        near, far = sorted((low.distance, high.distance))
        if (far - near) * stride < _SMALLEST_MOVE:
            break
        distance, margin = _lowest_point(low, high, near, far), 0.1 * (far - near)
        is_near_an_end = min(far - distance, distance - near) < margin
        if is_near_an_end and (was_near_an_end or not near < distance < far):
            distance = min(max(distance, near + margin), far - margin)  # or it would crawl
            is_near_an_end = False
        trial, was_near_an_end = try_at(distance), is_near_an_end
        if is_too_high(trial) or trial.loss >= low.loss:
            low, high = (low, trial) if low.loss <= trial.loss else (trial, low)
        elif is_flat(trial):
            return trial
        else:
            has_overshot = trial.slope * (high.distance - low.distance) >= 0
            low, high = trial, low if has_overshot else high
    return low
