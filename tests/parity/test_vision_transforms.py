"""Each transform beside torchvision's: its repr, its result, and the numbers that it draws."""

import numpy as np
import PIL.Image
import pytest
import torch

import tensorlite
from tests.parity.real_torchvision import torchvision

pytestmark = pytest.mark.filterwarnings("ignore:Anti-alias", "ignore:The transform `ToTensor")

LIBRARIES = ((tensorlite, tensorlite.vision), (torch, torchvision))

TRANSFORMS = """
Resize(9); Resize([30]); Resize((7, 31)); Resize(9, max_size=10); Resize(17); Resize((8, 8), 0)
Resize(9, antialias=False); Resize(12, Mode.BICUBIC); Resize(40, Mode.BICUBIC); Resize(9, 3)
Resize((9, 40), Mode.NEAREST_EXACT); Resize(40, Mode.BICUBIC, antialias=False)
CenterCrop(8); CenterCrop([5, 12]); CenterCrop(30); CenterCrop((20, 4)); CenterCrop((7, 26))
Pad(2); Pad((1, 3), 1); Pad([1, 2, 3, 4], padding_mode="edge"); Pad(3, padding_mode="reflect")
Pad((2, 0, 1, 5), padding_mode="symmetric"); Pad((-2, 1, 3, -1)); Pad((-1, 2), 0, "edge")
RandomCrop(8); RandomCrop((17, 23)); RandomCrop((17, 5)); RandomCrop([16, 16], padding=4)
RandomCrop(12, (1, 2, 3, 4), padding_mode="reflect"); RandomCrop(25, 1, pad_if_needed=True, fill=1)
RandomResizedCrop(10); RandomResizedCrop([6, 30], (0.5, 1), (1, 2), Mode.NEAREST)
RandomResizedCrop(8, (2, 3), (0.1, 0.2)); RandomResizedCrop(8, (2, 3), (3, 4))
RandomHorizontalFlip(); RandomVerticalFlip(0.7)
RandomRotation(40); RandomRotation((0, 360), Mode.BILINEAR); RandomRotation(70, expand=True)
RandomRotation(30, center=(3, 4), fill=1); RandomRotation((90, 90), expand=True)
RandomAffine(20); RandomAffine(0, (0.2, 0.3)); RandomAffine(30, (0.1, 0.2), (0.7, 1.3), 15)
RandomAffine((5, 9), shear=(0, 10, -20, 5), interpolation=Mode.BILINEAR, fill=1, center=(2, 9))
ColorJitter(); ColorJitter(0.5); ColorJitter(contrast=2); ColorJitter(saturation=(0, 3))
ColorJitter(hue=0.5); ColorJitter(0.2, 0.3, 0.4, 0.1)
GaussianBlur(3); GaussianBlur([5, 9], (0.5, 4)); GaussianBlur(5, 2)
Grayscale(); Grayscale(3); RandomGrayscale(0.6)
TrivialAugmentWide(); TrivialAugmentWide(11, Mode.BILINEAR, 1)
RandomApply([T.Pad(1), T.RandomCrop(5)], 0.6); RandomApply([T.Pad(1)]); Lambda(same)
Compose([T.RandomCrop(12), T.Compose([T.RandomHorizontalFlip(), T.Pad(1)])]); Compose([T.Pad(1)])
"""
CONVERSIONS = {
    "ToTensor()": ["RGB", "L", "RGBA", "P", "1", "I", "F", "I;16", "array", "gray array"],
    "PILToTensor()": ["RGB", "L", "RGBA", "P", "1", "F"],
    "ToPILImage()": ["uint8", "float32", "gray", "array", "gray array"],
    "ToPILImage('HSV')": ["uint8"],
    "ConvertImageDtype(torch.float32)": ["uint8", "float32"],
    "ConvertImageDtype(torch.uint8)": ["uint8", "float32"],
    "ConvertImageDtype(torch.int16)": ["uint8", "float32"],
    "Normalize((0.5,), (0.25,))": ["float32", "gray", "batch"],
    "Normalize([0.1, 0.2, 0.3], [1, 2, 3], inplace=True)": ["float32"],
}
V2_CONVERSIONS = {
    "ToImage()": ["RGB", "L", "array", "gray array", "uint8", "Image"],
    "ToDtype(torch.float32, scale=True)": ["uint8", "Image", "float32", "RGB"],
    "ToDtype(torch.float64)": ["uint8", "Image"],
    "ToDtype({vision.tv_tensors.Image: torch.float32, 'others': None})": ["uint8", "Image"],
    "ToPureTensor()": ["Image", "uint8"],
    "Resize(None, max_size=12)": ["RGB", "float32"],
    "Pad(2, fill=(1, 2, 3))": ["RGB", "uint8"],
    "TrivialAugmentWide()": ["float32"],
    "Normalize([0.1, 0.2, 0.3], [1, 2, 3])": ["gray", "batch"],
}
FUNCTIONS = """
resize(x, [8, 30]); crop(x, 2, 3, 5, 7); crop(x, -2, -3, 30, 9); crop(x, 15, 20, 5, 7)
center_crop(x, 6); resized_crop(x, 1, 2, 9, 9, [5, 4]); pad(x, [2, 1]); hflip(x); vflip(x)
rotate(x, 33); rotate(x, -100, Mode.BILINEAR, True); affine(x, 10, [2, -3], 1.2, 5)
affine(x, 0, [0, 0], 1, [9]); adjust_brightness(x, 1.4); adjust_contrast(x, 0.3)
adjust_saturation(x, 2); adjust_hue(x, -0.3); adjust_sharpness(x, 3); gaussian_blur(x, [3, 7])
rgb_to_grayscale(x, 3); invert(x); solarize(x, 0.5); autocontrast(x)
get_dimensions(x); get_image_size(x); get_image_num_channels(x)
"""


