import struct

import pytest
import torch
from torch import nn


def network():
    return nn.Sequential(nn.Conv2d(1, 2, 3), nn.ReLU(), nn.Flatten(), nn.Linear(8, 3))


def test_torchinfo():
    from torchinfo import summary

    found = summary(network(), input_size=(5, 1, 4, 4), verbose=0)
    assert (found.total_params, found.total_mult_adds) == (20 + 27, 5 * (20 * 4 + 27))
    assert "[5, 2, 2, 2]" in str(found)
    tokens = torch.zeros(2, 7, dtype=torch.long)
    found = summary(nn.Sequential(nn.Embedding(9, 4), nn.LSTM(4, 3)), input_data=tokens, verbose=0)
    assert found.total_params == 36 + 4 * 3 * (4 + 3 + 2)


def test_torchsummary(capsys):
    from torchsummary import summary

    summary(network(), (1, 4, 4), device="cpu")
    assert "Total params: 47" in capsys.readouterr().out


def test_pytorch_model_summary():
    from pytorch_model_summary import summary

    text = summary(nn.Sequential(network()), torch.zeros(1, 1, 4, 4), show_hierarchical=True)
    assert "Total params: 47" in text
    assert "\n    (3): Linear(in_features=8, out_features=3, bias=True), 27 params" in text


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # of distutils, which it imports
def test_torchviz():
    from torchviz import make_dot

    model = network()
    output = model(torch.ones(1, 1, 4, 4)).view(3)
    source = make_dot(output, dict(model.named_parameters()), True, show_saved=True).source
    for part in ("ConvolutionBackward0", "3.weight", "mat1", "[saved tensor]", "style=dotted"):
        assert part in source


def test_torchmetrics():
    import torchmetrics as tm

    guesses, truth = torch.tensor([0, 1, 1, 2, 2, 2]), torch.tensor([0, 1, 2, 2, 2, 0])
    task = {"task": "multiclass", "num_classes": 3}
    metrics = tm.MetricCollection(
        {
            "accuracy": tm.Accuracy(**task),
            "f1": tm.F1Score(**task, average="macro"),
            "confusion": tm.ConfusionMatrix(**task),
        }
    ).to("cpu")
    assert metrics(guesses[:2], truth[:2])["accuracy"] == 1
    metrics.update(torch.eye(3)[guesses[2:]], truth[2:])
    found = metrics.compute()
    assert found["confusion"].tolist() == [[1, 0, 1], [0, 1, 0], [0, 1, 2]]
    assert [found["accuracy"].item(), found["f1"].item()] == pytest.approx([2 / 3, 2 / 3])
    scores, labels = torch.tensor([0.1, 0.4, 0.35, 0.8]), torch.tensor([0, 0, 1, 1])
    assert tm.AUROC(task="binary")(scores, labels) == 0.75
    assert tm.MeanSquaredError()(torch.ones(2), torch.tensor([1.0, 3.0])) == 2
    assert tm.functional.r2_score(torch.arange(3.0), torch.arange(3.0)) == 1


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_torcheval():
    from torcheval.metrics import Mean, MulticlassAccuracy

    accuracy = MulticlassAccuracy().update(torch.eye(2), torch.tensor([0, 0]))
    assert (accuracy.compute(), Mean().update(torch.tensor([1.0, 4.0])).compute()) == (0.5, 2.5)


def test_einops():
    import einops
    from einops.layers.torch import Rearrange

    x = torch.arange(6.0, requires_grad=True)
    assert Rearrange("(a b) -> b a", a=2)(x).tolist() == [[0, 3], [1, 4], [2, 5]]
    einops.reduce(x, "(a b) -> a", "max", a=2).sum().backward()
    assert x.grad.tolist() == [0, 0, 1, 0, 0, 1]


def test_jaxtyping():
    from jaxtyping import Float, Int

    x = torch.ones(2, 3)
    assert isinstance(x, Float[torch.Tensor, "batch 3"])
    assert not isinstance(x, Float[torch.Tensor, "batch 4"])
    assert not isinstance(x, Int[torch.Tensor, "..."])


def test_lovely_tensors():
    from lovely_tensors import lovely

    assert str(lovely(torch.arange(12.0).view(3, 4), color=False)).startswith("tensor[3, 4] n=12")


def test_tensorboard(tmp_path):
    from tensorboardX.proto.event_pb2 import Event
    from torch.utils.tensorboard.writer import SummaryWriter

    w = torch.tensor([1.0, 2.0], requires_grad=True)
    with SummaryWriter(log_dir=tmp_path) as writer:
        writer.add_scalar("loss", w.sum(), 7)
        writer.add_histogram("w", w)
        writer.add_image("picture", torch.ones(3, 4, 5))
        with pytest.warns(UserWarning, match="wrote nothing"):
            writer.add_graph(network(), torch.ones(1, 1, 4, 4))
    [log] = tmp_path.iterdir()
    data, values = log.read_bytes(), []
    while data:  # a record is its length, a checksum, the event and another checksum
        [size] = struct.unpack_from("<Q", data)
        values += Event.FromString(data[12 : 12 + size]).summary.value
        data = data[16 + size :]
    assert (values[0].simple_value, values[1].histo.sum, values[2].image.width) == (3, 3, 5)


def test_tensorboard_takes_pytorchs_arguments_for_hparams(tmp_path):
    with torch.utils.tensorboard.SummaryWriter(tmp_path) as writer:
        writer.add_hparams({"lr": torch.tensor(0.5)}, {"accuracy": torch.ones(())}, run_name="a")
    [log] = (tmp_path / "a").iterdir()
    assert b"accuracy" in log.read_bytes() and struct.pack("<d", 0.5) in log.read_bytes()
