from .rows import forms, row

ONCE = {"dtypes": ("float32",)}
NO_SLOPE = {"finite_differences": False}


def made(*codes):
    """Rows for calls that take no tensor."""
    return [each for code in codes for each in row(code, **ONCE)]


def in_each_dtype(*codes, **options):
    """Rows for calls that take only their dtype from `x`."""
    return [
        each
        for code in codes
        for each in row(code, (1,), differs=lambda _, variant: variant != "contiguous", **options)
    ]


ROWS = [
    *made(
        "torch.zeros(2, 3), torch.zeros((2,)), torch.zeros(size=[]), torch.zeros(np.int64(2), 0)",
        "torch.ones(2, 3), torch.ones([2], device='cpu', layout=torch.strided, pin_memory=False)",
        "torch.zeros(2, requires_grad=True), torch.ones(2, dtype=float), torch.ones(1, dtype=None)",
        "torch.zeros(2, out=torch.ones(0).long()), torch.ones(2, out=torch.zeros(2))",
        "torch.empty(2, 3).fill_(1), torch.empty_strided((2, 3), (1, 4)).fill_(1)",
        "torch.empty(2, 3, 4, 5, memory_format=torch.channels_last).fill_(1)",
        "torch.full((2,), 7), torch.full((2,), 7.5), torch.full(size=(), fill_value=True)",
        "torch.full([2], torch.tensor(2.5).double()), torch.scalar_tensor(3)",
        "torch.eye(3), torch.eye(2, 4), torch.eye(4, 2), torch.eye(0), torch.eye(2, 0)",
        "torch.zeros(-1)",
        "torch.zeros(2.0)",
        "torch.ones(2**40, 2**40)",
        "torch.ones(2, colour=1)",
        "torch.ones(2, requires_grad=1)",
        "torch.ones(2, dtype='float32')",
        "torch.ones(2, dtype=torch.int64, out=torch.ones(2))",
        "torch.full(2, 1)",
        "torch.eye(-1)",
        "torch.empty_strided((2, 3), (1,))",
        "torch.get_default_device(), torch.set_default_device(None)",
        "torch.set_default_tensor_type(torch.FloatTensor), torch.set_printoptions()",
    ),
    *in_each_dtype(
        "torch.zeros(2, dtype=x.dtype), torch.ones(2, dtype=x.dtype), torch.eye(2, dtype=x.dtype)",
        "torch.full((2,), 2.7, dtype=x.dtype), torch.scalar_tensor(-1, dtype=x.dtype)",
        "torch.full((2,), 70000, dtype=x.dtype)",
        "torch.ones(2, dtype=x.dtype, requires_grad=True).detach()",
    ),
    # Modelled on a tensor
    *forms("zeros_like", "", (2, 3, 4)),
    *forms("ones_like", "dtype=torch.float64", (2, 3)),
    *forms("full_like", "2.5, memory_format=torch.contiguous_format", (2, 3)),
    *row("torch.empty_like(x).fill_(1), torch.full_like(input=x, fill_value=3)", (2, 3)),
    *row("x.new_zeros(2, 1), x.new_ones((2,)), x.new_ones(size=(1,), dtype=torch.int8)", (2,)),
    *row("x.new_full((2,), 3), x.new_empty(2).fill_(1), x.new_tensor([[1, 2.5]])", (2,)),
    *row("x.new_empty_strided((2, 2), (1, 2)).fill_(1)", (2,)),
    # PyTorch's own backward fails on more than one column; see docs/differences.md.
    *row("torch.vander(x.detach()), torch.vander(x.detach(), 3, increasing=True)", (4,), slack=4),
    *forms("vander", "N=1", (4,)),
    # From data
    *made(
        "torch.tensor(1), torch.tensor(1.5), torch.tensor(True), torch.tensor([1, True])",
        "torch.tensor([]), torch.tensor([[], []]), torch.tensor(((1, 2.5), [3, 4]))",
        "torch.tensor(range(3)), torch.tensor([range(2)] * 2), torch.tensor(torch.Size([2, 3]))",
        "torch.tensor([1e39, 2**70]), torch.tensor([1.0], requires_grad=True)",
        "torch.tensor(np.float16(2)), torch.tensor([np.float64(1), 2.0]), torch.tensor(np.True_)",
        "torch.tensor([np.uint8(1), np.int8(2)]), torch.tensor([np.int32(1), 2])",
        "torch.tensor(np.eye(2, 3).T), torch.tensor(np.broadcast_to(np.int64([0, 1, 2]), (2, 3)))",
        "torch.tensor([np.int64([0, 1]), np.int64([0, 1])[::-1]])",
        "torch.tensor([np.arange(2), [3, 4.5]])",
        "torch.tensor([[np.eye(2)]] * 3), torch.tensor([np.zeros(0)] * 2)",
        "torch.tensor(np.arange(3, dtype='u2'), dtype=torch.int32), torch.tensor(bytearray(2))",
        "torch.tensor([torch.tensor(1), torch.tensor([2.5])])",
        "torch.tensor([[1, 2], torch.tensor([3, 4])])",
        "torch.tensor([torch.ones(2), torch.ones(2)])",
        "torch.tensor([[1, 2], [3]])",
        "torch.tensor([np.zeros(2), np.zeros(3)])",
        "torch.tensor([[1, 2], 3])",
        "torch.tensor([1, [2, 3]])",
        "torch.tensor('ab')",
        "torch.tensor(['ab'])",
        "torch.tensor([1, 'ab'])",
        "torch.tensor(None)",
        "torch.tensor({1: 2})",
        "torch.tensor([2**63])",
        "torch.tensor([10**400, 1.0])",
        "torch.tensor(np.arange(3)[::-1])",
        "torch.tensor(np.arange(3, dtype=np.dtype('i4').newbyteorder()))",
        "torch.tensor(np.array([1, None]))",
        "torch.as_tensor([1, 2]), torch.as_tensor(np.ones(2), dtype=torch.float16)",
        "torch.asarray([1.5]), torch.asarray(np.ones(2), copy=True), torch.asarray(bytearray(8))",
        "torch.asarray([1], copy=False)",
        "torch.frombuffer(bytearray(range(9)), dtype=torch.int16, offset=1, count=3)",
        "torch.frombuffer(bytearray(5), dtype=torch.int16)",
        "torch.frombuffer(bytearray(4), dtype=torch.int16, count=3)",
        "torch.frombuffer([1], dtype=torch.int16)",
    ),
    *in_each_dtype(
        "torch.tensor([0, 1, 2.7, True], dtype=x.dtype), torch.tensor(-1, dtype=x.dtype)",
        "torch.tensor(np.array([0, 2.7]), dtype=x.dtype)",
        "torch.tensor([300], dtype=x.dtype)",
        "torch.tensor([-1.5], dtype=x.dtype)",
        "torch.tensor([np.nan], dtype=x.dtype)",
        "torch.tensor([None], dtype=x.dtype)",
    ),
    *row("torch.tensor(x), x.new_tensor(x)", (2, 3)),
    *row("torch.as_tensor(x), torch.as_tensor(x, dtype=torch.float64)", (2, 3)),
    *row("torch.asarray(x), torch.asarray(x, copy=True), torch.asarray(x, dtype=float)", (2, 3)),
    # Older spellings
    *made(
        "torch.Tensor(), torch.Tensor([1, 2]), torch.Tensor((2, 3)), torch.Tensor(np.arange(2))",
        "torch.Tensor(2, 3).fill_(1), torch.Tensor(torch.Size([2])).fill_(1)",
        "torch.LongTensor([1.5]), torch.IntTensor([1]), torch.ShortTensor([1])",
        "torch.CharTensor([1]), torch.ByteTensor(2).fill_(1), torch.BoolTensor([2, 0])",
        "torch.FloatTensor([1]), torch.DoubleTensor([1]), torch.HalfTensor([1])",
        "torch.BFloat16Tensor([1]), torch.FloatTensor, torch.LongTensor.dtype",
        "torch.Tensor(1.5)",
        "torch.Tensor([1], dtype=torch.float32)",
        "torch.FloatTensor(torch.tensor([1]))",
        "torch.ones(1).type('torch.Nothing')",
    ),
    *row("torch.Tensor(x), x.new(x), x.as_subclass(torch.Tensor)", (2, 3)),
    *row("x.new(), x.new([1, 0]), x.new(2, 1).fill_(1)", (2,)),
    *row("x.type(), isinstance(x, torch.FloatTensor), isinstance(x, torch.LongTensor)", (2,)),
    *row("x.type(torch.float64), x.type(torch.DoubleTensor), x.type(x.type())", (2, 3)),
    *row("x.type('torch.HalfTensor'), x.type(torch.Tensor)", (2, 3), **NO_SLOPE),
    *row("repr(x), str(x), format(x)", (2, 3)),
    *row("format(x, '.2f')", (1,)),
    # Ranges
    *made(
        "torch.arange(5), torch.arange(2, 9, 3), torch.arange(5, 0, -2), torch.arange(3, 3)",
        "torch.arange(3.0), torch.arange(start=1, end=2, step=0.3), torch.arange(end=2)",
        "torch.arange(torch.tensor(3)), torch.arange(np.float64(2))",
        "torch.arange(2**62, 2**62 + 3)",
        "torch.arange(3, out=torch.zeros(0)), torch.arange(2.0, requires_grad=True)",
        "torch.arange(0, 5, 0)",
        "torch.arange(5, 0)",
        "torch.arange(np.inf)",
        "torch.arange(1e30)",
        "torch.range(1, 3), torch.range(0, 1, 0.3), torch.range(1, 4, 2, dtype=torch.int64)",
        "torch.linspace(0, 1, 0), torch.linspace(3, 4, 1), torch.linspace(1, 0, steps=4)",
        "torch.linspace(torch.tensor(1), torch.tensor(3.0), 3), torch.logspace(0, 3, 4, base=2)",
        "torch.linspace(0, 1, -1)",
        "torch.linspace(0, 1)",
        "torch.tril_indices(3, 4), torch.tril_indices(4, 3, -2), torch.tril_indices(2, 3, 9)",
        "torch.triu_indices(3, 4), torch.triu_indices(4, 3, 1), torch.triu_indices(2, 2, -9)",
        "torch.triu_indices(0, 3), torch.tril_indices(3, 0), torch.tril_indices(2, 2, -5)",
        "torch.triu_indices(2, 2, dtype=torch.int32)",
        "torch.tril_indices(-1, 2)",
    ),
    *in_each_dtype(
        "torch.arange(250, 260, dtype=x.dtype), torch.arange(0.5, 4.7, 1.5, dtype=x.dtype)",
        "torch.linspace(2.7, 17.9, 6, dtype=x.dtype), torch.logspace(0, 2, 5, dtype=x.dtype)",
        "torch.linspace(0, 300, 2, dtype=x.dtype)",
    ),
]
