"""Optimisers and schedulers against PyTorch's."""

import io

import numpy as np
import pytest
import torch

import tensorlite

OPTIMIZERS = [
    *[
        (name, options)
        for name in ("SGD", "Adam", "AdamW", "RMSprop", "Adagrad", "Adadelta", "Adamax", "NAdam")
        for options in ({}, {"lr": 0.1, "weight_decay": 0.3, "maximize": True})
    ],
    ("RAdam", {}),
    ("RAdam", {"lr": 0.1, "weight_decay": 0.3, "maximize": True}),
    ("RAdam", {"weight_decay": 0.2, "decoupled_weight_decay": True, "betas": (0.5, 0.9)}),
    ("RAdam", {"eps": 0.1}),
    ("SGD", {"momentum": 0.9}),
    ("SGD", {"momentum": 0.9, "dampening": 0.2, "weight_decay": 0.1}),
    ("SGD", {"momentum": 0.9, "nesterov": True}),
    ("Adam", {"amsgrad": True, "betas": (0.3, 0.5), "eps": 0.01}),
    ("Adam", {"weight_decay": 0.2, "decoupled_weight_decay": True}),
    ("RMSprop", {"momentum": 0.5, "alpha": 0.8}),
    ("RMSprop", {"centered": True}),
    ("RMSprop", {"centered": True, "momentum": 0.5}),
    ("Adagrad", {"lr_decay": 0.1, "initial_accumulator_value": 2.0}),
    ("Adadelta", {"rho": 0.5}),
    ("NAdam", {"weight_decay": 0.2, "decoupled_weight_decay": True, "momentum_decay": 0.1}),
]


def build(lib, name, options, dtype="float32", shapes=((), (3, 5), (100,), (2,))):
    rng = np.random.default_rng(0)
    params = [lib.tensor(rng.normal(size=s).astype(dtype), requires_grad=True) for s in shapes]
    groups = [{"params": params[:1], "lr": 0.05}, {"params": params[1:]}]
    return params, getattr(lib.optim, name)(groups, **options)


def train(lib, params, optimizer, steps):
    """The last parameter never has a gradient."""
    for step in steps:
        rng = np.random.default_rng(step)
        for param in params[:-1]:
            param.grad = lib.tensor(rng.normal(size=tuple(param.shape))).to(param.dtype)
        optimizer.step()
    return np.concatenate([param.detach().numpy().ravel() for param in params])


@pytest.mark.parametrize(("dtype", "tolerance"), [("float32", 1e-6), ("float64", 1e-12)])
@pytest.mark.parametrize(("name", "options"), OPTIMIZERS)
def test_steps(name, options, dtype, tolerance):
    ours, theirs = (build(lib, name, options, dtype) for lib in (tensorlite, torch))
    np.testing.assert_allclose(
        train(tensorlite, *ours, range(8)), train(torch, *theirs, range(8)), tolerance, tolerance
    )
    assert repr(ours[1]) == repr(theirs[1])
    assert repr(type(ours[1])) == repr(type(theirs[1]))
    ours, theirs = ours[1].state_dict(), theirs[1].state_dict()
    assert repr(ours["param_groups"]) == repr(theirs["param_groups"])
    assert list(ours["state"]) == list(theirs["state"])
    for number, state in theirs["state"].items():
        assert list(ours["state"][number]) == list(state)
        for got, wanted in zip(ours["state"][number].values(), state.values(), strict=True):
            np.testing.assert_allclose(got.numpy(), wanted.numpy(), 1e-5, 1e-6, strict=True)


@pytest.mark.parametrize(("name", "options"), [o for o in OPTIMIZERS if o[0] == "SGD"])
def test_a_few_weights_match_to_the_last_digit(name, options):
    ours, theirs = (
        train(lib, *build(lib, name, options, shapes=((), (3, 5), (1,))), range(30))
        for lib in (tensorlite, torch)
    )
    np.testing.assert_array_equal(ours, theirs)


@pytest.mark.parametrize(("first", "second"), [(tensorlite, torch), (torch, tensorlite)])
@pytest.mark.parametrize(("name", "options"), OPTIMIZERS[::2])
def test_training_resumes_in_the_other_library(name, options, first, second):
    params, optimizer = build(first, name, options)
    train(first, params, optimizer, range(3))
    file = io.BytesIO()
    first.save([params, optimizer.state_dict()], file)
    moved, state = second.load(io.BytesIO(file.getvalue()))
    resumed = getattr(second.optim, name)([{"params": moved[:1]}, {"params": moved[1:]}])
    resumed.load_state_dict(state)
    np.testing.assert_allclose(
        train(second, moved, resumed, range(3, 6)),
        train(first, params, optimizer, range(3, 6)),
        atol=1e-6,
    )


SCHEDULES = [
    lambda s, o, **k: s.StepLR(o, 3, 0.7, **k),
    lambda s, o, **k: s.MultiStepLR(o, [0, 2, 2, 9], 0.3, **k),
    lambda s, o, **k: s.ExponentialLR(o, 0.93, **k),
    lambda s, o, **k: s.ConstantLR(o, **k),
    lambda s, o, **k: s.LinearLR(o, 0.2, 0.9, 11, **k),
    lambda s, o, **k: s.LambdaLR(o, [lambda e: 0.95**e, lambda e: 1 / (e + 1)], **k),
    lambda s, o, **k: s.MultiplicativeLR(o, [lambda e: 0.95, lambda e: 1 - 1 / (e + 2)], **k),
    lambda s, o, **k: s.PolynomialLR(o, 13, 0.9, **k),
    lambda s, o, **k: s.CosineAnnealingLR(o, 7, 1e-3, **k),
    lambda s, o, **k: s.CosineAnnealingLR(o, 10, **k),
    lambda s, o, **k: s.CosineAnnealingWarmRestarts(o, 3, 2, 1e-3, **k),
    lambda s, o, **k: s.CosineAnnealingWarmRestarts(o, 4, **k),
]


