"""The shape of the package: which way imports point, what loads when, and what is public."""

import ast
import inspect
import subprocess
import sys
from pathlib import Path

import pytest

import tensorlite
from tensorlite._ops.absent import AbsentAttributes
from tests.table import ROWS

PACKAGE = Path(tensorlite.__file__).parent

# From the bottom up. A module may import from its own floor and from those below.
FLOORS = [
    {"_core"},
    {"_kernels"},
    {"_autograd"},
    {"_ops"},
    {"_tensor"},
    {"__init__", "_constructors", "_files", "_settings"},
    {"_named", "accelerator", "autograd", "backends", "candle", "cuda", "linalg", "mps", "random"}
    | {"return_types", "safetensors", "sparse", "special", "testing", "torch_version"}
    | {"version"},
    {"nn", "optim", "serialization", "utils"},
    {"viz"},
    {"_course", "__main__"},
]
FLOOR_OF = {room: level for level, rooms in enumerate(FLOORS) for room in rooms}

# The only files that import upward, and then only inside a function, on first use.
DOORS = {"_ops/doors.py"}


def imports_in(node, package, in_function=False):
    """Each tensorlite module that `node` imports when it runs, and whether a function does it."""
    if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return
    if isinstance(node, ast.ImportFrom):
        base = package[: len(package) + 1 - node.level] if node.level else ()
        for alias in node.names:
            yield (*base, *filter(None, (node.module or "").split(".")), alias.name), in_function
    elif isinstance(node, ast.Import):
        for alias in node.names:
            yield tuple(alias.name.split(".")), in_function
    for child in ast.iter_child_nodes(node):
        yield from imports_in(child, package, in_function or isinstance(node, ast.FunctionDef))


def test_imports_point_down():
    upward = []
    for file in PACKAGE.rglob("*.py"):
        path = file.relative_to(PACKAGE)
        floor = FLOOR_OF[path.parts[0].removesuffix(".py")]
        tree = ast.parse(file.read_text("utf-8"))
        for parts, in_function in imports_in(tree, ("tensorlite", *path.parts[:-1])):
            room = parts[1] if len(parts) > 1 and parts[1] in FLOOR_OF else "__init__"
            is_door = in_function and path.as_posix() in DOORS
            if parts[0] == "tensorlite" and FLOOR_OF[room] > floor and not is_door:
                upward.append(f"{path} imports {'.'.join(parts)}")
    assert upward == []


def test_a_plain_import_loads_nothing_from_above_and_no_extra():
    code = (
        "import sys, numpy; before = set(sys.modules); import tensorlite;"
        "print(*set(sys.modules) - before)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    rooms = {name.split(".")[1] for name in loaded if name.startswith("tensorlite.")}
    assert max(FLOOR_OF[room] for room in rooms) == FLOOR_OF["__init__"]
    assert {name.split(".")[0] for name in loaded} - sys.stdlib_module_names == {"tensorlite"}


def test_type_checkers_are_told_of_every_lazy_name():
    tree = ast.parse((PACKAGE / "__init__.py").read_text("utf-8"))
    [block] = [node for node in tree.body if isinstance(node, ast.If)]
    told = {alias.asname for statement in block.body for alias in statement.names}
    assert told == {*tensorlite._SUBMODULES, *tensorlite._LAZY_NAMES}


def public_ops():
    """The name of every function and method that is an op, with the op."""
    for owner in (tensorlite, tensorlite.Tensor, tensorlite.linalg, tensorlite.special):
        for name in dir(owner):
            value = inspect.getattr_static(owner, name, None)
            if not name.startswith("_") and hasattr(value, "__wrapped__"):
                yield name, value


# These have no value to compare, or PyTorch 2.13 cannot run them here. Each has tests of its own.
WITHOUT_A_ROW = {"cuda", "pin_memory", "register_hook", "retain_grad"}


def test_every_public_op_has_a_row_in_the_table():
    used = set().union(*[row.names() for row in ROWS])
    ops = list(public_ops())
    covered = {op for name, op in ops if name in used}
    assert {name for name, op in ops if op not in covered} - WITHOUT_A_ROW == set()
    assert len({op for name, op in ops if not name.endswith("_")} & covered) >= 330


def test_every_public_op_has_a_docstring():
    assert [name for name, op in public_ops() if not op.__doc__] == []


@pytest.mark.parametrize(
    "reach",
    [
        lambda: tensorlite.fft,
        lambda: tensorlite.linalg.eig,
        lambda: tensorlite.nn.LSTM,
        lambda: tensorlite.cuda.Event,
        lambda: tensorlite.ones(1).stft,
    ],
)
def test_an_absent_name_says_that_tensorlite_lacks_it(reach):
    with pytest.raises(AttributeError, match="tensorlite lacks it"):
        reach()


def test_the_list_of_absent_attributes_has_none_that_exists():
    listed = [name for name in vars(AbsentAttributes) if not name.startswith("_")]
    assert [name for name in listed if hasattr(tensorlite.Tensor, name)] == []
