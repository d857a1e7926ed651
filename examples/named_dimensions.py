"""Named dimensions: say what a dim means, and let the library keep track of where it is."""

import tensorlite as torch

image = torch.arange(24.0).view(3, 2, 4).refine_names("colour", "row", "column")
print(image.names, image.shape)

print("\nA name works wherever a dim does. Each colour's mean:")
print(image.mean(["row", "column"]))

print("\nNames follow their dims through indexing and transposing:")
print(image[0].names, image[..., 0].names, image.transpose("colour", "column").names)

print("\nTo make the image grey, weigh the colours. Broadcasting lines up the wrong dims:")
weights = torch.tensor([0.25, 0.5, 0.25], names=("colour",))
try:
    image[..., :3] * weights
except RuntimeError as error:
    print(error)

print("Without names that would have run, and been wrong. align_as puts the weights in place:")
print(weights.align_as(image).shape)
print((image * weights.align_as(image)).sum("colour"))

print("\nThe same line works whatever order the image is stored in:")
colour_last = image.align_to(..., "colour")
print(colour_last.names, (colour_last * weights.align_as(colour_last)).sum("colour").names)

print("\nMerge and split dims by name:")
pixels = image.flatten(["row", "column"], "pixel")
print(pixels.names, pixels.shape)
print(pixels.unflatten("pixel", [("half", 2), ("place", 4)]).names)

print("\nAn op that cannot tell where the names should go says so:")
try:
    image.view(6, 4)
except RuntimeError as error:
    print(error)
print(image.rename(None).view(6, 4).shape)
