"""Dtypes: what each one costs, what it can hold, and what a cast does to the rest."""

import tensorlite as torch

print("One third, stored four ways:")
third = torch.tensor(1 / 3, dtype=torch.float64)
for dtype in (torch.float64, torch.float32, torch.float16, torch.bfloat16):
    stored = third.to(dtype)
    print(f"  {dtype!s:15} {stored.element_size()} bytes  {stored.item():.17f}")

print("\nfloat16 spends its bits on precision, bfloat16 on range:")
wide = torch.tensor([1.001, 70000.0])
print(wide.half().tolist(), wide.bfloat16().tolist())

print("\nAbove 2048, float16 counts in twos. A tie goes to the even bit pattern:")
print(torch.arange(2048.0, 2054.0).half().tolist())

print("\nSo a small step can vanish:")
total = torch.tensor(256.0, dtype=torch.bfloat16)
print(total + 1 + 1, total + 2)

print("\nFloat to integer drops the fraction. It does not round:")
readings = torch.tensor([-2.7, -0.5, 0.5, 2.7])
print(readings.long(), readings.round().long())

print("\nOut of range, PyTorch's answer depends on the processor. tensorlite clamps:")
print("tensorlite only:", torch.tensor([-5.0, 300.7, float("nan")]).to(torch.uint8))

print("\nInteger to integer keeps the low bits, so it wraps:")
print(torch.tensor([-1, 256, 300]).to(torch.uint8))

print("\nMixed operands are promoted. A Python number only counts when it is of a higher kind:")
pixels = torch.tensor([100, 200], dtype=torch.uint8)
print(pixels + 100)
print(pixels + 100.0)
print(pixels + torch.tensor([100, 100]))
