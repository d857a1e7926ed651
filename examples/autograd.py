"""Autograd: ops remember where their results came from, and backward walks that record."""

import tensorlite as torch

x = torch.tensor(3.0, requires_grad=True)
y = x**2 + 2 * x
print("y = x² + 2x at x = 3:", y)
y.backward()
print("dy/dx = 2x + 2:", x.grad)

print("\nGradients add up until you clear them:")
(10 * x).backward()
print(x.grad)
x.grad = None

print("\nA gradient can have a gradient:")
(slope,) = torch.autograd.grad(x**3, x, create_graph=True)
(curvature,) = torch.autograd.grad(slope, x)
print(slope, curvature)

print("\nIt flows through views and indexing. An element used twice gets twice as much:")
prices = torch.tensor([2.0, 5.0, 7.0], requires_grad=True)
prices[[0, 0, 2]].sum().backward()
print(prices.grad)

print("\nA leaf may not change while it is being recorded:")
try:
    prices -= 1
except RuntimeError as error:
    print(error)

print("\nSo training steps go under no_grad. Find the line y = 2x - 1 in noisy points:")
torch.manual_seed(0)
xs = torch.linspace(-1, 1, 50)
ys = 2 * xs - 1 + 0.1 * torch.randn(50)
line = torch.zeros(2, requires_grad=True)
for step in range(41):
    loss = ((line[0] * xs + line[1] - ys) ** 2).mean()
    loss.backward()
    if step % 10 == 0:
        print(f"step {step:2}  loss {loss:.3f}  slope {line[0]:.2f}  intercept {line[1]:.2f}")
    with torch.no_grad():
        line -= 0.3 * line.grad
    line.grad = None
