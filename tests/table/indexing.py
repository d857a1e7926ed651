from dataclasses import replace

from .rows import DTYPES, WIDE, forms, row

# The data moves in the same way in every dtype, so most rows run on one of each kind.
SOME = ("bool", "int16", "bfloat16", "float32", "float64")
UNTRACKED = ("bool", "int16", "float16")  # the harnesses take no gradient in these
NUMBERS = DTYPES[1:]

ROWS_OF = "torch.tensor([2, 0, 2])"
DISTINCT = "torch.tensor([2, 0])"
PLACES = "torch.tensor([[3, 0], [1, 1], [2, 0]])"
DISTINCT_PLACES = "torch.tensor([[3, 0], [1, 2], [2, 0]])"
MASK = "torch.tensor([True, False, True, True])"


def reads(*keys, shape=(3, 4)):
    return [r for key in keys for r in row(f"x[{key}]", shape, dtypes=SOME)]


def skipping(*variants):
    return lambda dtype, variant: variant in variants


# A listed difference: an indexed write to an expanded tensor is refused at once if it accumulates
# or needs a gradient. PyTorch deprecates such writes, and fails only in `backward`.
EXPANDED = skipping("expanded")
# These inputs make the row's index invalid, and PyTorch then trips over an internal check, or
# lets it pass. tests/ops/test_indexing.py holds what tensorlite says.
DEGENERATE = skipping("zero_dim", "empty")
# A listed difference: PyTorch's copy keeps the gaps between the input's elements.
GAPS = skipping("offset")


def writes(key, value, *shapes, **options):
    return row(f"x.__setitem__(np.s_[{key}], {value}), x", *shapes, dtypes=SOME, **options)


def in_place(differs, rows):
    """`rows`, with `differs` on those that write to their input."""
    return [replace(r, differs=differs) if "_(" in r.code else r for r in rows]


