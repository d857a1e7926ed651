"""The models beside torchvision's: trees, keys, seeded weights, logits, and the weights' facts."""

import numpy as np
import PIL.Image
import PIL.ImageDraw
import pytest
import torch
from huggingface_hub import hf_hub_download

import tensorlite
from tests.parity.real_torchvision import torchvision

LIBRARIES = ((tensorlite, tensorlite.vision), (torch, torchvision))
NAMES = [name for name in dir(tensorlite.vision.models) if name in torchvision.models.list_models()]


def test_all_fourteen_are_there():
    assert len(NAMES) == 14


@pytest.mark.parametrize("name", NAMES)
def test_tree_and_keys(name):
    found = []
    for library, vision in LIBRARIES:
        with library.device("meta"):
            model = getattr(vision.models, name)()
        shapes = [(key, tuple(value.shape)) for key, value in model.state_dict().items()]
        found.append((repr(type(model)), repr(model), shapes))
    assert found[0] == found[1]


@pytest.mark.parametrize(
    "source",
    [
        "alexnet(num_classes=7, dropout=0.2)",
        "vgg11_bn(num_classes=7)",
        "resnet18()",
        "resnet.ResNet(M.resnet.BasicBlock, [1, 1, 1, 1], 7, zero_init_residual=True)",
        "resnet.ResNet(M.resnet.Bottleneck, [1, 2, 2, 1], 7, True, 4, 8, [False, True, True])",
    ],
)
def test_seeded_weights_logits_and_gradients(source):
    found = []
    for library, vision in LIBRARIES:
        library.manual_seed(0)
        model = eval(f"M.{source}", {"M": vision.models}).eval()
        first = next(model.parameters())
        model.requires_grad_(False)
        first.requires_grad_()
        logits = model(library.rand(2, 3, 64, 64))
        logits.sum().backward()
        state = [value.numpy() for value in model.state_dict().values()]
        found.append((repr(model), state, logits.detach().numpy(), first.grad.numpy()))
    (our_tree, our_state, *ours), (their_tree, their_state, *theirs) = found
    assert our_tree == their_tree
    for got, wanted in zip(our_state, their_state, strict=True):
        assert np.abs(got - wanted).max() <= 1e-7
    # A value that ReLU or a pool finds within rounding of a tie sends its gradient elsewhere.
    for got, wanted, tolerance in zip(ours, theirs, (1e-5, 1e-2), strict=True):
        assert np.abs(got - wanted).max() <= tolerance * np.abs(wanted).max()


@pytest.mark.parametrize("name", NAMES)
def test_the_weights_are_torchvisions(name):
    theirs = torchvision.models.get_model_weights(name)
    ours = getattr(tensorlite.vision.models, theirs.__name__)
    assert set(theirs.__members__) - set(ours.__members__) <= {"IMAGENET1K_FEATURES"}
    for key, our in ours.__members__.items():
        their = theirs[key]
        assert (repr(our), str(our), our.url) == (repr(their), str(their), their.url)
        assert repr(our.transforms()) == repr(their.transforms())
        assert our.meta == {
            fact: their.meta[fact] for fact in ("categories", "num_params", "_metrics")
        }


def drawing():
    image = PIL.Image.radial_gradient("L").resize((400, 300)).convert("RGB")
    PIL.ImageDraw.Draw(image).ellipse((120, 70, 280, 230), "orange", "darkgreen", 6)
    return image


@pytest.mark.parametrize("as_tensor", [False, True])
def test_resnet18_with_real_weights_gives_torchvisions_logits(as_tensor):
    from safetensors.torch import load_file

    path = hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors")
    logits = []
    for (library, vision), load in zip(
        LIBRARIES, (tensorlite.safetensors.load_file, load_file), strict=True
    ):
        model = vision.models.resnet18().eval()
        model.load_state_dict(load(path))
        image = vision.transforms.PILToTensor()(drawing()) / 255 if as_tensor else drawing()
        with library.no_grad():
            batch = vision.models.ResNet18_Weights.DEFAULT.transforms()(image)[None]
            logits.append(model(batch).numpy())
    np.testing.assert_allclose(*logits, rtol=0, atol=1e-4)
    assert np.ptp(logits[1]) > 5  # these are trained weights, with an opinion
