"""`nn.functional`. In these rows, `F.` stands for `torch.nn.functional.`."""

from .rows import FLOATS, WIDE, row

# PyTorch's results at NaN and infinity depend on which of its kernels runs.
FINITE = ("non_finite",)
# These have a fixed rank, or index the input, so PyTorch's many refusals differ only in class.
SHAPED = ("zero_dim", "empty")


def functional(code, *shapes, skip=(), dtypes=FLOATS, slack=2, **options):
    code = code.replace("F.", "torch.nn.functional.")
    differs = (lambda dtype, variant: variant in skip) if skip else None
    return row(code, *shapes, dtypes=dtypes, slack=slack, differs=differs, **options)


def each(codes, *shapes, **options):
    return [made for code in codes for made in functional(code, *shapes, **options)]


def reductions(call, *shapes, **options):
    """A loss, given without its closing bracket, with each reduction."""
    code = ", ".join(f"{call}, reduction={name!r})" for name in ("mean", "sum", "none"))
    return functional(code, *shapes, **options)


ACTIVATIONS = [
    "F.relu(x)", "F.relu(x, inplace=True)", "F.relu_(x)", "F.relu6(x * 4)", "F.sigmoid(x)",
    "F.tanh(x)", "F.leaky_relu(x), F.leaky_relu(x, 2.5)", "F.leaky_relu(x, 0.2, True)",
    "F.elu(x), F.elu(x, alpha=0.5)", "F.elu(x, inplace=True)", "F.selu(x)", "F.celu(x, 0.5)",
    "F.silu(x)", "F.silu(x, inplace=True)", "F.mish(x)", "F.softplus(x), F.softplus(x, 2, 1.5)",
    "F.logsigmoid(x)", "F.hardtanh(x), F.hardtanh(x, -0.5, 1.5)",
    "F.hardswish(x * 3)", "F.softsign(x)", "F.tanhshrink(x)", "F.threshold(x, 0.5, 7)",
    "F.softmax(x, 0), F.softmin(x, -1), F.log_softmax(x, dim=-1)", "F.softmax(x)", "F.glu(x)",
]  # fmt: skip
CLASSES = "torch.tensor([2, 0, 1, 2])"
BAGS = "torch.tensor([0, 1, 1])"
WEIGHTS = "torch.tensor([0.5, 2.0, 1.25]).to(x.dtype)"
PIXELS = "torch.tensor([[[0, 2], [1, 1]], [[2, -100], [0, 1]]])"
MASK = "torch.tensor([[True, False, True, True], [False] * 4, [True, True, False, False]])"
STATS = "torch.tensor([0.5, -1, 0]).to(x.dtype), torch.tensor([1, 2, 0.5]).to(x.dtype)"
FEW = {"dtypes": WIDE, "skip": SHAPED + FINITE}
SUMS = {**FEW, "slack": 10}

