"""Every layer: how to make one, and arguments to call it with.

In these expressions `r` makes a random tensor that requires grad, and `ids` a tensor of integers.
"""

import numpy as np


def evaluate(library, code, **names):
    scope = {
        "np": np,
        "torch": library,
        "nn": library.nn,
        "F": library.nn.functional,
        "r": lambda *shape: library.randn(shape, requires_grad=True),
        "ids": lambda *values: library.tensor(values),
    }
    return eval(code, {**scope, **names})


def each(builds, inputs):
    return [(f"nn.{build}", inputs) for build in builds]


ELEMENTWISE = [
    "ReLU()", "ReLU6()", "LeakyReLU()", "LeakyReLU(0.2, True)", "ReLU(inplace=True)", "ELU(0.5)",
    "CELU()", "SELU()", "SiLU()", "Mish()", "GELU()", "GELU('tanh')", "Sigmoid()", "Tanh()",
    "Hardtanh(-2, 1)", "Hardsigmoid()", "Hardswish(True)", "Threshold(0.1, 2)", "LogSigmoid()",
    "Softsign()", "Tanhshrink()", "Softplus(2)", "GLU()", "Softmax(1)", "Softmin(0)",
    "LogSoftmax(dim=-1)", "PReLU()", "PReLU(4, 0.1)", "Identity(3, a=1)", "Dropout()",
    "Dropout(0.2, True)", "Dropout(torch.tensor(0.5))",
]  # fmt: skip
ON_SEQUENCES = [
    "Linear(6, 2)", "Linear(6, 20, bias=False)", "LayerNorm(6)", "LayerNorm([4, 6], bias=False)",
    "LayerNorm(6, 0.1, False)", "RMSNorm(6)", "BatchNorm1d(4)", "BatchNorm1d(4, momentum=None)",
    "InstanceNorm1d(4, affine=True)", "Conv1d(4, 2, 3, 2, 1)", "Dropout1d()", "MaxPool1d(2)",
    "Conv1d(4, 2, 2, padding='same', padding_mode='circular')", "AvgPool1d(3, 2, 1)",
    "AdaptiveAvgPool1d(4)", "AdaptiveMaxPool1d(2, True)", "ZeroPad1d(1)", "ReflectionPad1d((1, 2))",
    "ConstantPad1d(2, 1.5)", "ReplicationPad1d(2)", "Unflatten(2, (2, 3))",
    "DataParallel(nn.Linear(6, 2))", "MaxPool1d(np.int64(2))",
    "ConvTranspose1d(4, 2, 3, 2)", "Fold((3, 4), 2)", "PixelUnshuffle(2)",
]  # fmt: skip
ON_IMAGES = [
    "Conv2d(4, 2, 3)", "Conv2d(4, 6, (2, 3), 2, (0, 1), 2, 2, False)",
    "Conv2d(4, 2, 3, padding='same')",
    "Conv2d(4, 2, 3, padding=(1, 2), padding_mode='reflect')", "BatchNorm2d(4)", "GroupNorm(2, 4)",
    "LocalResponseNorm(3)", "LocalResponseNorm(2, 0.5, 0.6, 2)",
    "BatchNorm2d(4, affine=False, track_running_stats=False)", "InstanceNorm2d(4)",
    "InstanceNorm2d(4, track_running_stats=True)", "Dropout2d(0.3)", "MaxPool2d(2)",
    "MaxPool2d(3, 2, 1, return_indices=True)", "AvgPool2d(2, ceil_mode=True)", "Flatten()",
    "AdaptiveAvgPool2d((1, 1))", "AdaptiveAvgPool2d(3)", "AdaptiveMaxPool2d(2)", "ZeroPad2d(1)",
    "ConstantPad2d((1, 0, 0, 2), 2.0)", "ReflectionPad2d(2)", "ReplicationPad2d(1)", "Unfold(2)",
    "Upsample(scale_factor=2)", "Upsample((4, 7), mode='bilinear')",
    "ConvTranspose2d(4, 2, 4, 2, 1)", "ConvTranspose2d(4, 6, 3, 2, 1, 1, 2, False, 2)",
    "PixelShuffle(2)", "UpsamplingNearest2d(scale_factor=2)", "UpsamplingBilinear2d((3, 8))",
    "Sequential(nn.Conv2d(4, 3, 3), nn.BatchNorm2d(3), nn.ReLU(True), nn.MaxPool2d(2), "
    "nn.Dropout())",
]  # fmt: skip
ON_VOLUMES = [
    "Conv3d(2, 3, 2, padding=1)", "Conv3d(2, 3, 3, padding='same', padding_mode='replicate')",
    "ConvTranspose3d(2, 3, 2, 2)", "BatchNorm3d(2)", "InstanceNorm3d(2, affine=True)",
    "Dropout3d()", "AvgPool3d(2, 1)", "AdaptiveAvgPool3d(2)", "AdaptiveMaxPool3d((1, None, 2))",
    "ZeroPad3d(1)", "ConstantPad3d(1, 2.0)", "ReflectionPad3d(1)", "ReplicationPad3d(1)",
    "Upsample(scale_factor=2, mode='trilinear')", "MaxPool3d(2)",
]  # fmt: skip
RECURRENT = [
    "RNN(4, 3)", "LSTM(4, 3)", "GRU(4, 3, bias=False)", "LSTM(4, 1, 2, False, True)",
    "RNN(4, 3, 2, 'relu', batch_first=True)", "GRU(4, 3, 2, dropout=0.3, bidirectional=True)",
    "LSTM(4, 3, 3, True, True, 0.3, True)", "LSTM(4, 3, 2, bidirectional=True, proj_size=2)",
]  # fmt: skip
RNN = "nn.utils.rnn"
CAUSAL = "nn.Transformer.generate_square_subsequent_mask(3)"
PADDED = "ids([0, 0, 1], [0, 0, 0]).bool()"

