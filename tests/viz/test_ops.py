"""The pictures of ops never compute a result, so each is held against the real op."""

import math
import random

import numpy as np
import pytest

import tensorlite as torch
from tensorlite import candle, viz
from tests.viz.support import Page, assert_draws, drawn

SHAPE = (3, 4, 2)


def numbered(*shape):
    return torch.arange(math.prod(shape)).view(shape)


def random_key(rng):
    def item(size):
        position = rng.randrange(-size, size)
        mask = torch.tensor([rng.random() < 0.6 for _ in range(size)])
        choices = [position, slice(position, None, 2), slice(None), [position, 0], mask]
        return rng.choice([*choices, torch.tensor([[0], [position]])])

    key = [item(size) for size in SHAPE[: rng.randint(1, 3)]]
    key.insert(rng.randint(0, len(key)), rng.choice([None, None, ..., True]))
    return tuple(key)


def test_index_agrees_with_the_real_subscript():
    rng, x = random.Random(0), numbered(2, 4, 3).permute(2, 1, 0)
    for key in [*(random_key(rng) for _ in range(80)), x > 9, (x[..., 0] > 4, 1), (), False]:
        try:
            result = x[key]
        except IndexError:
            with pytest.raises(IndexError):
                viz.index(x)[key]
            continue
        picture = viz.index(x)[key]
        assert_draws(picture, result)
        assert str(picture).splitlines()[0].endswith("a view") == (result._base is not None)
        picked = {int(cell.text) for cell in Page(picture).of("x") if cell.is_bold}
        assert picked == set(result.flatten().tolist())


def test_index_tells_apart_elements_that_share_a_slot():
    page = Page(viz.index(torch.arange(3).expand(2, 3))[1, 1:])
    assert [cell.index for cell in page.of("t") if cell.is_bold] == [(1, 1), (1, 2)]


def test_index_finds_the_picks_of_a_long_mask_and_shows_them_in_the_source():
    x = numbered(600, 500)
    picture = viz.index(x)[x % 7 == 3]
    assert_draws(picture, x[x % 7 == 3])
    assert "[125005]" in str(viz.index(x)[250, 5])


def test_index_follows_candle_where_it_differs():
    t = candle.from_torch(numbered(*SHAPE))
    for key in (([2, 0], [1, 3]), (1, [3, 3, 0]), (slice(1, None), 0), candle.Tensor.new([1])):
        assert_draws(viz.index(t)[key], t[key].to_torch())
    with pytest.raises(TypeError, match="ranges have no step"):
        viz.index(t)[::2]


@pytest.mark.parametrize("dim", [0, 1, -1])
def test_joining_and_picking_agree_with_the_real_ops(dim):
    x, y = numbered(*SHAPE), numbered(*SHAPE).flip(0) + 0.5
    index = numbered(2, 3, 2) // 3 % 2
    assert_draws(viz.cat([x, y, x], dim), torch.cat([x, y, x], dim))
    assert_draws(viz.stack([x, y], dim), torch.stack([x, y], dim))
    assert_draws(viz.gather(x, dim, index), x.gather(dim, index))
    for picks in (torch.tensor([1, 1, 0]), torch.tensor(1)):
        assert_draws(viz.index_select(x, dim, picks), x.index_select(dim, picks))


def test_large_results_agree_too():
    x = numbered(400, 300)
    index = x.flip(1) % 300
    assert_draws(viz.gather(x, 1, index), x.gather(1, index))
    assert_draws(viz.index_select(x, 0, index[0]), x.index_select(0, index[0]))
    assert_draws(viz.cat([x, -x], 1), torch.cat([x, -x], 1))
    assert {j for _, j in drawn(viz.cat([x, -x], 1))} >= {299, 300}  # the seam


def test_cat_names_the_source_of_each_element_and_skips_empty_parts():
    parts = [torch.tensor([]), numbered(1, 2), numbered(0, 2), numbered(1, 2)]
    assert [cell.texts[1] for cell in Page(viz.cat(parts, 0)).of("result")] == list("bbdd")


