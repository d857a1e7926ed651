"""The shape of the package: which way imports point, what loads when, and what is public."""

import ast
import inspect
import subprocess
import sys
from pathlib import Path

import pytest

import tensorlite
from tensorlite._dispatch import is_op
from tensorlite._ops.names import NameMethods
from tensorlite._ops.sparsity import SparsityMethods
from tests.table import ROWS

PACKAGE = Path(tensorlite.__file__).parent

# From the bottom up. A module may import from its own layer and from those below.
LAYERS = [
    {"_core", "_moved"},
    {"_kernels", "_source"},
    {"_dispatch"},
    {"_autograd"},
    {"_ops"},
    {"_tensor"},
    {
        "__init__",
        "_constructors",
        "_files",
        "_meta",
        "_placement",
        "_settings",
        "_simulation",
        "pickling",
    },
    {"_C", "accelerator", "autograd", "backends", "candle", "cuda", "linalg", "mps", "overrides"}
    | {"random", "return_types", "safetensors", "special", "testing", "torch_version", "version"}
    | {"xpu"},
    {"_named", "nn", "optim", "serialization", "sparse", "utils", "hub", "distributions"}
    | {"amp", "distributed", "func", "functional", "ops", "jit", "multiprocessing"},
    {"vision"},
    {"viz", "_notes"},
    {"_course", "__main__", "absent"},
]
LAYER_OF = {part: level for level, parts in enumerate(LAYERS) for part in parts}

# The only files that import upward, and then only inside a function, on first use.
LOAD_ON_FIRST_USE = {
    "_ops/names/rename_align.py", "_ops/printing/text.py", "_ops/sparsity/accessors.py",
    "_core/tracebacks.py",
}  # fmt: skip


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
        layer = LAYER_OF["amp" if path.name == "amp.py" else path.parts[0].removesuffix(".py")]
        tree = ast.parse(file.read_text("utf-8"))
        for parts, in_function in imports_in(tree, ("tensorlite", *path.parts[:-1])):
            part = parts[1] if len(parts) > 1 and parts[1] in LAYER_OF else "__init__"
            is_lazy = in_function and path.as_posix() in LOAD_ON_FIRST_USE
            if parts[0] == "tensorlite" and LAYER_OF[part] > layer and not is_lazy:
                upward.append(f"{path} imports {'.'.join(parts)}")
    assert upward == []


def test_a_plain_import_loads_nothing_from_above_and_no_extra():
    code = (
        "import sys, numpy; before = set(sys.modules); import tensorlite;"
        "print(*set(sys.modules) - before)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    parts = {name.split(".")[1] for name in loaded if name.startswith("tensorlite.")}
    assert max(LAYER_OF[part] for part in parts) == LAYER_OF["__init__"]
    assert {name.split(".")[0] for name in loaded} - sys.stdlib_module_names == {"tensorlite"}


def test_type_checkers_are_told_of_every_lazy_name():
    tree = ast.parse((PACKAGE / "__init__.py").read_text("utf-8"))
    block, _ = [node for node in tree.body if isinstance(node, ast.If)]
    told = {alias.asname for statement in block.body for alias in statement.names}
    assert told == {*tensorlite._SUBMODULES, *tensorlite._LAZY_NAMES}


def public_ops():
    """The name of every function and method that is an op, with the op."""
    for owner in (tensorlite, tensorlite.Tensor, tensorlite.linalg, tensorlite.special):
        for name in dir(owner):
            value = inspect.getattr_static(owner, name, None)
            if not name.startswith("_") and is_op(value):
                yield name, value


# These have no value to compare, or PyTorch 2.13 cannot run them here. Each has tests of its own.
WITHOUT_A_ROW = {"cuda", "pin_memory", "register_hook", "retain_grad", "backward", "to_dlpack"}
# PyTorch 2.13 has no names, and tests/parity/test_sparse.py compares the others.
WITHOUT_A_ROW |= {*vars(NameMethods), *vars(SparsityMethods)}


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
        lambda: tensorlite.nn.CTCLoss,
        lambda: tensorlite.cuda.CUDAGraph,
        lambda: tensorlite.ones(1).stft,
    ],
)
def test_an_absent_name_says_that_tensorlite_lacks_it(reach):
    with pytest.raises(AttributeError, match="tensorlite lacks it"):
        reach()


def test_only_one_file_knows_that_a_tensor_is_lazy():
    secrets = {"_window", "_known_layout", "_known_storage"}
    knowing = {
        file.relative_to(PACKAGE).as_posix()
        for file in PACKAGE.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.Attribute) and node.attr in secrets
    }
    assert knowing == {"_core/base.py"}
