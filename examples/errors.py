"""Mistakes that everyone makes once. Each gets PyTorch's message, and a note that explains it."""

import sys
import traceback
from contextlib import contextmanager

import tensorlite as torch
from tensorlite import nn


@contextmanager
def mistake(title):
    print(f"\n# {title}")
    try:
        yield
    except (RuntimeError, IndexError) as error:
        traceback.print_exception(error, limit=0, file=sys.stdout)


scores = torch.ones(4, 3)
totals = scores.sum(dim=1)
with mistake("Dividing each row by its total"):
    scores / totals
print("mended:", (scores / totals[:, None]).shape)

with mistake("A view of a transpose"):
    scores.T.view(12)
print("mended:", scores.T.reshape(12).shape)

with mistake("Joining along the wrong dim"):
    torch.cat([scores, scores[:2]], dim=1)
print("mended:", torch.cat([scores, scores[:2]], dim=0).shape)

queries, keys = torch.ones(2, 5, 8), torch.ones(2, 5, 8)
with mistake("Attention without the transpose"):
    queries @ keys
print("mended:", (queries @ keys.transpose(-2, -1)).shape)

model = nn.Sequential(
    nn.Conv2d(3, 4, kernel_size=3),
    nn.ReLU(),
    nn.MaxPool2d(2),
    nn.Flatten(),
    nn.Sequential(nn.Linear(784, 10)),
)
images = torch.ones(8, 28, 28, 3)
with mistake("Images with their channels last"):
    model(images)
images = images.permute(0, 3, 1, 2)

with mistake("A Linear of the wrong size"):
    model(images)
model[4][0] = nn.Linear(676, 10)
logits = model(images)
print("mended:", logits.shape)

labels = torch.zeros(8)
with mistake("Class numbers as floats"):
    nn.functional.cross_entropy(logits, labels)
loss = nn.functional.cross_entropy(logits, labels.long())

with mistake("A second backward"):
    loss.backward()
    loss.backward()

weight = torch.ones(3, requires_grad=True)
with mistake("Changing a value that backward needs"):
    hidden = weight.sigmoid()
    hidden += 1
    hidden.sum().backward()