ROWS = [
    *each(ACTIVATIONS, (3, 4)),
    # PyTorch's slope is 1/6 rounded to float32, even for float64.
    *functional("F.hardsigmoid(x * 3)", (3, 4), dtypes=FLOATS[:3]),
    *each(["F.gelu(x), F.gelu(x, approximate='tanh')"], (3, 4), skip=FINITE),
    *functional("F.relu(x), F.hardtanh(x, -2, 3), F.threshold(x, 1, 9)", (6,), dtypes=("int64",)),
    *each(["F.gelu(x)", "F.leaky_relu(x)", "F.silu(x)"], (2,), dtypes=("int64", "bool")),
    *each(["F.gelu(x, approximate='no')", "F.hardtanh(x, 1, 0)", "F.glu(x)"], (3,)),
    *functional("F.prelu(x, y), F.prelu(x, z)", (2, 3, 2), (3,), (1,), skip=SHAPED),
    *functional("F.gumbel_softmax(x, 0.5), F.gumbel_softmax(x, 2, False, 1e-10, 0)", (2, 3), **FEW),
    *functional("F.gumbel_softmax(x, hard=True)", (2, 3), **FEW, finite_differences=False),
    # Matrices
    *functional("F.linear(x, y, z), F.linear(x, y)", (2, 3), (4, 3), (4,), skip=FINITE),
    *functional("F.linear(x, y, z), F.linear(x, y)", (2, 5, 3), (4, 3), (4,), **FEW),
    *functional("F.linear(x, y, z), F.linear(x, y)", (3,), (4, 3), (4,), **FEW),
    *functional("F.linear(x, y, z)", (2, 5), (4, 3), (4,)),
    *functional("F.embedding(torch.tensor([[2, 0], [2, 3]]), x)", (4, 3), skip=SHAPED),
    *functional(
        f"F.embedding({CLASSES}.int(), x, -2, scale_grad_by_freq=True)",
        (3, 2),
        **FEW,
        finite_differences=False,
    ),
    *functional(f"F.embedding({CLASSES}, x.detach().clone(), max_norm=1.5)", (4, 3), **FEW),
    *each(["F.embedding(torch.tensor([-1]), x)", "F.embedding(x, x)"], (4, 3), skip=SHAPED),
    *each(
        ["F.one_hot(x)", "F.one_hot(x, 7)", "F.one_hot(x, 2)"],
        (2, 3),
        dtypes=("int64", "int32"),
        domain=(0, 1),
    ),
    *functional(
        "F.bilinear(x, y, z, w), F.bilinear(x[0], y[0], z)", (5, 2), (5, 3), (4, 2, 3), (4,), **SUMS
    ),
    *each(
        [
            f"F.embedding_bag({CLASSES}.view(2, 2), x), F.embedding_bag({CLASSES}, x, {BAGS})",
            f"F.embedding_bag({CLASSES}, x, {BAGS}, mode='max')",
            f"F.embedding_bag({CLASSES}, x, {BAGS}, mode='sum', per_sample_weights=y)",
            f"F.embedding_bag({CLASSES}, x, torch.tensor([0, 1, 4]), include_last_offset=True)",
            f"F.embedding_bag({CLASSES}, x, {BAGS}, padding_idx=-1)",
            f"F.embedding_bag({CLASSES}, x, {BAGS} + 1)",
        ],
        (3, 2),
        (4,),
        **FEW,
    ),
    # Dropout
    *each(["F.dropout(x, 0.3)", "F.dropout(x, 0.6, inplace=True)"], (4, 5)),
    *functional("F.dropout(x, 0), F.dropout(x, 1), F.dropout(x, training=False)", (4, 5)),
    *functional("F.dropout(x, 1.5)", (2,)),
    *functional("F.dropout1d(x), F.dropout1d(x[0])", (2, 4, 3), **FEW),
    *functional("F.dropout2d(x)", (2, 4, 2, 3), **FEW),
    # Normalisation
    *functional(
        "F.layer_norm(x, (4,), y, z), F.layer_norm(x, [3, 4])",
        (2, 3, 4),
        (4,),
        (4,),
        slack=8,
        skip=FINITE,
    ),
    *functional("F.layer_norm(x, (3,))", (3, 4)),
    *functional("F.rms_norm(x, (4,), y), F.rms_norm(x, (3, 4), eps=0.1)", (2, 3, 4), (4,)),
    *functional("F.batch_norm(x, None, None, y, z, True)", (4, 3, 2, 2), (3,), (3,), **SUMS),
    *functional(f"F.batch_norm(x, {STATS}, y, z)", (4, 3), (3,), (3,), **FEW),
    *functional(f"[s := [{STATS}], F.batch_norm(x, *s, training=True)]", (4, 3, 2), **SUMS),
    *functional(f"[s := [{STATS}], F.instance_norm(x, *s, y, z)]", (2, 3, 5), (3,), (3,), **SUMS),
    *functional(f"F.instance_norm(x, {STATS}, use_input_stats=False)", (2, 3, 5), **FEW),
    *functional("F.local_response_norm(x, 4, 0.5, k=2)", (2, 5, 3), **SUMS),
    *functional("F.group_norm(x, 2, y, z)", (3, 4, 2, 3), (4,), (4,), **SUMS),
    *functional("F.normalize(x), F.normalize(x, 1, 0)", (3, 4), skip=FINITE),
    *functional("F.cosine_similarity(x, y), F.cosine_similarity(x, y, 0)", (3, 4), (4,), **FEW),
    *functional("F.pairwise_distance(x, y), F.pairwise_distance(x, y, 1)", (3, 4), (3, 4), **FEW),
    # Windows
    *each(
        [
            "F.conv2d(x, y, z), F.conv2d(x[0], y)",
            "F.conv2d(x, y, z, (2, 1), (1, 2), (1, 2))",
            "F.conv2d(x, y, padding='same'), F.conv2d(x, y, padding='valid')",
            "F.conv2d(x, y[:, :1], z, stride=2, padding=1, groups=2)",
            "F.conv2d(x, y[:, :, :1, :1])",
        ],
        (2, 2, 5, 4),
        (4, 2, 3, 2),
        (4,),
        **SUMS,
    ),
    *functional(
        "F.conv2d(x, y)",
        (2, 2, 3, 3),
        (3, 2, 2, 2),
        dtypes=("int64", "bfloat16"),
        skip=SHAPED + FINITE,
    ),
    *functional(
        "F.conv1d(x, y, z, 2, 1), F.conv1d(x[0], y, dilation=2)", (2, 3, 6), (4, 3, 2), (4,), **SUMS
    ),
    *each(
        ["F.conv2d(x, y)", "F.conv2d(x, x, stride=0)", "F.conv1d(x, y)"],
        (1, 2, 3, 3),
        (2, 2, 4, 4),
        **FEW,
    ),
    *each(
        [
            "F.conv3d(x, y, z, (1, 2, 1), (1, 0, 1)), F.conv3d(x[0], y, padding='same')",
            "F.conv3d(x, y[:, :1], z, dilation=(1, 1, 2), groups=2)",
        ],
        (2, 2, 3, 4, 5),
        (4, 2, 2, 3, 2),
        (4,),
        **SUMS,
    ),
    *each(
        [
            "F.conv_transpose2d(x, y, z), F.conv_transpose2d(x[0], y, None, 2, 1, 1)",
            "F.conv_transpose2d(x, y, None, (1, 3), (2, 0), (1, 2), 2, (2, 1))",
            "F.conv_transpose1d(x[0].transpose(0, 1), y[..., 0], z, 2, 1)",
            "F.conv_transpose3d(x[:, :, None], y[..., None], z, 2, (0, 1, 0), 1)",
            "F.conv_transpose2d(x, y, output_padding=1)",
            "F.conv_transpose2d(x, y, padding=9)",
        ],
        (2, 4, 3, 4),
        (4, 3, 3, 2),
        (3,),
        **SUMS,
    ),
    *functional(
        "F.conv_transpose3d(x, y, z, 2, (1, 0, 0), groups=2)",
        (2, 4, 3, 2, 2),
        (4, 3, 2, 1, 2),
        (6,),
        **SUMS,
    ),
    *each(
        [
            "F.max_pool3d(x, 2), F.max_pool3d(x[0], (2, 3, 2), 2, 1, 1, True, True)",
            "F.avg_pool3d(x, 2), F.avg_pool3d(x[0], 3, 2, 1, True, False)",
            "F.adaptive_avg_pool3d(x, (2, None, 3)), F.adaptive_avg_pool3d(x, 1)",
            "F.adaptive_max_pool3d(x, (2, 3, 2), True), F.interpolate(x, 2, mode='area')",
            "F.max_unpool3d(*F.max_pool3d(x, 2, return_indices=True), 2, output_size=x.shape)",
            "F.max_unpool2d(*F.max_pool2d(x[0], 2, 2, 1, return_indices=True), 2, 2, 1)",
            "F.max_unpool1d(*F.max_pool1d(x[0, 0], 2, return_indices=True), 2)",
            "F.max_unpool2d(x[0], x[0].long() + 999, 2)",
            "F.dropout3d(x), F.dropout3d(x[0])",
            "F.pixel_shuffle(x.transpose(2, 3), 2), F.pixel_unshuffle(x[0, ..., 1:], 2)",
        ],
        (2, 2, 3, 4, 5),
        **FEW,
    ),
    *each(
        ["F.fold(x, (3, 4), 2), F.fold(x[0], (3, 4), 2, (2, 1), 1, 2)", "F.fold(x, 3, 2)"],
        (2, 8, 6),
        **FEW,
    ),
    *functional("F.unfold(x, 2), F.unfold(x[0], (2, 3), 1, 1, 2)", (2, 2, 3, 4), **FEW),
    *each(
        [
            "F.max_pool2d(x, 2), F.max_pool2d(x[0], 2, return_indices=True)",
            "F.max_pool2d(x, 3, 2, 1, ceil_mode=True, return_indices=True)",
            "F.max_pool2d(x, (2, 3), 1, dilation=(2, 1))",
            "F.max_pool1d(x[0], 3, 2, 1, return_indices=True)",
            "F.avg_pool2d(x, 2), F.avg_pool2d(x[0], 3, 1, 1, divisor_override=2)",
            "F.avg_pool2d(x, 3, 2, 1, True), F.avg_pool2d(x, 3, 2, 1, True, False)",
            "F.avg_pool1d(x[0], 2, ceil_mode=True)",
            "F.adaptive_avg_pool2d(x, 1), F.adaptive_avg_pool2d(x, (3, None))",
            "F.adaptive_avg_pool1d(x[0], 4), F.adaptive_avg_pool2d(x[0], (7, 4))",
            "F.adaptive_max_pool2d(x, (3, 4), True), F.adaptive_max_pool1d(x[0], 4)",
            "F.max_pool2d(x, 7)",
            "F.avg_pool2d(x, 2, padding=2)",
        ],
        (2, 2, 5, 6),
        skip=SHAPED,
    ),
    *functional(
        "F.max_pool2d(x, 2, 1, 1, return_indices=True), F.avg_pool2d(x, 2)",
        (2, 4, 4),
        dtypes=("int64",),
    ),
    *each(
        [
            "F.pad(x, (1, 2)), F.pad(x, (0, -1, 2, 1), value=3), F.pad(x, (-1, 0))",
            "F.pad(x, (2, 1), 'reflect'), F.pad(x, (1, -1, 0, 2), 'reflect')",
            "F.pad(x, (5, 1), 'replicate'), F.pad(x, (1, 2, 2, 0), 'circular')",
            "F.pad(x, (4, 0), 'reflect')",
            "F.pad(x, (1,))",
        ],
        (2, 3, 4),
        dtypes=("int64", "bfloat16", *WIDE),
        skip=("empty",),
    ),
    *each(
        [
            "F.interpolate(x, scale_factor=2), F.interpolate(x, (5, 3)), F.interpolate(x[0], 7)",
            "F.interpolate(x, scale_factor=(1.7, 0.6), mode='nearest-exact')",
            "F.interpolate(x, scale_factor=1.5, mode='bilinear')",
            "F.interpolate(x, (2, 7), mode='bilinear', align_corners=True)",
            "F.interpolate(x[0], 6, mode='linear'), F.interpolate(x, 2, mode='area')",
            "F.interpolate(x[None], (3, 2, 5), mode='trilinear')",
            "F.interpolate(x, 2, mode='trilinear')",
            "F.interpolate(x, 2, antialias=True)",
        ],
        (2, 2, 3, 4),
        **FEW,
    ),
    *functional(
        "F.upsample(x, 5), F.upsample_nearest(x, None, 2), F.upsample_bilinear(x, 5)",
        (2, 2, 3, 4),
        **FEW,
    ),
    *each(
        [
            "F.interpolate(x, (9, 4), mode='bicubic'), F.interpolate(x, None, 1.3, 'bicubic')",
            "F.interpolate(x, (1, 12), mode='bicubic', align_corners=True)",
            "F.interpolate(x, (3, 12), mode='bilinear', antialias=True)",
            "F.interpolate(x, None, (1.2, 0.3), 'bicubic', antialias=True)",
            "F.interpolate(x, (4, 5), None, 'bilinear', True, antialias=True)",
            "F.interpolate(x, (9, 2), mode='lanczos', antialias=True)",
        ],
        (2, 2, 7, 9),
        dtypes=("uint8", *WIDE),
        skip=SHAPED + FINITE,
        slack=5,
    ),
    *[
        made
        for mode in ("bilinear", "nearest", "bicubic")
        for made in functional(
            f"[F.grid_sample(x, y, {mode!r}, padding, aligned) for aligned in (False, True) "
            "for padding in ('zeros', 'border', 'reflection')]",
            (2, 2, 3, 4),
            (2, 2, 5, 2),
            **SUMS,
        )
    ],
    *each(
        ["F.grid_sample(x, y, 'bilinear', 'reflection', False)", "F.grid_sample(x[0], y[0])"],
        (2, 2, 3, 1, 4),
        (2, 2, 1, 3, 3),
        **SUMS,
    ),
    *functional(
        "F.affine_grid(x, (2, 1, 3, 4), False), F.affine_grid(y, (2, 1, 2, 3, 4), True)",
        (2, 2, 3),
        (2, 3, 4),
        **FEW,
    ),
    # Losses
    *reductions("F.mse_loss(x, y", (3, 4), (3, 4)),
    *reductions("F.l1_loss(x, y", (3, 4), (3, 4)),
    *reductions("F.huber_loss(x, y, delta=0.7", (3, 4), (3, 4), skip=FINITE),
    *reductions("F.smooth_l1_loss(x, y, beta=0.7", (3, 4), (3, 4), skip=FINITE),
    *functional("F.mse_loss(x, y), F.mse_loss(x, y, size_average=False)", (3, 1), (3,), **FEW),
    *reductions("F.binary_cross_entropy(x, y", (3, 4), (3, 4), domain=(0.05, 0.95), skip=FINITE),
    *functional(
        f"F.binary_cross_entropy(x, y, {WEIGHTS})", (2, 3), (2, 3), domain=(0.05, 0.95), **FEW
    ),
    *each(
        ["F.binary_cross_entropy(x, y)", "F.binary_cross_entropy(x, y[0])"], (2, 3), (2, 3), **FEW
    ),
    *reductions("F.binary_cross_entropy_with_logits(x, y", (2, 3), (2, 3), **FEW),
    *functional(
        f"F.binary_cross_entropy_with_logits(x, y, {WEIGHTS}, pos_weight={WEIGHTS} + 1)",
        (2, 3),
        (2, 3),
        **SUMS,
    ),
    *reductions("F.kl_div(x, y", (2, 3), (2, 3), domain=(0.1, 1), **FEW),
    *functional("F.kl_div(x, y, reduction='batchmean', log_target=True)", (2, 3), (2, 3), **FEW),
    *reductions("F.margin_ranking_loss(x, y, z.sign(), 0.3", (5,), (5,), (5,), **FEW),
    *reductions("F.triplet_margin_loss(x, y, z, swap=True", (4, 3), (4, 3), (4, 3), **FEW),
    *reductions(
        "F.cosine_embedding_loss(x, y, torch.tensor([1, -1, -1]), -0.5", (3, 4), (3, 4), **FEW
    ),
    *reductions(f"F.nll_loss(x, {CLASSES}", (4, 3)),
    *reductions(f"F.nll_loss(x, {CLASSES}, {WEIGHTS}, ignore_index=0", (4, 3)),
    *reductions(f"F.cross_entropy(x, {CLASSES}", (4, 3)),
    *reductions(
        f"F.cross_entropy(x, {CLASSES}, {WEIGHTS}, ignore_index=1, label_smoothing=0.2",
        (4, 3),
        **FEW,
    ),
    *reductions(f"F.cross_entropy(x, {PIXELS}, {WEIGHTS}", (2, 3, 2, 2), **FEW),
    *reductions(f"F.cross_entropy(x, {PIXELS}[1], label_smoothing=0.1", (2, 3, 2), **FEW),
    *reductions("F.cross_entropy(x, torch.tensor(1)", (3,), **FEW),
    *reductions(
        f"F.cross_entropy(x, y, {WEIGHTS}, label_smoothing=0.1", (2, 3, 2), (2, 3, 2), **SUMS
    ),
    *functional(
        f"F.cross_entropy(x, {CLASSES} * 0, ignore_index=0)",
        (4, 3),
        **FEW,
        finite_differences=False,
    ),
    *each(
        [
            f"F.cross_entropy(x, {CLASSES}{spoil})"
            for spoil in (" + 1", "[1:]", ".int()", "[:, None]")
        ],
        (4, 3),
        **FEW,
    ),
    # Attention
    *each(
        [
            "F.scaled_dot_product_attention(x, y, z)",
            "F.scaled_dot_product_attention(x, y, z, is_causal=True, scale=0.3)",
            f"F.scaled_dot_product_attention(x, y, z, {MASK})",
            "F.scaled_dot_product_attention(x, y, z, w, 0.3)",
            "F.scaled_dot_product_attention(x, y[:, :1], z[:, :1], enable_gqa=True)",
            "F.scaled_dot_product_attention(x[0, 0], y[0, 0], z[0, 0])",
        ],
        (2, 2, 3, 5),
        (2, 2, 4, 5),
        (2, 2, 4, 5),
        (3, 4),
        **SUMS,
    ),
]