def test_dims_by_name_and_in_candle():
    x, picks = numbered(2, 3), torch.tensor([2, 0])
    assert_draws(viz.index_select(x.rename("N", "C"), "C", picks), x[:, picks])
    t, ids = candle.from_torch(x), candle.Tensor.new([2, 0]).to_dtype(candle.DType.U32)
    assert_draws(viz.index_select(t, candle.D.Minus1, ids), x[:, picks])
    assert_draws(viz.stack([t, t], candle.D.Minus1), torch.stack([x, x], -1))
    with pytest.raises(candle.Error, match="dtype mismatch"):
        viz.cat([t, t.to_dtype(candle.DType.F32)], 0)


@pytest.mark.parametrize("size", [3, 400])
@pytest.mark.parametrize(
    "call",
    [
        lambda lib, x: lib.cat([x, x[1:]], 1),
        lambda lib, x: lib.cat([x, x[0]], 0),
        lambda lib, x: lib.cat([x, x], 2),
        lambda lib, x: lib.stack([x, x[1:]], 0),
        lambda lib, x: lib.gather(x, 0, x),
        lambda lib, x: lib.gather(x, 0, x.float()),
        lambda lib, x: lib.gather(x[1:], 1, x * 0),
        lambda lib, x: lib.index_select(x, 0, x * 0),
        lambda lib, x: lib.index_select(x, 0, x[1]),
    ],
)
def test_a_picture_refuses_what_the_op_refuses(call, size):
    x = numbered(size, size)
    with pytest.raises((IndexError, RuntimeError)) as real:
        call(torch, x)
    with pytest.raises(real.type) as ours:
        call(viz, x)
    assert str(ours.value) == str(real.value)


def test_broadcast_repeats_along_zero_strides():
    a, b = numbered(2, 1, 3), numbered(4, 1)
    picture = viz.broadcast(a, b)
    stretched = [x.flatten().tolist() for x in torch.broadcast_tensors(a, b)]
    page = Page(picture)
    assert [[int(cell.text) for cell in page.of(name)] for name in "ab"] == stretched
    assert_draws(picture, a + b)
    for cell in page.of("result"):
        lit = (page.lit_by(cell, page.of(name))[0] for name in "ab")
        assert sum(int(source.text) for source in lit) == int(cell.text)
    assert "strides (3, 3, 1) → (3, 0, 1)" in str(picture)
    assert "strides (1, 1) → (0, 1, 0)" in str(picture)


def test_broadcast_names_every_clash():
    text = str(viz.broadcast((2, 1, 0), torch.Size([3, 5, 4])))
    assert (
        "In dim 0, a has size 2 and b has size 3. In dim 2, a has size 0 and b has size 4" in text
    )
    with pytest.raises(TypeError, match="tuple of sizes"):
        viz.broadcast((2.5,), (1,))


@pytest.mark.parametrize("size", [4, 40])
def test_mask_agrees_with_masked_fill_and_softmax(size):
    scores = numbered(2, size, size).float().sin() * 3
    future = torch.ones(size, size).triu(1).bool()
    weights = scores.masked_fill(future, -torch.inf).softmax(-1)
    added = torch.zeros(size, size).masked_fill(future, -torch.inf)
    for mask, keep in ((future, False), (added, False), ((~future).float(), True)):
        cells = drawn(viz.mask(scores, mask, keep=keep), "softmax")
        assert len(cells) >= 32
        assert cells == pytest.approx({i: weights[i].item() for i in cells}, abs=0.00501)


def test_mask_explains_its_traps():
    scores = torch.zeros(2, 2)
    assert "A row is NaN" in str(viz.mask(scores, torch.tensor([[True], [False]])))
    hint = "If 1 marks a score that stays, pass keep=True. If 1 marks one to hide, pass mask.bool()"
    assert hint in str(viz.mask(scores, torch.ones(2, 2).tril()))


def test_a_long_mask_is_followed_whatever_its_layout():
    t = torch.arange(3 * 500 * 400).view(3, 500, 400)
    rare = (t % 4999 == 7).view(400, 3, 500).permute(1, 2, 0)
    for mask in (rare, rare.contiguous().numpy(), (t[0, 0] % 7 == 3).expand(t.shape)):
        assert_draws(viz.index(t)[mask], t[mask])


def test_a_subscript_that_is_too_long_to_write_is_described():
    t = torch.arange(9).view(3, 3)
    assert str(viz.index(t)[t > 2]).startswith("t[<mask of shape (3, 3)>]: a copy")
    assert str(viz.index(t)[np.array([2, 0])]).startswith("t[[2, 0]]: a copy")
