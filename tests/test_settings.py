import pytest

import tensorlite as torch


def test_compile_returns_what_it_is_given():
    model = torch.nn.Identity()
    assert torch.compile(model, mode="max-autotune") is model
    assert torch.compile(fullgraph=True)(abs) is abs


def test_assert_close_says_where_two_results_differ():
    torch.testing.assert_close(torch.tensor([0.1]) * 3, torch.tensor([0.3]))
    with pytest.raises(AssertionError, match=r"(?s)1 / 2 .* at index \(1,\).* item \['w'\]"):
        torch.testing.assert_close({"w": torch.tensor([1.0, 2.0])}, {"w": torch.ones(2)})


def test_the_limits_of_a_narrow_float_follow_from_its_bits():
    limits = torch.finfo(torch.bfloat16)
    assert (limits.eps, limits.tiny, limits.max) == (2**-7, 2**-126, (2 - 2**-7) * 2**127)


def test_cudnn_flags_last_for_a_block():
    cudnn = torch.backends.cudnn
    with cudnn.flags(deterministic=True):
        assert (cudnn.enabled, cudnn.deterministic) == (False, True)
    assert (cudnn.enabled, cudnn.deterministic) == (True, False)
