"""The one way into every op: modes, subclasses, spellings and warnings."""

import contextvars
import inspect
import re
import subprocess
import sys
import threading
import warnings

import numpy as np
import pytest

import tensorlite as torch
from tensorlite._dispatch import is_op
from tensorlite.overrides import TorchFunctionMode, has_torch_function
from tests.table import TABLE
from tests.table.rows import tensors_in

# Rows that only read an attribute, or are about a setting.
NO_OP = re.compile(r"^[^(]*$|default_device|printoptions|_seed\(")


class Seen(TorchFunctionMode):
    def __init__(self):
        self.calls = []

    def __torch_function__(self, func, types, args=(), kwargs=None):
        result = func(*args, **kwargs)
        self.calls.append((func, kwargs, result))
        return result

    @property
    def names(self):
        return [func.__name__ for func, _, _ in self.calls]


class Mine(torch.Tensor):
    pass


def test_a_mode_sees_the_ops_that_the_user_called():
    x, w, b = torch.ones(2, 3), torch.ones(3, 4, requires_grad=True), torch.ones(4)
    with Seen() as seen:
        ((x @ w + b) * 2 - 1).relu().sum()
    assert seen.names == ["matmul", "add", "mul", "sub", "relu", "sum"]
    layer = torch.nn.Linear(3, 2)
    with Seen() as seen:
        layer(x).sum(axis=0)[0].backward()
    assert seen.names == ["linear", "sum", "__getitem__", "backward"]
    assert seen.calls[1][:2] == (torch.sum, {"dim": 0})


@pytest.mark.parametrize("family", [family for family, rows in TABLE.items() if rows])
def test_a_mode_sees_every_row_of_the_table(family):
    """Each tensor that a row gives was given by an op that the mode saw."""
    unseen = []
    for row in TABLE[family]:
        for dtype, variant in row.cases():
            inputs = [torch.tensor(a).to(getattr(torch, dtype)) for a in row.data(dtype, variant)]
            inputs = row.lay_out(inputs, variant)
            try:
                with Seen() as seen:
                    result = row.run(torch, inputs)
            except Exception:
                continue
            known = {id(t) for t in tensors_in([inputs, [call[2] for call in seen.calls]])}
            if not (seen.calls or NO_OP.search(row.code)) or not known >= set(
                map(id, tensors_in(result))
            ):
                unseen.append(str(row))
            break
    assert unseen == []


def test_every_public_method_and_functional_is_an_op():
    for owner in (torch.Tensor, torch.nn.functional, torch.linalg, torch.special):
        members = {name: getattr(owner, name) for name in dir(owner) if not name.startswith("_")}
        assert [n for n, f in members.items() if inspect.isfunction(f) and not is_op(f)] == []


def test_the_dialects_methods_are_ops():
    with Seen() as seen:
        (torch.candle.Tensor.new([1.0]) * 2).sum_all()
    assert seen.names == ["new", "__mul__", "sum_all"]


def test_modes_nest_and_belong_to_their_thread():
    with Seen() as outer, Seen() as inner:
        assert has_torch_function(())
        thread = threading.Thread(target=torch.zeros, args=(1,))
        thread.start()
        thread.join()
        torch.ones(1)
    assert (outer.names, inner.names, has_torch_function(())) == (["ones"], ["ones"], False)


def test_a_plain_program_has_no_client():
    code = """if True:
        import io, tensorlite as torch
        from tensorlite._dispatch.client import clients
        layer = torch.nn.Linear(1, 1)
        layer(torch.ones(1)).backward()
        torch.save(layer, io.BytesIO())
        with torch.overrides.TorchFunctionMode():
            assert clients
        assert not clients"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_failing_op_runs_once():
    calls = []

    def failing(value):
        calls.append(value)
        raise TypeError("mine")

    with pytest.raises(TypeError, match="mine"):
        torch.ones(1, names=("N",)).apply_(callable=failing)
    assert calls == [1]


def test_ops_keep_a_subclass_but_not_parameter():
    x = torch.ones(2, 2).as_subclass(Mine)
    results = [x + 1, 1 - x, x.T, x[0], x.data, torch.cat([torch.ones(1, 2), x]), *x.max(0), *x]
    results += [np.sin(x), x * np.ones(2)]
    assert {type(result) for result in results} == {Mine}
    assert type(np.sin(torch.nn.Parameter(torch.ones(1), False))) is torch.Tensor
    assert type(torch.nn.Parameter(torch.ones(1)) * 2) is torch.Tensor
    assert (has_torch_function([x]), has_torch_function([torch.ones(1)])) == (True, False)


def test_a_subclass_sees_neither_inner_ops_nor_gradient_rules():
    seen = []

    class Logged(torch.Tensor):
        @classmethod
        def __torch_function__(cls, func, types, args=(), kwargs=None):
            seen.append(func.__name__)
            return super().__torch_function__(func, types, args, kwargs)

    w = torch.ones(1, 2, requires_grad=True)
    torch.nn.functional.linear(Logged([[1.0, 2.0]]), w).sum().backward()
    assert (seen, type(w.grad), w.grad.tolist()) == (
        ["linear", "sum", "backward"],
        torch.Tensor,
        [[1, 2]],
    )


def test_unrelated_subclasses_do_not_mix():
    other = type("Other", (torch.Tensor,), {})
    with pytest.raises(TypeError, match=r"no implementation found for 'torch\.add'"):
        torch.add(Mine([1.0]), other([1.0]))


@pytest.mark.parametrize(
    "code",
    [
        "torch.ones(1).var()",
        "torch.add(x, x, out=torch.ones(5))",
        "torch.nn.MSELoss()(x, x[:, None])",
        "x.as_subclass(Mine)[x.byte()]",
    ],
)
def test_a_warning_points_at_the_callers_line(code):
    with pytest.warns(UserWarning) as caught:
        eval(compile(code, "lesson.py", "eval"), globals() | {"x": torch.ones(2)})
    assert {warning.filename for warning in caught} == {"lesson.py"}


def test_an_op_leaves_the_callers_context_variables_in_sight():
    """Free-threaded Python keeps the filters of `catch_warnings` in one."""
    variable, seen = contextvars.ContextVar("mine", default="hidden"), []
    variable.set("in sight")
    with warnings.catch_warnings(action="always"):
        warnings.showwarning = lambda *warning: seen.append(variable.get())
        torch.ones(1).var()
        torch.add(torch.ones(1), 1, out=torch.ones(5))
    assert seen == ["in sight"] * 2


def test_a_subclass_that_needs_torch_dispatch_is_refused():
    with pytest.raises(TypeError, match="tensorlite lacks"):
        type("Logged", (torch.Tensor,), {"__torch_dispatch__": None})


def test_numpys_reshape_falls_back_when_its_order_is_refused():
    assert np.reshape(torch.arange(4), (2, 2)).tolist() == [[0, 1], [2, 3]]
