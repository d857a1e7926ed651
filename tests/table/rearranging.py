from .indexing import EXPANDED, SOME, in_place, skipping
from .rows import forms, row

CHANNELS_LAST = "permute(0, 3, 1, 2)"


def joins(name, arguments, *shapes, **options):
    call = f"torch.{name}({arguments}"
    return [
        *row(f"{call})", *shapes, **options),
        *row(f"{call}, out=blank({call})))", *shapes, is_extra_form=True, **options),
    ]


ROWS = [
    *joins("cat", "[x, y, x]", (2, 3), (4, 3)),
    *joins("cat", "(x, y), dim=-1", (2, 3), (2, 1), dtypes=SOME),
    *row("torch.cat([x, y.float(), y.half()], 1)", (2, 3), (2, 1), finite_differences=False),
    *row("torch.cat([torch.tensor([]), x], axis=1)", (2, 3), dtypes=SOME),
    *row("torch.cat([x, y])", (2, 3), (2, 4), dtypes=SOME),
    *row("torch.cat([x, y])", (2, 3), (3,), dtypes=SOME),
    *row("torch.cat([x, x], 2)", (2, 3), dtypes=SOME),
    *row("torch.cat([])"),
    *row(f"torch.cat([x.{CHANNELS_LAST}, x[:, 1:].{CHANNELS_LAST}], 2)", (2, 3, 4, 5), dtypes=SOME),
    *row("torch.concat([x, y]), torch.concatenate([x, y], axis=0)", (2,), (3,), dtypes=SOME),
    *joins("stack", "[x, y]", (2, 3), (2, 3)),
    *joins("stack", "(x, y, x), dim=-1", (2, 3), (2, 3), dtypes=SOME),
    *row("torch.stack([x, y.double()], 2)", (2, 3, 2), (2, 3, 2), dtypes=SOME),
    *row("torch.stack([x, y])", (2, 3), (3, 2), dtypes=SOME),
    *joins("hstack", "[x, y]", (2, 3), (2, 1), dtypes=SOME),
    *joins("hstack", "[x, y]", (2,), (), dtypes=SOME),
    *joins("vstack", "[x, y]", (2, 3), (3,), dtypes=SOME),
    *joins("row_stack", "[x, y]", (3,), (3,), dtypes=SOME),
    *joins("dstack", "[x, y]", (2, 3), (2, 3, 2), dtypes=SOME),
    *joins("column_stack", "[x, y]", (2, 3), (2,), dtypes=SOME),
    *in_place(EXPANDED, forms("tril", "", (3, 4))),
    *in_place(EXPANDED, forms("tril", "diagonal=-1", (2, 4, 3), dtypes=SOME)),
    *in_place(EXPANDED, forms("triu", "", (4, 3))),
    *in_place(EXPANDED, forms("triu", "2", (2, 3, 4), dtypes=SOME)),
    *row("torch.diag(x), x.diag(-1), y.diag(), torch.diag(y, diagonal=1)", (3,), (3, 4)),
    *row("torch.diag(x.detach(), out=blank(x))", (3,), dtypes=SOME),
    *forms("diag_embed", "", (2, 3), dtypes=SOME),
    *forms("diag_embed", "1, 2, 0", (2, 3), dtypes=SOME),
    *forms("diagflat", "-1", (2, 2), dtypes=SOME),
    # After an empty block, PyTorch reads the gradient from the wrong place.
    *row("torch.block_diag(x, y, z, x.double())", (2, 3), (2,), (), differs=skipping("empty")),
    *forms("flip", "[0, -1]", (2, 3, 4)),
    *forms("flip", "dims=(0,)", (2, 3), dtypes=SOME),
    *row("x.flip(0, 1), x.flip(-1), reversed(x)", (2, 3), dtypes=SOME),
    *forms("fliplr", "", (2, 3), dtypes=SOME),
    *forms("flipud", "", (2, 3), dtypes=SOME),
    *forms("roll", "2", (2, 3), dtypes=SOME),
    *forms("roll", "(1, -5), (0, -1)", (2, 3, 4), dtypes=SOME),
    *forms("roll", "shifts=0, dims=1", (2, 3), dtypes=SOME),
    *forms("rot90", "", (2, 3), dtypes=SOME),
    *row("x.rot90(0), x.rot90(2), x.rot90(-1, (2, 0))", (2, 3, 4), dtypes=SOME),
    *forms("repeat", "2, 1, 3", (2, 3)),
    *forms("repeat", "(1, 1)", (2, 3), dtypes=SOME),
    *forms("repeat", "0, 2", (1, 3), dtypes=SOME),
    *forms("repeat", "2", (2, 3), dtypes=SOME),
    *forms("tile", "(2,)", (2, 3), dtypes=SOME),
    *forms("tile", "dims=(2, 1, 2)", (2, 3), dtypes=SOME),
    *forms("repeat_interleave", "2", (2, 3), dtypes=SOME),
    *forms("repeat_interleave", "repeats=3, dim=0, output_size=6", (2, 3), dtypes=SOME),
    *forms("repeat_interleave", "torch.tensor([2, 0, 1]), -1", (2, 3), dtypes=SOME),
    *forms("repeat_interleave", "torch.tensor(2)", (2, 3), dtypes=SOME),
    *row("torch.repeat_interleave(torch.tensor([2, 0, 1], dtype=torch.int32))"),
    *forms("narrow_copy", "1, 1, 2", (2, 4), dtypes=SOME),
    *row("torch.meshgrid(x, y, z, indexing='ij')", (2,), (3,), (), dtypes=SOME),
    *row("torch.meshgrid([x, y, x], indexing='xy'), torch.meshgrid(x, y)", (2,), (3,), dtypes=SOME),
    *row("torch.cartesian_prod(x, y), torch.cartesian_prod(x)", (2,), (3,), dtypes=SOME),
    *row("torch.combinations(x), torch.combinations(x, 3, True)", (4,), dtypes=SOME),
    *row("torch.combinations(x, r=0), torch.combinations(x, r=3)", (2,), dtypes=SOME),
]
