import pytest

import tensorlite

AS_MAIN = """
    import os, pickle, sys
    import sibling

    class Mine: ...

    print(sys.argv, __name__, __file__, __spec__, sys.path[0], os.getcwd(), sibling.VALUE)
    print(sorted(globals()))
    print(type(pickle.loads(pickle.dumps(Mine()))))
    sys.exit(3)
"""


@pytest.mark.parametrize(
    "source",
    [
        AS_MAIN,
        "def f():\n    1 / 0\ntry:\n    f()\nfinally:\n    [][0]",
        "x = (",
        "raise SystemExit('no')",
        "raise KeyboardInterrupt",
        b"# coding: latin-1\nprint(ascii('\xe9'))",
    ],
    ids=["main", "traceback", "syntax", "exit", "interrupt", "encoding"],
)
def test_a_script_runs_as_under_python(course, source):
    course.write("week1/lesson", source)
    course.write("week1/sibling.py", "VALUE = 7")
    call = ["./week1/lesson", "--", "--help", "a b"]
    ours, pythons = course.tensorlite("run", *call), course.python(*call)
    assert (ours.returncode, ours.stdout, ours.stderr) == (
        pythons.returncode,
        pythons.stdout,
        pythons.stderr,
    )


def test_version_and_help(course):
    version = course.python("-m", "tensorlite", "--version").stdout
    assert version == f"tensorlite {tensorlite.__version__}\n"
    assert "no sandbox" in " ".join(course.tensorlite("check", "--help").stdout.split())


def test_run_loads_nothing_that_only_check_needs(course):
    course.write("a.py", "import sys; print({'argparse', 'subprocess'} & set(sys.modules))")
    assert course.tensorlite("run", "a.py").stdout == "set()\n"


def test_every_spelling_gives_tensorlites_own_modules(course):
    course.write(
        "a.py",
        """
        import importlib, importlib.util, sys
        import torch.nn.functional as F
        import torch.utils.data.dataset
        from torch import linalg, nn, optim
        from torch.autograd.variable import Variable
        from torch.nn.init import *
        from torch.optim.lr_scheduler import StepLR
        import tensorlite

        assert torch is tensorlite and F is tensorlite.nn.functional and callable(zeros_)
        assert importlib.import_module("torch.autograd") is tensorlite.autograd
        for name in [name for name in sys.modules if name.split(".")[0] == "torch"]:
            own = name.replace("torch", "tensorlite", 1)
            assert sys.modules[name] is sys.modules[own]
            assert sys.modules[name].__spec__.name == sys.modules[name].__name__ == own
        assert importlib.util.find_spec("torch") and importlib.util.find_spec("torch.cuda")
        assert importlib.util.find_spec("torch.fft") is None
        print(nn.Linear(2, 1))
        import torch.fft
        """,
    )
    done = course.tensorlite("run", "a.py")
    assert done.stdout == "Linear(in_features=2, out_features=1, bias=True)\n", done.stderr
    assert "No module named 'torch.fft': PyTorch has it, but tensorlite lacks it" in done.stderr


def test_only_install_as_torch_takes_the_name_and_never_from_pytorch(course):
    course.write(
        "a.py",
        """
        import sys, types, tensorlite
        assert "torch" not in sys.modules
        sys.modules["torch"] = types.ModuleType("torch")
        try:
            tensorlite.install_as_torch()
        except RuntimeError as error:
            print(error)
        del sys.modules["torch"]
        tensorlite.install_as_torch()
        tensorlite.install_as_torch()
        import torch
        assert torch is tensorlite
        """,
    )
    done = course.python("a.py")
    assert done.returncode == 0, done.stderr
    assert "PyTorch is already imported" in done.stdout


def test_multiprocessing_children_get_the_alias(course):
    course.write(
        "a.py",
        """
        import multiprocessing
        import torch.nn.functional as F
        import torch

        def work(x):
            return torch.__name__, F.relu(x)

        if __name__ == "__main__":
            for method in ("spawn", "forkserver"):
                with multiprocessing.get_context(method).Pool(1) as pool:
                    print(*pool.apply_async(work, [torch.tensor([-1, 2])]).get(60))
        """,
    )
    done = course.tensorlite("run", "a.py")
    assert done.stdout == "tensorlite tensor([0, 2])\n" * 2, done.stderr


LIBRARIES = """
import einops, matplotlib.figure, pandas, scipy.special, scipy.stats
import sklearn.linear_model, sklearn.metrics, sklearn.model_selection
"""
ALIAS = "import tensorlite; tensorlite.install_as_torch()"
USES = """
import torch
from einops.layers.torch import EinMix, Rearrange, Reduce

x = torch.arange(6.0).view(3, 2)
assert scipy.special.softmax(torch.zeros(2)).tolist() == [0.5, 0.5]
assert scipy.stats.rankdata(x[:, 0]).tolist() == [1, 2, 3]
assert sklearn.metrics.accuracy_score(torch.tensor([0, 1]), torch.tensor([0, 0])) == 0.5
assert sklearn.linear_model.LinearRegression().fit(x, x.sum(1)).score(x, x.sum(1)) > 0.999
train, test = sklearn.model_selection.train_test_split(x, test_size=1, shuffle=False)
assert torch.equal(train, x[:2]) and torch.equal(test, x[2:])
axes = matplotlib.figure.Figure().subplots()
assert axes.plot(x[:, 0], x[:, 1])[0].get_xydata().tolist() == x.tolist()
assert axes.imshow(x).get_array().tolist() == x.tolist()
assert axes.hist(x.flatten(), 2)[0].tolist() == [3, 3]
assert pandas.DataFrame({"a": x[:, 0]})["a"].tolist() == [0, 2, 4]
assert pandas.Series(x[:, 1]).sum() == 9

assert torch.equal(einops.rearrange(x, "a b -> (b a)"), x.T.flatten())
assert torch.equal(einops.reduce(x, "a b -> b", "max"), x[2])
assert torch.equal(einops.repeat(x, "a b -> (2 a) b"), x.repeat(2, 1))
assert torch.equal(einops.einsum(x, x, "a b, c b -> a c"), x @ x.T)
model = torch.nn.Sequential(
    Rearrange("a b -> b a"), EinMix("b a -> b c", "a c", a=3, c=4), Reduce("b c -> ", "sum")
)
model(x).backward()
assert torch.equal(model[1].weight.grad, x.sum(1, keepdim=True).expand(3, 4))
"""


@pytest.mark.parametrize("order", [(LIBRARIES, ALIAS), (ALIAS, LIBRARIES)], ids=["before", "after"])
def test_libraries_that_look_for_torch_work(course, order):
    course.write("a.py", "\n".join([*order, USES]))
    done = course.python("a.py")
    assert done.returncode == 0, done.stderr