def rates(lib, schedule, arguments, resume=False):
    _, optimizer = build(lib, "SGD", {"lr": 0.3})
    scheduler, seen = schedule(lib.optim.lr_scheduler, optimizer), []
    for count, argument in enumerate(arguments):
        optimizer.step()
        scheduler.step(*argument)
        if resume and count % 5 == 4:
            scheduler = schedule(lib.optim.lr_scheduler, optimizer, last_epoch=count)
        seen.append((scheduler.get_last_lr(), [g["lr"] for g in optimizer.param_groups]))
    return repr(seen), scheduler.state_dict()


@pytest.mark.parametrize("resume", [False, True])
@pytest.mark.parametrize("schedule", SCHEDULES)
def test_rates_have_the_same_digits(schedule, resume):
    steps = [()] * 32
    assert rates(tensorlite, schedule, steps, resume) == rates(torch, schedule, steps, resume)


@pytest.mark.filterwarnings("ignore:The epoch parameter")
@pytest.mark.parametrize("schedule", SCHEDULES)
def test_jumps(schedule):
    steps = [(4,), (1,), (), (13,), (2.5,), (9,), ()]
    assert rates(tensorlite, schedule, steps) == rates(torch, schedule, steps)


@pytest.mark.parametrize("later", SCHEDULES)
def test_sequence(later):
    def schedule(s, o):
        return s.SequentialLR(o, [s.LinearLR(o, 0.1, total_iters=4), later(s, o)], [4])

    ours, theirs = (rates(lib, schedule, [()] * 20) for lib in (tensorlite, torch))
    assert (ours, list(ours[1])) == (theirs, list(theirs[1]))


@pytest.mark.parametrize("mode", ["min", "max"])
@pytest.mark.parametrize("threshold_mode", ["rel", "abs"])
@pytest.mark.parametrize("options", [{}, {"cooldown": 2, "min_lr": [0.01, 0.002]}])
def test_plateau(mode, threshold_mode, options):
    def schedule(s, o):
        return s.ReduceLROnPlateau(o, mode, 0.3, 1, 0.2, threshold_mode, **options)

    metrics = np.random.default_rng(0).normal(size=(60, 1)).cumsum(0).tolist()
    assert rates(tensorlite, schedule, metrics) == rates(torch, schedule, metrics)


@pytest.mark.parametrize("name", ["SGD", "Adam"])
@pytest.mark.parametrize("resume", [False, True])
@pytest.mark.parametrize(
    "schedule",
    [
        lambda s, o, **k: s.OneCycleLR(o, 0.1, 30, **k),
        lambda s, o, **k: s.OneCycleLR(o, [0.1, 0.7], None, 3, 11, 0.25, "linear", False, **k),
        lambda s, o, **k: s.OneCycleLR(o, 2, 31, three_phase=True, max_momentum=[0.9, 0.99], **k),
        lambda s, o, **k: s.CyclicLR(o, 0.01, 0.1, 3, **k),
        lambda s, o, **k: s.CyclicLR(o, [0.01, 0.2], 0.3, 3, 4, "triangular2", **k),
        lambda s, o, **k: s.CyclicLR(o, 0.01, 0.1, 5, None, "exp_range", 0.93, **k),
        lambda s, o, **k: s.CyclicLR(
            o, 0, 1, 4, scale_fn=lambda c: 1 / c, cycle_momentum=False, **k
        ),
    ],
)
def test_cycles(schedule, resume, name):
    def history(lib):
        _, optimizer = build(lib, name, {})
        scheduler, seen = schedule(lib.optim.lr_scheduler, optimizer), []
        for count in range(29):
            seen.append(repr(optimizer))
            optimizer.step()
            scheduler.step()
            if resume and count % 5 == 4:
                scheduler = schedule(lib.optim.lr_scheduler, optimizer, last_epoch=count)
        return seen, scheduler.state_dict()

    assert history(tensorlite) == history(torch)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    "options",
    [
        {"lr": 0.3, "max_iter": 5},
        {"lr": 0.1, "history_size": 2, "max_eval": 4},
        {"line_search_fn": "strong_wolfe", "max_iter": 6},
        {"line_search_fn": "strong_wolfe", "lr": 30, "max_iter": 4, "max_eval": 30},
        {"line_search_fn": "strong_wolfe", "lr": 1e-3, "max_iter": 4},
    ],
)
def test_lbfgs_visits_the_same_points(options, seed):
    def visits(lib):
        start, seen = np.random.default_rng(seed).normal(size=5), []
        params = [lib.tensor(part, requires_grad=True) for part in (start[:2], start[2:], start)]
        optimizer = lib.optim.LBFGS(params, **options)

        def closure():
            optimizer.zero_grad()
            x = lib.cat(params[:2])
            loss = (5 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2).sum()
            loss.backward()
            seen.append(x.tolist())
            return loss

        for _ in range(3):
            seen.append([optimizer.step(closure).item()] * 5)
            optimizer.load_state_dict(optimizer.state_dict())
        return seen, repr(optimizer), repr(type(optimizer))

    ours, theirs = visits(tensorlite), visits(torch)
    np.testing.assert_allclose(ours[0], theirs[0], 1e-6, 1e-8)
    assert ours[1:] == theirs[1:]