def listed(text):
    return [call for line in text.strip().splitlines() for call in line.split("; ")]


def same(image):
    return image


def picture(library, vision, kind):
    pixels = np.random.default_rng(0).integers(20, 230, (17, 23, 3), np.uint8)
    tensor = library.tensor(pixels).permute(2, 0, 1).contiguous()
    made = {
        "array": pixels,
        "gray array": pixels[..., 0].copy(),
        "I;16": PIL.Image.fromarray(pixels[..., 0].astype(np.uint16) * 100),
        "uint8": tensor,
        "float32": tensor / 255,
        "gray": tensor[:1] / 255,
        "batch": library.stack([tensor, tensor.flip(0)]) / 255,
        "Image": vision.tv_tensors.Image(tensor),
    }
    return made[kind] if kind in made else PIL.Image.fromarray(pixels).convert(kind)


def evaluate(source, library, vision, version="v1", **more):
    transforms = vision.transforms if version == "v1" else vision.transforms.v2
    names = {"torch": library, "vision": vision, "T": transforms, "same": same, **more}
    names |= {"F": vision.transforms.functional, "Mode": transforms.InterpolationMode}
    return eval(source, names)


def described(result):
    if isinstance(result, PIL.Image.Image):
        return (result.mode, result.size, result.getpalette()), np.asarray(result)
    if isinstance(result, (list, int)):
        return result, np.zeros(1)
    return (type(result).__name__, str(result.dtype), tuple(result.shape)), result.numpy()


def assert_alike(ours, theirs, exact):
    """Floats agree to rounding. A byte of a computed tensor may then fall on the next level."""
    (our_facts, got), (their_facts, wanted) = described(ours), described(theirs)
    assert our_facts == their_facts
    if exact:
        np.testing.assert_array_equal(got, wanted)
    elif got.dtype.kind == "f":
        np.testing.assert_allclose(got, wanted, rtol=0, atol=5e-6)
    else:
        assert np.abs(got.astype(int) - wanted).max() <= 1
        assert (got != wanted).mean() <= 0.01


