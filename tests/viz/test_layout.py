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
        picture = viz.layout(view, labels=["t"])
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
    picture = viz.layout(x, x.clone(), x.T, x.data, labels=list("abcd"))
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
    page = Page(viz.layout(words.view(torch.uint8), words, labels=["a", "b"]))
    assert page.lit_by(page.of("b")[1], page.slots) == page.slots[4:]
    page = Page(viz.layout(words, words.view(torch.uint8), labels=["a", "b"]))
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
    assert_draws(
        viz.layout(dense.to_sparse_csr(), labels=["t"]), torch.tensor([0, 1, 2]), "t.crow_indices()"
    )
    unmerged = torch.sparse_coo_tensor([[1, 1]], [3, 4], (2,))
    assert_draws(viz.layout(unmerged), torch.tensor([3, 4]), "unmerged._values()")
    assert unmerged._values().tolist() == [3, 4]  # the label is a call that works
    assert "merged.values()" in str(viz.layout(merged := unmerged.coalesce()))
    assert merged.values().tolist() == [7]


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
    assert [
        cell.text for cell in Page(viz.layout(torch.tensor([99.99, 99.99912, 100.0]))).slots
    ] == [
        "99.99",
        "100.0",
        "100.",
    ]


def test_different_numbers_read_differently():
    for numbers in (
        [1.001, 1.002],
        [1.0011234, 1.0021234],
        [1234.51, 1234.52],
        [1.1111e-9, 1.1112e-9],
    ):
        page = Page(viz.layout(torch.tensor(numbers)))
        assert len({cell.text for cell in page.of("t")}) == len({s.text for s in page.slots}) == 2


def test_planes_that_are_left_out_are_marked():
    assert re.search(r"\[0, :, :\] +…", str(viz.layout(torch.zeros(3, 32, 32))))
    assert "\n⋮\n" in str(viz.layout(torch.zeros(30, 2, 2, 2)))


def test_axes_are_labelled_by_number_or_name():
    assert "↓ dim 1  → dim 2" in str(viz.layout(torch.zeros(1, 2, 2)))
    text = str(viz.layout(torch.zeros(1, 2, 2, names=("N", None, "W"))))
    assert "↓ dim 1  → W\n[N=0, :, :]" in text


def test_a_copy_keeps_the_colours_of_its_source():
    def fills(name, *tensors):
        page = Page(viz.layout(*tensors, labels=[*"xyz"][: len(tensors)]))
        return [cell.fill for cell in page.of(name)]

    x = torch.arange(6).view(2, 3)
    own = fills("x", x)
    assert len(set(own)) == 6
    for copy in (x.T.contiguous(), x.flip(1), x[[1, 1]]):
        assert fills("y", x, copy) == [own[value] for value in copy.flatten().tolist()]
    zeros = torch.zeros(2, 3)  # here only the order can tell
    assert fills("z", zeros.T, zeros, zeros.T.reshape(6)) == [own[n] for n in (0, 3, 1, 4, 2, 5)]
    assert set(fills("y", x, x + 10)).isdisjoint(own)
