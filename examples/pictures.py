"""The pictures as text. In a notebook the same calls draw in colour: see tour.ipynb."""

import tensorlite as torch
from tensorlite import viz


def show(title, picture):
    print(f"--- {title} ---\n\n{picture}\n")


x = torch.arange(6).view(2, 3)
copy = x.T.contiguous()

show("A slice uses some of the slots", viz.layout(x[:, 1:]))
show("View or copy?", viz.layout(x, x.T, copy))
show("Broadcasting", viz.broadcast(torch.tensor([[10], [20]]), torch.tensor([1, 2, 3])))
show("Shapes that clash", viz.broadcast((8, 1, 3), (5, 4)))
show("Indexing", viz.index(x)[:, [2, 0]])
show("Joining", viz.cat([x, 10 + x[:1]], 0))
show("Gathering", viz.gather(x, 1, torch.tensor([[2], [0]])))
show("Scattering", viz.scatter(x, 1, torch.tensor([[2, 2], [0, 1]]), -x))
show("A product", viz.matmul(x, x.T))
show("A sum", viz.reduce(x, "sum", 0))

pixels, kernel = torch.arange(9.0).view(3, 3), torch.tensor([[1.0, 0.0], [0.0, -1.0]])
show("A convolution", viz.conv(pixels, kernel, stride=2, padding=1))
show("Pooling", viz.pool(pixels, 2, stride=1))

table = torch.arange(8.0)[:, None] * torch.arange(24.0)
show("A heat map", viz.heatmap(table))

scores = torch.tensor([1.0, 3.0, 6.0]).log().expand(3, 3)
show("A causal mask", viz.mask(scores, torch.ones(3, 3).tril(), keep=True))
show("Bits", viz.bits(300.7, torch.float16, torch.bfloat16, torch.int16, torch.uint8))

w = torch.tensor(3.0, requires_grad=True)
loss = (w * 2 - 4) ** 2 + w
loss.backward()
show("The chain rule", viz.graph(loss))
