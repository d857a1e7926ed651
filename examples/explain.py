"""See what every line does. `tensorlite explain FILE` does the same for a whole script."""

import tensorlite as torch
from tensorlite import nn, viz

torch.manual_seed(0)

print("--- Views, copies and writes ---\n")
with viz.explain() as trace:
    grid = torch.arange(6.0).view(2, 3)
    flat = grid.T.reshape(6)
    row = grid[0]
    row -= 1
    logs = grid.log()
    pixels = (flat * 100).to(torch.uint8)
print(trace)

print("\n--- A training loop, with a mistake that raises no error ---\n")
model = nn.Sequential(nn.Linear(3, 8), nn.ReLU(), nn.Linear(8, 1))
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
x, y = torch.randn(16, 3), torch.randn(16)
with viz.explain() as trace:
    for _ in range(100):
        loss = ((model(x) - y) ** 2).mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
print(trace)

print("\n--- The same model, by layer ---\n")
print(viz.summary(model, x))
