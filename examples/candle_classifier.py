"""Train a classifier with `candle.nn`, save it, and load it again. Needs the safetensors extra."""

import math
import tempfile
from pathlib import Path

import tensorlite
from tensorlite.candle import D, DType, Tensor, debug, display, nn

tensorlite.manual_seed(0)  # Candle itself cannot seed the CPU
CLASSES, POINTS = 3, 40


def spirals():
    """Points on three arms, which no straight lines can keep apart, and the arm of each."""
    radius = Tensor.arange(1.0, POINTS + 1.0).repeat(CLASSES) / POINTS
    arms = Tensor.arange(0, CLASSES, DType.U32).unsqueeze(1).repeat((1, POINTS)).flatten_all()
    angle = radius * 4.0 + arms.to_dtype(DType.F32) * (math.tau / CLASSES)
    return Tensor.stack([radius * angle.cos(), radius * angle.sin()], 1), arms


class Classifier(nn.Module):
    """It asks the builder for its tensors, and never learns whether they are new or loaded."""

    def __init__(self, vb):
        self.hidden = nn.linear(2, 32, vb.pp("hidden"))
        self.output = nn.linear(32, CLASSES, vb.pp("output"))

    def forward(self, xs):
        return xs.apply(self.hidden).tanh().apply(self.output)


def count_right(model):
    guesses = model.forward(points).argmax(D.Minus1)
    return guesses.eq(labels).to_dtype(DType.U32).sum_all().to_scalar()


points, labels = spirals()
varmap = nn.VarMap.new()
model = Classifier(nn.VarBuilder.from_varmap(varmap, DType.F32))
for name, variable in sorted(varmap.data().items()):
    print(f"{name}: {debug(variable.dims())}")

optimizer = nn.AdamW.new(varmap.all_vars(), nn.ParamsAdamW(lr=0.03))
print(f"\n{debug(optimizer.params())}")
for step in range(101):
    loss = nn.loss.cross_entropy(model.forward(points), labels)
    if step % 20 == 0:
        print(f"step {step:3}: loss {loss.to_scalar():.3f}, {count_right(model)} of 120 right")
    optimizer.backward_step(loss)

with tempfile.TemporaryDirectory() as folder:
    path = Path(folder) / "classifier.safetensors"
    varmap.save(path)

    # To use the model, build it straight from the file.
    frozen = Classifier(nn.VarBuilder.from_mmaped_safetensors([path], DType.F32))

    # To train it further, build it on a new VarMap, and then load the file into that.
    second_varmap = nn.VarMap.new()
    resumed = Classifier(nn.VarBuilder.from_varmap(second_varmap, DType.F32))
    second_varmap.load(path)

print()
for name, loaded in [("from the file", frozen), ("through a VarMap", resumed)]:
    is_same = loaded.forward(points).to_vec2() == model.forward(points).to_vec2()
    can_train = loaded.hidden.weight().is_variable()
    print(f"{name}: same logits {display(is_same)}, can train {display(can_train)}")
