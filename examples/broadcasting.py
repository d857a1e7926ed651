"""Broadcasting: line the shapes up from the right, and stretch every size of 1."""

import tensorlite as torch

print("A column times a row is a table:")
numbers = torch.arange(1, 6)
print(numbers[:, None].shape, "*", numbers.shape)
print(numbers[:, None] * numbers)

print("\nNothing is copied. A stretched dim has a stride of 0:")
print(numbers.expand(1000, 5).stride())

print("\nMarks of three students in two exams. Centre each exam:")
marks = torch.tensor([[62.0, 90.0], [71.0, 78.0], [80.0, 84.0]])
print(marks - marks.mean(dim=0))

print("\nCentring each student the same way fails, because (3, 2) meets (3,):")
try:
    marks - marks.mean(dim=1)
except RuntimeError as error:
    print(error)
print("keepdim=True leaves a size of 1 to stretch:")
print(marks - marks.mean(dim=1, keepdim=True))

print("\nThe dangerous case is the one that does not fail:")
predicted, actual = torch.tensor([[1.0], [2.0], [3.0]]), torch.tensor([1.0, 2.0, 3.0])
for guess in (predicted, predicted.squeeze(1)):
    errors = guess - actual
    print(f"{tuple(guess.shape)} - (3,) is {tuple(errors.shape)}, loss {errors.pow(2).mean():.4f}")

print("\nAll the distances between four corners, without a loop:")
corners = torch.tensor([[0.0, 0.0], [3.0, 0.0], [0.0, 4.0], [3.0, 4.0]])
print((corners[:, None] - corners).pow(2).sum(dim=-1).sqrt())