LAYERS = [
    *each(ELEMENTWISE, "r(3, 4) * 2"),
    *each(ON_SEQUENCES, "r(3, 4, 6)"),
    *each(ON_IMAGES, "r(2, 4, 5, 6)"),
    *each(ON_IMAGES[-1:], "r(2, 6, 6, 4).permute(0, 3, 1, 2)"),
    *each(ON_VOLUMES, "r(2, 2, 3, 4, 3)"),
    *each([*ON_VOLUMES[:1], *ON_VOLUMES[-2:]], "r(2, 4, 4, 4, 2).movedim(-1, 1)"),
    ("nn.ConvTranspose2d(2, 3, 3, 2)", "r(1, 2, 3, 3), (7, 8)"),
    *[
        (f"nn.MaxUnpool{n}d(2)", f"*nn.MaxPool{n}d(2, return_indices=True)(r(2, *[4] * {n}))")
        for n in (1, 2, 3)
    ],
    *each(RECURRENT, "r(3, 2, 4)"),
    *each(RECURRENT[-4:], "r(3, 4)"),
    *each(RECURRENT[-4:], f"{RNN}.pack_sequence([r(2, 4), r(4, 4), r(1, 4), r(2, 4)], False)"),
    ("nn.GRU(4, 3, 2)", f"{RNN}.pack_sequence([r(1, 4), r(3, 4)], False), r(2, 2, 3)"),
    ("nn.LSTM(4, 3, batch_first=True)", "r(2, 5, 4), (r(1, 2, 3), r(1, 2, 3))"),
    *each(["RNNCell(4, 3)", "RNNCell(4, 3, False, 'relu')", "GRUCell(4, 3)"], "r(2, 4), r(2, 3)"),
    *each(["RNNCell(4, 3)", "GRUCell(4, 3)", "LSTMCell(4, 3, False)"], "r(4)"),
    ("nn.LSTMCell(4, 3)", "r(2, 4), (r(2, 3), r(2, 3))"),
    *each(["Bilinear(2, 3, 4)", "Bilinear(2, 3, 1, False)"], "r(2, 5, 2), r(2, 5, 3)"),
    *each(
        ["EmbeddingBag(3, 2, 1.0, padding_idx=1)", "EmbeddingBag.from_pretrained(r(3, 2), False)"],
        "ids(0, 2, 1, 2), ids(0, 3)",
    ),
    *each(["Embedding(9, 4)", "Embedding(3, 2, -1, 1.0)"], "ids([0, 2], [2, 1])"),
    *each(["Embedding.from_pretrained(torch.eye(3), freeze=False)"], "ids(1)"),
    *each(["MSELoss()", "L1Loss(reduction='sum')", "SmoothL1Loss(beta=0.5)"], "r(3, 2), r(3, 2)"),
    *each(
        ["HuberLoss('none', 0.5)", "CosineSimilarity(0)", "PairwiseDistance()"], "r(3, 2), r(3, 2)"
    ),
    *each(
        ["BCELoss()", "KLDivLoss(reduction='batchmean')", "BCEWithLogitsLoss(pos_weight=ids(2.0))"],
        "r(4).sigmoid(), torch.rand(4)",
    ),
    *each(
        [
            "CrossEntropyLoss()",
            "CrossEntropyLoss(ids(1, 2.0, 3), label_smoothing=0.1)",
            "NLLLoss(ignore_index=2)",
        ],
        "r(4, 3), ids(0, 2, 1, 1)",
    ),
    ("nn.MarginRankingLoss(1.0)", "r(3), r(3), ids(1, -1, 1)"),
    ("nn.CosineEmbeddingLoss()", "r(3, 2), r(3, 2), ids(1, -1, 1)"),
    ("nn.TripletMarginLoss()", "r(3, 2), r(3, 2), r(3, 2)"),
    ("nn.MultiheadAttention(4, 2, 0.3)", "*[r(3, 2, 4)] * 3"),
    ("nn.MultiheadAttention(4, 2, bias=False)", f"*[r(3, 4)] * 3, None, True, {CAUSAL}, False"),
    (
        "nn.MultiheadAttention(4, 2, 0.3, batch_first=True)",
        f"*[r(2, 3, 4)] * 3, {PADDED}, False, {CAUSAL} < 0",
    ),
    (
        "nn.MultiheadAttention(4, 2, kdim=3, vdim=5)",
        f"r(5, 2, 4), r(3, 2, 3), r(3, 2, 5), {PADDED}, True, r(4, 5, 3) > 2",
    ),
    ("nn.TransformerEncoderLayer(4, 2, 8, activation=nn.SiLU())", "r(3, 2, 4)"),
    (
        "nn.TransformerEncoder(nn.TransformerEncoderLayer(4, 2, 8, 0.2, 'gelu', "
        "batch_first=True, norm_first=True), 2)",
        f"r(2, 3, 4), {CAUSAL}",
    ),
    (
        "nn.TransformerDecoder(nn.TransformerDecoderLayer(4, 2, 8), 1)",
        f"r(3, 2, 4), r(5, 2, 4), {CAUSAL}",
    ),
    (
        "nn.Transformer(8, 2, 1, 2, 8, batch_first=True)",
        f"r(2, 3, 8), r(2, 3, 8), None, {CAUSAL}, None, {PADDED}",
    ),
]

# These have no weights to look at until their first call.
LAZY_LAYERS = [
    *each(["LazyLinear(3)", "LazyLinear(3, False)"], "r(2, 4)"),
    *[
        (f"nn.Lazy{kind}{n}d({settings})", f"r(2, 4, *[3] * {n})")
        for n in (1, 2, 3)
        for kind, settings in [
            ("Conv", "6, 2, groups=2"), ("ConvTranspose", "3, 2, 2, output_padding=1"),
            ("BatchNorm", ""), ("InstanceNorm", ""),
        ]
    ],
    ("nn.LazyBatchNorm1d(affine=False)", "r(5, 2)"),
]  # fmt: skip
