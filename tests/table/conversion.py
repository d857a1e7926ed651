from .rows import WIDE, forms, row

# Out of range, PyTorch's float-to-integer cast depends on the processor, and ours clamps.
IN_RANGE = {"domain": (0.0, 9.0), "differs": lambda dtype, variant: variant == "non_finite"}
NO_SLOPE = {"finite_differences": False}
# The new elements of a grown storage are undefined in PyTorch.
GROWS = ("expanded", "zero_dim", "empty")
# A recorded fill of an expanded tensor is refused at once here, and in PyTorch at `backward`.
FILL = {"differs": lambda dtype, variant: variant == "expanded" and dtype in WIDE}
# PyTorch grows a storage that is too short for `set_`; we refuse.
FITS = {"differs": lambda dtype, variant: variant in ("zero_dim", "empty")}
# PyTorch applies a function to an expanded tensor's shared elements again and again; we refuse.
FILL_EACH = {"differs": lambda dtype, variant: variant == "expanded"}

ROWS = [
    *forms("clone", "", (2, 3, 4)),
    *forms("clone", "memory_format=torch.contiguous_format", (2, 3)),
    *forms("contiguous", "", (2, 3)),
    *forms("contiguous", "memory_format=torch.channels_last", (2, 3, 4, 2)),
    *row("x.contiguous().to(memory_format=torch.channels_last)", (2, 1, 4, 2)),
    *row("x.copy_(y)", (2, 3), (3,)),
    *row("x.copy_(y.double())", (2, 3), (2, 3)),
    *forms("fill_", "-1.5", (2, 3), **FILL),
    *row("x.fill_(300)", (2, 3), **FILL),
    *row("x.fill_(y)", (2, 3), ()),
    *forms("zero_", "", (2, 3), **FILL),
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
    *row("x.apply_(lambda value: value * value)", (2, 3), **FILL_EACH),
    *row("x.detach().requires_grad_(), x.is_same_size(y)", (2, 3), (2, 3), **NO_SLOPE),
    *row("torch.promote_types(x.dtype, torch.int8), torch.can_cast(x.dtype, torch.int8)", (1,)),
    *row("complex(x)", (1,)),
    *row("x.numpy().tolist(), x.numpy().dtype, np.asarray(x).shape", (2, 3)),
    *row("torch.from_numpy(x.numpy(force=True)) + 0", (2, 3)),
    *row("torch.from_dlpack(x.detach()) + 0", (2, 3)),
    *row("repr(x.storage()), x.storage().nbytes(), x.storage().dtype", (2, 3)),
    *row("x.untyped_storage().tolist(), torch.is_storage(x.untyped_storage())", (2, 3)),
    *row("x.detach().set_(y.detach()), x.is_set_to(x.detach()), x.is_pinned()", (2,), (2, 3)),
    *row("x.detach().set_(y.untyped_storage(), 1, (2, 1), (1, 1))", (2,), (2, 3), **FITS),
]
