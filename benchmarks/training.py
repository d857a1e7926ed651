"""One training step of four course-sized models, built from either library."""

import re
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

Step = Callable[[], None]

EXAMPLES = Path(__file__).parents[1] / "examples"
BATCH, CLASSES = 64, 10


def _classifier_step(library: ModuleType, *layers: object) -> Step:
    """Adam on one batch of 28 x 28 images."""
    model, loss_of = library.nn.Sequential(*layers), library.nn.CrossEntropyLoss()
    images, labels = library.randn(BATCH, 1, 28, 28), library.randint(CLASSES, (BATCH,))
    # A tiny rate: a model that has learnt its one batch by heart has denormal gradients.
    optimizer = library.optim.Adam(model.parameters(), lr=1e-6)

    def step() -> None:
        optimizer.zero_grad()
        loss_of(model(images), labels).backward()
        optimizer.step()

    return step


def _mlp(library: ModuleType) -> Step:
    library.manual_seed(0)
    nn = library.nn
    return _classifier_step(
        library,
        nn.Flatten(),
        *(nn.Linear(28 * 28, 128), nn.ReLU()),
        *(nn.Linear(128, 64), nn.ReLU()),
        nn.Linear(64, CLASSES),
    )


def _cnn(library: ModuleType) -> Step:
    library.manual_seed(0)
    nn = library.nn
    return _classifier_step(
        library,
        *(nn.Conv2d(1, 16, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Conv2d(16, 32, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)),
        nn.Flatten(),
        nn.Linear(32 * 7 * 7, CLASSES),
    )


def example_for(library: ModuleType, path: str) -> ModuleType:
    """An example as a module, with `library` in tensorlite's place."""
    source = (EXAMPLES / path).read_text("utf-8")
    source = re.sub(r"^(import|from) tensorlite", rf"\1 {library.__name__}", source, flags=re.M)
    example = ModuleType(Path(path).stem)
    exec(source, vars(example))
    return example


def _transformer(library: ModuleType) -> Step:
    """The example's own model and step."""
    example = example_for(library, "transformer.py")
    library.manual_seed(0)
    model, data = example.LanguageModel(), example.encode(example.TEXT)
    optimizer = library.optim.AdamW(model.parameters(), lr=1e-6)

    def step() -> None:
        example.train_step(model, optimizer, data)

    return step


def _lstm(library: ModuleType) -> Step:
    """Adam on a two-layer character model, with 32 sequences of 50 letters."""
    library.manual_seed(0)
    nn, letters = library.nn, 64
    embed, score = nn.Embedding(letters, 32), nn.Linear(128, letters)
    lstm = nn.LSTM(32, 128, num_layers=2, batch_first=True)
    text = library.randint(letters, (32, 51))
    optimizer = library.optim.Adam(nn.ModuleList([embed, lstm, score]).parameters(), lr=1e-6)

    def step() -> None:
        optimizer.zero_grad()
        scores = score(lstm(embed(text[:, :-1]))[0])
        nn.functional.cross_entropy(scores.flatten(0, 1), text[:, 1:].flatten()).backward()
        optimizer.step()

    return step


STEPS: dict[str, Callable[[ModuleType], Step]] = {
    "MLP": _mlp,
    "transformer": _transformer,
    "CNN": _cnn,
    "LSTM": _lstm,
}
