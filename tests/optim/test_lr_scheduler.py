"""Schedulers, by their closed forms."""

import pytest

import tensorlite as torch
from tensorlite.optim import lr_scheduler as s


def sgd():
    return torch.optim.SGD([torch.ones(1, requires_grad=True)], lr=1.0)


def follow(scheduler, epochs):
    rates = []
    for _ in range(epochs):
        rates.append(scheduler.optimizer.param_groups[0]["lr"])
        scheduler.optimizer.step()
        scheduler.step()
    return rates


SCHEDULES = [
    (lambda o: s.StepLR(o, 2, 0.5), [1, 1, 0.5, 0.5, 0.25]),
    (lambda o: s.MultiStepLR(o, [1, 3, 3], 0.5), [1, 0.5, 0.5, 0.125, 0.125]),
    (lambda o: s.ExponentialLR(o, 0.1), [1, 0.1, 0.01, 0.001, 0.0001]),
    (lambda o: s.ConstantLR(o, 0.25, 3), [0.25, 0.25, 0.25, 1, 1]),
    (lambda o: s.LinearLR(o, 0.25, 1, 3), [0.25, 0.5, 0.75, 1, 1]),
    (lambda o: s.LambdaLR(o, lambda epoch: epoch + 1), [1, 2, 3, 4, 5]),
    (lambda o: s.CosineAnnealingLR(o, 3), [1, 0.75, 0.25, 0, 0.25]),
    (lambda o: s.CosineAnnealingWarmRestarts(o, 1, 3), [1, 1, 0.75, 0.25, 1]),
    (
        lambda o: s.SequentialLR(o, [s.ConstantLR(o, 0.1), s.ExponentialLR(o, 0.5)], [2]),
        [0.1, 0.1, 1, 0.5, 0.25],
    ),
]


@pytest.mark.parametrize(("make", "wanted"), SCHEDULES)
def test_rates_with_a_checkpoint_on_the_way(make, wanted):
    first, second = make(sgd()), make(sgd())
    rates = follow(first, 2)
    second.optimizer.load_state_dict(first.optimizer.state_dict())
    second.load_state_dict(first.state_dict())
    assert rates + follow(second, 3) == pytest.approx(wanted)


def test_plateau():
    scheduler, rates = s.ReduceLROnPlateau(sgd(), factor=0.5, patience=1, min_lr=0.3), []
    for loss in (3, 2, 2, 2, 1, 1, 1):
        scheduler.step(torch.tensor(loss))
        rates += scheduler.get_last_lr()
    assert rates == [1, 1, 1, 0.5, 0.5, 0.5, 0.3]


def test_a_subclass_writes_get_lr():
    class Harmonic(s._LRScheduler):
        def get_lr(self):
            return [base / (self.last_epoch + 1) for base in self.base_lrs]

    assert follow(Harmonic(sgd()), 3) == [1, 1 / 2, 1 / 3]


def test_mistakes():
    with pytest.warns(UserWarning, match="before `optimizer.step"):
        s.StepLR(sgd(), 1).step()
    with pytest.raises(KeyError, match="initial_lr"):
        s.StepLR(sgd(), 1, last_epoch=3)
    with pytest.raises(TypeError, match="not an Optimizer"):
        s.StepLR(0.1, 1)


def test_a_lesson_can_tell_a_built_in_scheduler_by_its_module():
    schedulers = torch.optim.lr_scheduler

    class Own(schedulers.StepLR):
        pass

    optimizer = torch.optim.SGD([torch.ones(1, requires_grad=True)])
    assert schedulers.StepLR(optimizer, 1).__module__ == schedulers.__name__
    assert Own(optimizer, 1).__module__ == __name__
