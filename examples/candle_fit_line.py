"""Fit a line with Candle's `Var`. There is no `.grad` to clear: `backward` returns a new store."""

from tensorlite.candle import Tensor, Var

xs = Tensor.new([-2.0, -1.0, 0.0, 1.0, 2.0])
ys = xs * 3.0 + 1.0  # the line to be found
slope, intercept = Var.new(0.0), Var.new(0.0)
rate = 0.125


def mean_squared_error():
    predictions = xs.broadcast_mul(slope).broadcast_add(intercept)
    return (predictions - ys).sqr().mean_all()


grads = mean_squared_error().backward()
print("At the start, both gradients are negative, so both numbers should grow:")
print(f"slope {grads.get(slope).to_scalar():.1f}, intercept {grads.get(intercept).to_scalar():.1f}")

print("\nstep     loss   slope  intercept")
for step in range(31):
    loss = mean_squared_error()
    if step in (0, 1, 2, 3, 10, 30):
        m, b = slope.to_scalar(), intercept.to_scalar()
        print(f"{step:4} {loss.to_scalar():8.4f} {m:7.4f} {b:10.4f}")
    grads = loss.backward()
    for variable in (slope, intercept):
        variable.set(variable - grads.get(variable) * rate)

print("\nThe slope's error halves at each step; the intercept's shrinks by a quarter.")
print("A variable that the loss does not depend on has no entry:", grads.get(Var.new(1.0)))
