from .rows import forms, row

# Out of range, PyTorch's float-to-integer cast depends on the processor, and ours clamps.
IN_RANGE = {"domain": (0.0, 9.0), "differs": lambda dtype, variant: variant == "non_finite"}
NO_SLOPE = {"finite_differences": False}
# The new elements of a grown storage are undefined in PyTorch.
GROWS = ("expanded", "zero_dim", "empty")

ROWS = [
    *forms("clone", "", (2, 3, 4)),
    *forms("clone", "memory_format=torch.contiguous_format", (2, 3)),
    *forms("contiguous", "", (2, 3)),
    *forms("contiguous", "memory_format=torch.channels_last", (2, 3, 4, 2)),
    *row("x.copy_(y)", (2, 3), (3,)),
    *row("x.copy_(y.double())", (2, 3), (2, 3)),
    *row("x.fill_(3), torch.fill_(y, -1.5)", (2, 3), (2,), dtypes=("int8", "float16", "float64")),
    *row("x.fill_(300)", (2, 3)),
    *row("x.fill_(y)", (2, 3), (), differs=lambda dtype, variant: variant == "expanded"),
    *row("x.zero_(), torch.zero_(y)", (2, 3), (2,)),
    *row("x.resize_(2, 2)", (2, 3), differs=lambda dtype, variant: variant in GROWS),
    *row("x.resize_as_(y)", (3, 4), (3,)),
    *row("x.double(), x.to(torch.float64, copy=True), x.cpu(), x.to('cpu')", (2, 3)),
    *row("x.float(), x.half(), x.bfloat16(), x.to(dtype=torch.float16)", (2, 3), **NO_SLOPE),
    *row("x.bool(), x.to(bool)", (2, 3)),
    *row("x.byte(), x.char(), x.short(), x.int(), x.long(), x.to(int)", (2, 3), **IN_RANGE),
    *row("x.type_as(y.double()), x.to(y.double())", (2, 3), (1,)),
    *row("x.item()", (1, 1)),
    *row("x.tolist()", (2, 3)),
    *row("bool(x), float(x), x.is_nonzero(), torch.is_nonzero(x)", (1,)),
    *row("int(x)", (1,)),
    *row("[5, 6][x]", (1,), domain=(0, 1)),
    *row("x.detach(), torch.detach(x), x.data, x * x.detach()", (2, 3), **NO_SLOPE),
    *row("(x * 2).detach_(), torch.detach_(x * 2)", (2, 3)),
]
