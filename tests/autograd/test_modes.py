"""Grad mode."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import tensorlite as torch


def is_recording():
    return (torch.ones(1, requires_grad=True) * 2).requires_grad


def test_modes_nest():
    with torch.no_grad():
        assert not is_recording()
        with torch.enable_grad():
            assert is_recording()
        assert not is_recording()
    assert is_recording()


def test_a_mode_ends_with_an_exception():
    with pytest.raises(KeyError), torch.set_grad_enabled(False):
        raise KeyError
    assert is_recording()


def test_inference_mode_cannot_be_undone_from_inside():
    with torch.inference_mode(), torch.enable_grad():
        assert not is_recording()


def test_a_decorated_generator_leaves_its_caller_alone():
    @torch.no_grad()
    def inside():
        yield is_recording()
        yield is_recording()

    assert [(seen, is_recording()) for seen in inside()] == [(False, True)] * 2


def test_each_thread_has_its_own_mode():
    with ThreadPoolExecutor(1) as other:
        with torch.no_grad():
            assert other.submit(is_recording).result()
        other.submit(torch.set_grad_enabled, False).result()
        assert is_recording()
        assert not other.submit(is_recording).result()


def test_threads_walk_their_own_graphs():
    def slope(factor):
        x = y = torch.tensor(1.0, requires_grad=True)
        for _ in range(100):
            y = y + factor * x
        y.backward()
        return x.grad.item()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(slope, range(4))) == [1, 101, 201, 301]
