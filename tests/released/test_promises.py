"""Programs written against a release keep working, and what it stored still opens whole."""

import enum
import json
import pickle
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import pytest

import tensorlite as torch
from tensorlite import candle
from tests.released.make import described, parameters_of, read, stored_values

RELEASES = sorted(Path(__file__).parent.glob("version_*"))
FILES = [file for release in RELEASES for file in sorted(release.glob("files/*"))]
NAMES = [
    line.split("\t")
    for release in RELEASES
    for line in (release / "names.tsv").read_text("utf-8").splitlines()
]


def breaks(old, new):
    """How calls that the `old` parameters allowed could fail with the `new`."""
    names = [parameter.strip("/.*=") for parameter in new]
    for place, parameter in enumerate(old):
        name, is_positional = parameter.strip("*="), parameter[0] not in "/.*"
        if parameter.startswith(("/", "...", "**")) or name in ("self", "cls"):
            continue
        if name not in names:
            if is_positional or not new[-1].startswith("**"):
                yield f"lost {name}"
        elif parameter.endswith("=") and not new[names.index(name)].endswith("="):
            yield f"requires {name}"
        elif is_positional and new[place : place + 1] not in ([name], [f"{name}="]):
            yield f"moved {name}"


def test_every_released_name_takes_what_it_took():
    faults = [
        f"{name} {fault}"
        for name, parameters, _ in NAMES
        # An enum's signature is Python's own, and changes with its version.
        if not isinstance(value := pkgutil.resolve_name(name), enum.EnumType)
        for fault in breaks(parameters.split(), parameters_of(value))
    ]
    assert len(NAMES) > 1500
    assert faults == []


def test_every_function_and_class_is_found_under_the_name_that_pickle_gave_it():
    faults = []
    for name, _, pickled_as in NAMES:
        if pickled_as:
            module, _, qualname = pickled_as.partition(":")
            try:
                found = pickle.loads(f"\x80\x04c{module}\n{qualname}\n.".encode("latin-1"))
            except (ImportError, AttributeError):
                found = None
            if not callable(found):
                faults.append(f"{name} as {pickled_as}")
    assert faults == []


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_a_stored_file_opens_whole(file):
    contents = json.loads((file.parents[1] / "contents.json").read_text("utf-8"))
    assert described(read(file)) == contents[file.name]


def test_new_pickles_name_public_paths_only():
    functions = [
        pkgutil.resolve_name(name)
        for name, _, old in NAMES
        if old and "." not in name.partition(":")[2]
    ]
    dialect = candle.Tensor.new([1.0])
    others = [
        torch.ones(1, names=("N",)),
        torch.Tensor.view,
        dialect,
        dialect.dtype(),
        dialect.shape(),
        dialect.layout(),
        dialect.device(),
    ]
    others.append(torch.nn.ReLU().register_forward_hook(print))
    others += [torch.no_grad(), torch.nn.ReLU().load_state_dict({}), torch.nn.Module.parameters]
    others += [torch.lstm, torch.gru_cell]
    private = []
    for value in [*stored_values().values(), *functions, *others, torch.finfo()]:
        pickled = pickle.dumps(value)
        pickle.loads(pickled)
        private += re.findall(rb"tensorlite[\w.]*\._[\w.]+", pickled)
    assert private == []


def test_a_pickle_names_a_public_path_before_that_module_is_imported():
    program = """
import pickle, sys, tensorlite as torch
try:
    torch.zeros(2, 2).inverse()
except RuntimeError as error:
    sys.stdout.buffer.write(pickle.dumps([error, torch.no_grad(), torch.eye(2).svd()]))
"""
    pickled = subprocess.run([sys.executable, "-c", program], capture_output=True).stdout
    assert isinstance(pickle.loads(pickled)[0], torch.linalg.LinAlgError)
    assert not re.search(rb"tensorlite[\w.]*\._", pickled)