def compare(call, version, kind, seeds, exact):
    ours, theirs = [evaluate(f"T.{call}", *pair, version) for pair in LIBRARIES]
    for seed in range(seeds):
        results, next_draws = [], []
        for transform, (library, vision) in zip((ours, theirs), LIBRARIES, strict=True):
            library.manual_seed(seed)
            results.append(transform(picture(library, vision, kind)))
            next_draws.append(library.rand(1).item())
        assert next_draws[0] == next_draws[1]
        assert_alike(*results, exact)


@pytest.mark.parametrize("version", ["v1", "v2"])
@pytest.mark.parametrize("call", listed(TRANSFORMS) + list(CONVERSIONS))
def test_repr(call, version):
    ours, theirs = [repr(evaluate(f"T.{call}", *pair, version)) for pair in LIBRARIES]
    assert ours == theirs


@pytest.mark.parametrize("kind", ["RGB", "L", "uint8", "float32", "gray", "batch", "Image"])
@pytest.mark.parametrize("version", ["v1", "v2"])
@pytest.mark.parametrize("call", listed(TRANSFORMS))
def test_result_and_draws(call, version, kind):
    if call.startswith("Trivial"):
        # torchvision's first version refuses to posterize or equalize floats.
        kind, seeds = ("uint8" if kind in ("float32", "gray", "batch") else kind), 60
    else:
        seeds = 4 if call.startswith(("Random", "Color", "Gauss")) else 1
    if (version, kind) == ("v1", "Image"):
        kind = "RGB" if call.startswith(("Color", "Gauss", "Trivial", "RandomGray")) else "RGBA"
    compare(call, version, kind, seeds, exact=kind.isupper() and "Blur" not in call)


@pytest.mark.parametrize(
    ("call", "version", "kind"),
    [(call, v, kind) for call, kinds in CONVERSIONS.items() for kind in kinds for v in ("v1", "v2")]
    + [(call, "v2", kind) for call, kinds in V2_CONVERSIONS.items() for kind in kinds],
)
def test_conversions(call, version, kind):
    is_random = call.startswith("Trivial")
    compare(call, version, kind, 60 if is_random else 1, not is_random and "Resize" not in call)


@pytest.mark.parametrize("kind", ["RGB", "L", "uint8", "float32", "batch"])
@pytest.mark.parametrize("call", listed(FUNCTIONS))
def test_functions(call, kind):
    results = [evaluate(f"F.{call}", *pair, x=picture(*pair, kind)) for pair in LIBRARIES]
    assert_alike(*results, exact=kind.isupper() and "blur" not in call)


@pytest.mark.parametrize(
    "call", ["Pad(2, 3)", "Pad(2, 0, 'reflect')", "CenterCrop(30)", "Resize(9)"]
)
def test_a_palette_survives(call):
    compare(call, "v1", "P", 1, exact=True)


