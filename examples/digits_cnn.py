"""Draw digits into folders, then train a small CNN on them through ImageFolder and transforms.

It needs Pillow, which comes with the `vision` extra.
"""

import contextlib
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw

import tensorlite as torch
from tensorlite import nn
from tensorlite.utils.data import DataLoader
from tensorlite.vision import datasets, transforms, utils

# The pen's path for each digit, through the points  a b
#                                                    c d
#                                                    e f
POINTS = {"a": (9, 6), "b": (23, 6), "c": (9, 16), "d": (23, 16), "e": (9, 26), "f": (23, 26)}
PATHS = ["abfea", "cbf", "abdef", "abcdfe", "acdbf", "bacdfe", "bcefdc", "abe", "abefa", "dcabde"]


def draw(digit):
    """One digit, by a shaky hand."""
    shakes = torch.randint(-2, 3, (len(PATHS[digit]), 2))
    points = torch.tensor([POINTS[name] for name in PATHS[digit]]) + shakes
    image = Image.new("L", (32, 32))
    ImageDraw.Draw(image).line(points.flatten().tolist(), fill=255, width=3)
    return image


def write_digits(root, count):
    for digit in range(10):
        folder = Path(root, str(digit))
        folder.mkdir(parents=True)
        for number in range(count):
            draw(digit).save(folder / f"{number}.png")


def main():
    torch.manual_seed(0)
    write_digits("digits/train", 30)
    write_digits("digits/test", 10)

    prepare = [
        transforms.Grayscale(),
        transforms.Resize(16),
        transforms.ToTensor(),
        transforms.Normalize((0.2,), (0.3,)),
    ]
    vary = transforms.RandomAffine(10, translate=(0.05, 0.05))
    train = datasets.ImageFolder("digits/train", transforms.Compose([vary, *prepare]))
    test = datasets.ImageFolder("digits/test", transforms.Compose(prepare))
    print(train)
    print("classes:", train.classes)

    model = nn.Sequential(
        *(nn.Conv2d(1, 8, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Conv2d(8, 16, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)),
        nn.Flatten(),
        nn.Linear(16 * 4 * 4, 10),
    )
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    loader = DataLoader(train, batch_size=30, shuffle=True)
    test_images, test_labels = next(iter(DataLoader(test, batch_size=len(test))))
    for epoch in range(1, 4):
        total = 0.0
        for images, labels in loader:
            loss = nn.functional.cross_entropy(model(images), labels)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            total += loss.item()
        with torch.no_grad():
            guesses = model(test_images).argmax(dim=1)
        right = (guesses == test_labels).sum().item()
        print(f"epoch {epoch}: loss {total / len(loader):.2f}, {right} of {len(test)} right")

    shown = slice(20, 60, 10)
    for row in utils.make_grid(test_images[shown], padding=0, normalize=True)[0].tolist():
        print("".join("#" if value > 0.5 else "." for value in row))
    print("read as", guesses[shown].tolist())


with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
    main()
