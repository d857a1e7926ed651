"""Running a few lines as a user's own file, to see the error that they end with."""

import itertools
import linecache

import numpy as np
import pytest

import tensorlite as torch
from tensorlite import candle, nn

_numbers = itertools.count()


def error_of(source, **names):
    filename = f"<lesson {next(_numbers)}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    scope = {"np": np, "torch": torch, "nn": nn, "F": nn.functional, "candle": candle}
    scope |= {"x": torch.ones(2, 3), "y": torch.ones(4, 3), "v": torch.ones(2)}
    scope |= {"w": torch.ones(3, requires_grad=True), "c": candle.from_torch(torch.ones(2, 3))}
    with pytest.raises(Exception) as caught:
        exec(compile(source, filename, "exec"), scope | names)
    return caught.value


def note_of(source, **names):
    """The notes on one line, with single spaces."""
    return " ".join(" ".join(getattr(error_of(source, **names), "__notes__", ())).split())
