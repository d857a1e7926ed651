"""The pictures as text. In a notebook the same calls draw in colour: see tour.ipynb."""

import tensorlite as torch
from tensorlite import viz


def show(title, picture):
    print(f"--- {title} ---\n\n{picture}\n")


x = torch.arange(6).view(2, 3)

show("A slice uses some of the slots", viz.layout(x[:, 1:]))
show("View or copy?", viz.layout(x, x.T, x.T.contiguous(), labels=["x", "x.T", "copy"]))
show("Broadcasting", viz.broadcast(torch.tensor([[10], [20]]), torch.tensor([1, 2, 3])))
show("Shapes that clash", viz.broadcast((8, 1, 3), (5, 4)))
show("Indexing", viz.index(x, label="x")[:, [2, 0]])
show("Joining", viz.cat([x, 10 + x[:1]], 0))
show("Gathering", viz.gather(x, 1, torch.tensor([[2], [0]])))

scores = torch.tensor([1.0, 3.0, 6.0]).log().expand(3, 3)
show("A causal mask", viz.mask(scores, torch.ones(3, 3).tril(), keep=True))
show("Bits", viz.bits(300.7, torch.float16, torch.bfloat16, torch.int16, torch.uint8))

w = torch.ones(3, requires_grad=True)
show("The autograd graph", viz.graph((x * w).sum() + w.mean(), labels={"w": w}))
