"""Seeded random programs of views, writes and backward passes, run line by line beside PyTorch."""

import random
import re

import pytest
import torch

import tensorlite
from tests.parity.compare import assert_same_values, attempt, raised_on_purpose

LINES = 25
LEAVES = 3

# Listed: where PyTorch refuses a write that has a plain meaning, tensorlite may carry it out.
ONLY_PYTORCH_REFUSES = re.compile("created in no_grad mode|returns multiple views")


class Program:
    """Writes one line at a time, to suit the tensors that PyTorch has made so far."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.ours, self.theirs = {"torch": tensorlite}, {"torch": torch}
        self.names, self.lines = [], []

    def pick(self, shape=None):
        """The name of a tensor, more likely a recent one, or a number if none has that shape."""
        names = [name for name in self.names if shape in (None, self.theirs[name].shape)]
        return self.rng.choice(names + names[-3:]) if names else "0.5"

    def start(self):
        shape = self.rng.choice([(2, 3), (3, 3), (2, 3, 2), (4,)])
        values = torch.tensor([self.rng.uniform(-1, 1) for _ in range(torch.Size(shape).numel())])
        tracked = len(self.names) < LEAVES - 1
        code = f"torch.tensor({values.view(shape).tolist()}, dtype=torch.float64)"
        return f"{code}.requires_grad_({tracked})"

    def view(self, name):
        shape, rng = self.theirs[name].shape, self.rng
        choices = [".unsqueeze(0)", ".reshape(-1)", ".detach()", "[...]", ".squeeze()"]
        if shape:
            dim = rng.randrange(len(shape))
            at, before = rng.randrange(shape[dim]), ":, " * dim
            choices += [
                f"[{before}{at}]", f"[{before}{at}:]", f"[{before}::2]", f".transpose(0, {dim})",
                f".narrow({dim}, 0, {at + 1})", f".unfold({dim}, {shape[dim] - at}, {shape[dim]})",
                f".unbind({dim})[{at}]", f".movedim({dim}, -1)", f"[{before}{at}]",
            ]  # fmt: skip
        if len(shape) > 1:
            choices.append(".diagonal(0, 0, 1)")
        return name + rng.choice(choices)

    def computation(self, name):
        other = self.pick(self.theirs[name].shape)
        return self.rng.choice([
            f"{name}.clone()", f"{name} + {other}", f"{name} * {other}", f"{name}.tanh()",
            f"{name} - 1", f"{name}.sum(-1)", f"{name}.expand(2, *{name}.shape) + 1",
            f"{name}.contiguous()", f"{name}.clone()",
        ])  # fmt: skip

    def write(self, name):
        shape = self.theirs[name].shape
        other = self.pick(shape)
        choices = [
            f".add_({other}.clone())", f".mul_({other}.clone())", f".copy_({other}.clone())",
            f".add_({other})", ".mul_(0.5)", ".zero_()", ".fill_(0.25)", ".tanh_()", ".neg_()",
            ".data.mul_(0.5)", f".masked_fill_({other} > 0, 0.75)",
        ]  # fmt: skip
        if shape:
            choices += [
                f"[0] = {self.pick(shape[1:])} * 1",
                f"[[0]] = {other}[-1] * 1",
                "[-1] += 1",
            ]
        return name + self.rng.choice(choices)

    def next_line(self):
        rng, fresh = self.rng, f"t{len(self.names)}"
        if len(self.names) < LEAVES:
            return f"{fresh} = {self.start()}"
        name = self.pick()
        tracked = self.theirs[name].requires_grad
        is_protected = tracked and self.root_of(name).is_leaf
        kind = rng.choices(["view", "compute", "write", "backward", "retain"], [6, 5, 6, 2, 1])[0]
        if kind == "write" and is_protected and rng.random() < 0.8:
            kind = "compute"
        if kind == "backward" and tracked:
            return self.backward(name)
        # Listed: an unrecorded write makes PyTorch route a view's gradient past its parent view.
        if kind == "retain" and tracked and self.theirs[name]._base is None:
            return f"{name}.retain_grad()"
        if kind == "write":
            line = self.write(name)
        else:
            line = f"{fresh} = {(self.view if kind == 'view' else self.computation)(name)}"
        return f"with torch.no_grad(): {line}" if rng.random() < 0.08 else line

    def root_of(self, name):
        tensor = self.theirs[name]
        return tensor if tensor._base is None else tensor._base

    def backward(self, name):
        weights = f"torch.arange(1, {name}.numel() + 1).view({name}.shape)"
        return f"({name} * {weights}).sum().backward(retain_graph=True)"

    def run(self, line):
        """Run `line` in both libraries. False if their states can no longer be compared."""
        self.lines.append(line)
        theirs = attempt(torch, lambda: exec(line, self.theirs))
        if theirs is None and f"t{len(self.names)}" in self.theirs:
            self.names.append(f"t{len(self.names)}")
        if theirs is not None and ONLY_PYTORCH_REFUSES.search(str(theirs)):
            return False
        ours = attempt(tensorlite, lambda: exec(line, self.ours))
        if theirs is None:
            assert ours is None, f"raised {ours!r}"
            return all(self.compare(name) for name in self.names)
        assert type(ours) is type(theirs), f"gave {ours!r}, but PyTorch raises {theirs!r}"
        assert raised_on_purpose(ours), f"{ours!r} leaked out"
        return "backward" not in line  # how far a failed walk got is nobody's promise

    def compare(self, name):
        ours, theirs = self.ours[name], self.theirs[name]
        assert_same_values(ours, theirs, 1000)
        assert ours.requires_grad == theirs.requires_grad, f"{name}.requires_grad"
        their_grad = attempt(torch, lambda: theirs.grad)
        if isinstance(their_grad, Exception) or isinstance(
            attempt(torch, lambda: theirs.grad_fn), Exception
        ):
            return False  # a view that PyTorch will no longer look at
        our_grad = attempt(tensorlite, lambda: ours.grad)
        assert (our_grad is None) == (their_grad is None), f"{name}.grad is {our_grad}"
        if their_grad is not None:
            assert_same_values(our_grad, their_grad, 1000)
        return True


def run_program(seed):
    program = Program(seed)
    try:
        if all(program.run(program.next_line()) for _ in range(LINES)):
            tracked = [name for name in program.names if program.theirs[name].requires_grad]
            all(program.run(program.backward(name)) for name in tracked[-4:])
    except AssertionError as error:
        return f"seed {seed}: {error}\n" + "\n".join(program.lines)
    return None


@pytest.mark.parametrize("first_seed", range(0, 300, 50))
def test_random_programs_match_pytorch(first_seed):
    failures = list(filter(None, map(run_program, range(first_seed, first_seed + 50))))
    if failures:
        pytest.fail(f"{len(failures)} differ; the shortest:\n{min(failures, key=len)}", False)