@pytest.mark.parametrize(
    "source",
    [
        "T.RandomCrop.get_params(x, (4, 5))",
        "T.RandomResizedCrop.get_params(x, (0.1, 1), (0.5, 2))",
        "T.RandomRotation.get_params([-5, 5])",
        "T.RandomAffine.get_params([0, 9], (0.2, 0.2), (1, 2), [0, 5], [30, 40])",
        "T.ColorJitter.get_params((0, 1), None, (1, 2), (-0.1, 0.1))",
        "T.GaussianBlur.get_params(1, 2)",
        "T.ToTensor()(T.ToPILImage()(x)).stride(), T.ToTensor()(T.ToPILImage()(x[0])).stride()",
        "T.v2.ToImage()(x), T.v2.ToImage()((x * 255).byte()), type(T.v2.ToImage()(x))",
        "[type(r) for i in [T.v2.ToImage()(x)] for r in (i + 1, i[0], i.clone(), i.to('cpu'))]",
        "T.v2.RandomCrop(2)(x, torch.tensor([1, 2]), 'cat')",
        "T.v2.RandomCrop(2)({'a': [T.v2.ToImage()(x)] * 2, 'plain': x[:, :1, :3], 'n': 3})",
        "T.v2.Compose([T.v2.CenterCrop(1), T.v2.ToDtype(torch.float64)])(x, torch.tensor(1))",
        "T.v2.Lambda(lambda n: n + 1, int)(x[0, 0, 0], 4)",
        "T.v2.ToImage(), T.v2.ToDtype(torch.uint8), T.v2.ToPureTensor(), list(Mode)",
        "torch.nn.Sequential(T.CenterCrop(2), T.Normalize([0.5], [2]))",
        "vision.utils.make_grid(x[:, None, :2, :3], 2, 1, pad_value=0.5)",
        "vision.utils.make_grid(list(x[:, None, :2, :2]), normalize=True, scale_each=True)",
        "vision.utils.make_grid(x[:, None, :2, :2], padding=0, normalize=True)",
        "vision.utils.make_grid(x[0, :2, :2], normalize=True, value_range=(0.2, 0.6))",
        "vision.utils.make_grid((x[None, :, :2, :2] * 255).byte().repeat(2, 1, 1, 1))",
        "F.pad(x.double(), 1, 0.1)[0, 0, 0].item(), T.v2.ToDtype(torch.half, True)(x > 0.5).sum()",
        "list(vision.io.ImageReadMode)",
    ],
)
def test_prints_the_same(source):
    texts = []
    for library, vision in LIBRARIES:
        library.manual_seed(1)
        texts.append(repr(evaluate(source, library, vision, x=picture(library, vision, "float32"))))
    assert texts[0] == texts[1]


@pytest.mark.parametrize(
    "source",
    [
        "T.ToTensor()(x)",
        "T.Resize(3)(x.numpy())",
        "T.Normalize([0], [1])(T.ToPILImage()(x))",
        "T.Normalize([0], [1])(x.byte())",
        "T.Normalize([0], [1])(x[0])",
        "T.Normalize([0], [0])(x)",
        "T.Normalize([0, 0, 0], [1, 1, 1])(x[:1])",
        "T.ToPILImage()(x.permute(1, 2, 0))",
        "T.ToPILImage()(x[None])",
        "T.ToPILImage()(x.long())",
        "T.RandomCrop(40)(x)",
        "T.RandomRotation(-3)",
        "T.Resize(2.5)",
        "T.Resize((1, 2, 3))",
        "T.Pad((1, 2, 3))",
        "T.ColorJitter(hue=0.6)",
        "T.ColorJitter(-1)",
        "T.GaussianBlur(4)",
        "T.Grayscale()(x[:2])",
        "F.convert_image_dtype(x, torch.int32)",
        "T.v2.Compose([])",
        "F.adjust_brightness(x.permute(1, 2, 0), 2)",
        "vision.utils.make_grid(x.numpy())",
    ],
)
def test_raises_the_same(source):
    errors = []
    for pair in LIBRARIES:
        with pytest.raises((TypeError, ValueError, RuntimeError)) as caught:
            evaluate(source, *pair, x=picture(*pair, "float32"))
        errors.append((caught.type, str(caught.value)))
    if "x.numpy()" in source and "Resize" in source:  # its text speaks of a private check
        errors = [kind for kind, _ in errors]
    assert errors[0] == errors[1]


@pytest.mark.parametrize("suffix", ["png", "JPG"])
def test_save_image_writes_the_same_file(tmp_path, suffix):
    paths = [tmp_path / f"{name}.{suffix}" for name in ("ours", "theirs")]
    for path, (library, vision) in zip(paths, LIBRARIES, strict=True):
        vision.utils.save_image(picture(library, vision, "batch") * 2 - 0.5, path, nrow=1)
    assert paths[0].read_bytes() == paths[1].read_bytes()
