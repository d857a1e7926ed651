import itertools
import random
import re

import numpy as np
import pytest

import tensorlite as torch
from tensorlite import candle, viz
from tensorlite._core.layout import Layout
from tensorlite.viz._memory import indexes_at
from tests.viz.support import Page, assert_draws


def random_layout(rng):
    shape = tuple(rng.randint(1, 3) for _ in range(rng.randint(0, 4)))
    return Layout(shape, tuple(rng.randint(0, 7) for _ in shape), rng.randint(0, 5))


def test_indexes_at_inverts_any_layout():
    rng = random.Random(0)
    for layout in (random_layout(rng) for _ in range(100)):
        indexes = list(itertools.product(*map(range, layout.shape)))
        for position in range(layout.end + 2):
            there = [index for index in indexes if layout.position(index) == position]
            assert sorted(indexes_at(layout, position)) == there


def test_each_cell_lights_the_slot_that_its_sum_names():
    rng, storage = random.Random(1), torch.arange(64)  # each slot holds its own number
    for layout in (random_layout(rng) for _ in range(30)):
        view = storage.as_strided(layout.shape, layout.strides, layout.offset)
        picture = viz.layout(view)
        assert_draws(picture, view, "t")
        page = Page(picture)
        for cell in page.of("t"):
            assert [slot.text for slot in page.lit_by(cell, page.slots)] == [cell.text]
            terms, slot = re.search(r"offset (.*) = slot (\d+)", cell.title).groups()
            products = [np.prod(list(map(int, re.findall(r"\d+", t)))) for t in terms.split("+")]
            assert sum(products) == int(slot) == int(cell.text)
        dimmed = {int(slot.text) for slot in page.slots if "outside" in slot.title}
        assert dimmed == set(range(64)) - set(view.flatten().tolist())


def test_a_slot_that_only_an_elided_element_uses_is_not_dimmed():
    page = Page(viz.layout(torch.arange(60)[::2]))
    assert len(page.of("t")) < 30
    assert [int(s.text) for s in page.slots if "outside" in s.title] == list(range(1, 60, 2))


def test_views_stand_over_one_storage_and_a_copy_over_its_own():
    x = torch.arange(6).view(2, 3)
    picture = viz.layout(x, x.clone(), x.T, x.data)
    assert "a, c and d are views of one storage. b has a storage of its own." in str(picture)
    page = Page(picture)
    lit = page.lit_by(page.of("a")[1], page.of("b") + page.of("c"))
    assert [cell.title[:7] for cell in lit] == ["c[1, 0]"]


def test_overlapping_arrays_share_and_disjoint_ones_do_not():
    array = np.arange(8)
    parts = [torch.from_numpy(part) for part in (array[2:6], array[:4], array[6:])]
    picture = viz.layout(*parts)
    assert "a and b are views of one storage. c has" in str(picture)
    page = Page(picture)
    assert [slot.text for slot in page.slots] == list("01234567")
    assert [cell.index for cell in page.lit_by(page.of("a")[0], page.of("b"))] == [(2,)]


def test_a_view_as_another_dtype_shares_byte_for_byte():
    words = torch.tensor([1, 2], dtype=torch.int32)
    page = Page(viz.layout(words.view(torch.uint8), words))
    assert page.lit_by(page.of("b")[1], page.slots) == page.slots[4:]
    page = Page(viz.layout(words, words.view(torch.uint8)))
    assert page.lit_by(page.slots[1], page.of("b")) == page.of("b")[4:]


def test_column_major_lists_the_columns_in_turn():
    x = torch.arange(24).view(2, 3, 4).permute(2, 0, 1)
    slots = [int(slot.text) for slot in Page(viz.layout(x, column_major=True)).slots]
    assert slots[24:] == [*x.numpy().ravel("C"), *x.numpy().ravel("F")]


def test_planes_tilt_only_rank_3():
    assert 'class="planes"' in viz.layout(torch.zeros(2, 2, 2), planes=True)._repr_html_()
    assert 'class="planes"' not in viz.layout(torch.zeros(2, 2, 2, 2), planes=True)._repr_html_()


def test_both_front_ends_share_one_picture():
    t = candle.Tensor.arange(0.0, 6.0).reshape((2, 3)).t()
    assert str(viz.layout(t)) == str(viz.layout(torch.arange(6.0).view(2, 3).T))
    assert "views of one storage" in str(viz.layout(t, t.to_torch()))


def test_narrow_floats_show_their_numbers():
    page = Page(viz.layout(torch.tensor([0.5, torch.nan, -torch.inf], dtype=torch.bfloat16)))
    assert [cell.text for cell in page.cells] == ["0.500", "nan", "-inf"] * 2


def test_a_sparse_tensor_shows_what_it_stores():
    dense = torch.tensor([[0, 7], [8, 0]])
    assert_draws(viz.layout(dense.to_sparse_csr()), torch.tensor([0, 1, 2]), "t.crow_indices()")
    unmerged = torch.sparse_coo_tensor([[1, 1]], [3, 4], (2,))
    assert_draws(viz.layout(unmerged), torch.tensor([3, 4]), "t.values()")


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda t: viz.layout([1, 2]), TypeError, "expected a Tensor, not list"),
        (lambda t: viz.layout(t, t, labels=["x"]), ValueError, "1 label for 2 tensors"),
        (lambda t: viz.layout(t, labels="x"), TypeError, "list of strings"),
    ],
)
def test_refusals(call, error, message):
    with pytest.raises(error, match=message):
        call(torch.zeros(2))


def test_tangled_strides_are_not_searched_to_the_end():
    t = torch.arange(80_000).as_strided((10,) * 8, (1009, 1013, 1019, 1021, 1031, 1033, 1039, 1049))
    picture = viz.layout(t)
    assert_draws(picture, t, "t")
    assert "?" in str(picture)
    page = Page(picture)
    assert all(page.lit_by(cell, page.slots)[0].title.startswith("t[") for cell in page.of("t"))


def test_a_rounded_value_does_not_pass_for_a_whole_one():
    assert [cell.text for cell in Page(viz.layout(torch.tensor([99.99, 100.0]))).slots] == [
        "100.0",
        "100.",
    ]