ROWS = [
    *reads("1", "-1, 2", ":", ":, :", "...", "()", "1:, ::2", "-9:9, 3:1", "None, ..., None, 0"),
    *reads("True", "False", ":, True", "True, [0, 1]", "torch.tensor(False)", "[]"),
    *reads("[2, 0, 2]", ":, [-1, 0]", "[0, 2], [[1], [3]]", "range(2), (1, 2)", "1, [0, 0]"),
    *reads("torch.tensor(1)", "torch.tensor(1):, np.int64(2)", "np.array([[0, 1], [2, 2]])"),
    *reads(f":, {MASK}", "[True, False, True]", "x > 0", "x[:, 0] > 0, 1:"),
    *reads("torch.tensor([1, 0, 1], dtype=torch.uint8)", "torch.tensor([1], dtype=torch.int32)"),
    *reads("torch.tensor([[0, 1], [1, 2]]).T", ":, [torch.tensor(0), torch.tensor(3)]"),
    *reads("[0, 1], :, [2, 3]", "0, :, [1, 2]", "[1], None, [0, 2]", "..., [1]", shape=(2, 3, 4)),
    *reads("3", "0, 0, 0", "::-1", "::0", "1.5", "0.5:", "2**70", "[3]", "[2**32]"),
    *reads("[0, 1], [0, 1, 2]", "torch.tensor([1.0])", "[True, False]", "{1}"),
    *row("x['a']", (3,), dtypes=SOME, differs=DEGENERATE),
    *row("x[[2**70]]", (3,), dtypes=SOME, differs=DEGENERATE),
    *writes("1", "2", (3, 4)),
    *writes("...", "True", (3, 4)),
    *writes(":, 1:3", "y", (3, 4), (2,)),
    *writes("0", "y", (3, 4), (1, 1, 4)),
    *writes("0, 1", "y", (3, 4), ()),
    *writes(":", "y", (3, 4), (3, 4)),
    *writes("None", "y.double()", (3, 4), (4,)),
    *writes("False", "1", (3, 4)),
    *writes("0", "y", (3, 4), (2,)),
    *writes("0", "[1, 2, 3, 4]", (3, 4)),
    *writes("[2, 0]", "1.5", (3, 4), differs=EXPANDED),
    *writes("[2, 0]", "y", (3, 4), (2, 4), differs=EXPANDED),
    *writes("[2, 0]", "y", (3, 4), (2,), differs=EXPANDED),
    *writes("1:, [-1, 0]", "y", (3, 4), (2, 1), differs=EXPANDED),
    *writes("[0, 1], :, [2, 3]", "y", (2, 3, 4), (1, 2, 3), differs=EXPANDED),
    *writes(f":, {MASK}", "0", (3, 4), differs=EXPANDED),
    *writes(f":, {MASK}", "y", (3, 4), (1,), differs=EXPANDED),
    *writes(f"0, {MASK}", "y", (2, 4), (3,), differs=EXPANDED),
    *writes("[0, 3]", "1", (3, 4)),
    *row("x.__delitem__(0)", (2,), dtypes=SOME),
    *row("1 in x, 0.5 in x, y in x", (2, 3), (3,)),
    *in_place(EXPANDED, forms("index_put", f"({DISTINCT},), y", (3, 4), (4,), dtypes=SOME)),
    *in_place(
        EXPANDED,
        forms("index_put", f"({ROWS_OF}, torch.tensor([-1, 0, 3])), y, True", (3, 4), (3,)),
    ),
    *in_place(
        EXPANDED, forms("index_put", f"[{MASK}], y, accumulate=True", (4, 2), (), dtypes=SOME)
    ),
    *in_place(EXPANDED, forms("index_put", "(torch.tensor(1),), y", (3, 4), (4,), dtypes=SOME)),
    *forms("take", "torch.tensor([[0, -1], [5, 5]])", (3, 4), dtypes=SOME),
    *forms("take", "torch.tensor(0)", (3,), dtypes=SOME),
    *forms("put", "torch.tensor([[0], [-1]]), y", (3, 4), (2,), dtypes=SOME),
    *forms("put", "torch.tensor([0, 0]), y, accumulate=True", (3, 4), (2,), dtypes=SOME),
    *row("torch.unravel_index(torch.tensor([[7, 11], [0, 5]]), (3, 4))"),
    *row("torch.unravel_index(torch.tensor(3), 5)"),
    *forms("index_select", f"0, {ROWS_OF}", (3, 4)),
    *forms("index_select", f"dim=-1, index={ROWS_OF}.int()", (2, 4), dtypes=SOME),
    *forms("index_select", "1, torch.tensor(0)", (2, 3, 4), dtypes=SOME),
    *forms("index_select", "0, torch.tensor([0])", (2,), dtypes=SOME),
    *forms("index_select", "0, torch.tensor([-1])", (2, 3), dtypes=SOME),
    *forms("index_select", "1, torch.tensor([3])", (2, 3), dtypes=SOME),
    *forms("index_add", f"0, {ROWS_OF}, y", (4, 2), (3, 2), differs=DEGENERATE),
    *forms(
        "index_add", f"1, {ROWS_OF}, y, alpha=2", (2, 4), (2, 3), dtypes=SOME, differs=DEGENERATE
    ),
    *forms(
        "index_add", "0, torch.tensor([0]), y", (3,), (1,), dtypes=SOME, differs=skipping("empty")
    ),
    *forms("index_copy", f"1, {DISTINCT}, y", (3, 4), (3, 2), dtypes=SOME),
    *forms(
        "index_copy", "0, torch.tensor([0]), y", (3,), (1,), dtypes=SOME, differs=skipping("empty")
    ),
    *in_place(EXPANDED, forms("index_fill", "1, torch.tensor([-1, 0, 3]), 1", (3, 4), dtypes=SOME)),
    *forms(
        "index_fill",
        "0, torch.tensor([0, 0]), y",
        (3, 4),
        (),
        dtypes=SOME,
        differs=skipping("empty", "expanded"),
    ),
    *forms(
        "index_reduce",
        f"0, {ROWS_OF}, y, 'prod'",
        (4, 2),
        (3, 2),
        dtypes=NUMBERS,
        differs=DEGENERATE,
    ),
    *forms(
        "index_reduce",
        f"0, {ROWS_OF}, y, 'mean', include_self=False",
        (4,),
        (3,),
        dtypes=WIDE,
        differs=DEGENERATE,
    ),
    *forms("gather", f"1, {PLACES}", (3, 4)),
    *forms("gather", "dim=0, index=torch.tensor([[2, 0], [2, 1]]).T.int()", (3, 4), dtypes=SOME),
    *forms("gather", "-1, torch.tensor([0, 0])", (3,), dtypes=SOME),
    *forms("gather", "0, torch.tensor(0)", (3,), dtypes=SOME),
    *forms("gather", "0, torch.tensor([])", (3, 4), dtypes=SOME),
    *forms("gather", "0, torch.tensor([[-1]])", (3, 4), dtypes=SOME),
    *forms("take_along_dim", "torch.tensor([[-1, 0, 0]]), 1", (2, 4), dtypes=SOME),
    *forms("take_along_dim", PLACES, (2, 4), dtypes=SOME),
    *forms("scatter", f"1, {DISTINCT_PLACES}, y", (3, 4), (3, 2)),
    *forms("scatter", f"1, {PLACES}, 1", (3, 4), dtypes=SOME),
    *forms("scatter", f"dim=1, index={PLACES}, value=0.5", (3, 4), dtypes=SOME),
    *forms("scatter", "0, torch.tensor([0]), src=y", (3,), (1,), dtypes=SOME),
    *forms("scatter", f"0, {PLACES}, 1", (3, 4), dtypes=SOME),
    # `reduce=` has no gradient.
    *forms("scatter", f"1, {PLACES}, 2, reduce='multiply'", (3, 4), dtypes=UNTRACKED),
    *forms(
        "scatter",
        f"1, {PLACES}, y, reduce='add'",
        (3, 4),
        (3, 2),
        dtypes=UNTRACKED,
    ),
    *forms("scatter_add", f"1, {PLACES}, y", (3, 4), (3, 2)),
    # PyTorch has no gradient for a source that is larger than the index.
    *forms("scatter_add", f"1, {PLACES}, y", (3, 4), (3, 5), dtypes=UNTRACKED),
    *[
        r
        for reduce in ("sum", "prod", "mean", "amax", "amin")
        for keep in (True, False)
        for r in forms(
            "scatter_reduce",
            f"1, {PLACES}, y, '{reduce}', include_self={keep}",
            (3, 4),
            (3, 2),
            dtypes=SOME,
        )
    ],
    *in_place(EXPANDED, forms("masked_fill", f"{MASK}, 3", (3, 4))),
    *in_place(
        EXPANDED, forms("masked_fill", "x > 0, float('-inf')", (3, 4), finite_differences=False)
    ),
    *in_place(EXPANDED, forms("masked_fill", f"mask={MASK}, value=y", (3, 4), (), dtypes=SOME)),
    *forms("masked_fill", f"{MASK}[:, None], 0", (3,), dtypes=SOME),
    *forms("masked_fill", f"{MASK}.long(), 0", (4,), dtypes=SOME),
    *forms("masked_select", MASK, (3, 4), dtypes=SOME),
    *forms("masked_select", "y > 0", (3,), (2, 3), dtypes=SOME),
    *forms("masked_scatter", f"{MASK}, y", (2, 4), (3, 3), dtypes=SOME),
    *forms("nonzero", "", (3, 4)),
    *row("x.nonzero(as_tuple=True), torch.nonzero(x > 0, as_tuple=True)", (2, 3, 2), dtypes=SOME),
    *forms("argwhere", "", (5,), dtypes=SOME),
    *forms("select_scatter", "y, 1, -1", (3, 4), (3,), dtypes=SOME, differs=GAPS),
    *forms("slice_scatter", "y, 1, 1, step=2", (3, 4), (3, 2), dtypes=SOME, differs=GAPS),
    *forms("diagonal_scatter", "y, 1", (3, 4), (3,), dtypes=SOME, differs=GAPS),
    *forms("fill_diagonal", "1", (3, 4), dtypes=SOME),
    *forms("fill_diagonal", "1", (2, 2, 2), dtypes=SOME),
    *row("x.contiguous().fill_diagonal_(0, wrap=True)", (7, 2), dtypes=SOME),
]
