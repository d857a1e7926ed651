"""A character-level transformer: it learns a short text, then carries on from a prompt."""

import tensorlite as torch
import tensorlite.nn.functional as F
from tensorlite import nn

TEXT = """\
a tensor is a row of numbers and a way to read them.
the shape says how many there are, and the strides say how far to step.
a view reads the same numbers in another way, so a view is free.
a copy writes new numbers, so a copy takes time.
to turn a tensor, swap the strides. to slice a tensor, move the start.
to repeat a row, step by zero, and the row is read again and again.
a model is a stack of layers, and a layer is a tensor and a rule.
the loss says how wrong the model is, and the gradient says which way to step.
take a small step, read the text again, and the model is less wrong.
"""
ALPHABET = sorted(set(TEXT))
BATCH, CONTEXT, WIDTH, HEADS, DEPTH = 16, 32, 64, 4, 2


def encode(text):
    return torch.tensor([ALPHABET.index(letter) for letter in text])


class Attention(nn.Module):
    """Each position takes a weighted mean of what the positions up to it offer."""

    def __init__(self):
        super().__init__()
        self.project = nn.Linear(WIDTH, 3 * WIDTH, bias=False)
        self.merge = nn.Linear(WIDTH, WIDTH)
        self.register_buffer("future", torch.ones(CONTEXT, CONTEXT).triu(1).bool())

    def forward(self, x):
        B, T, C = x.shape
        # Splitting into heads moves no data: these are all views.
        q, k, v = (
            part.view(B, T, HEADS, C // HEADS).transpose(1, 2)
            for part in self.project(x).split(C, dim=2)
        )
        scores = q @ k.transpose(-2, -1) * (C // HEADS) ** -0.5
        weights = F.softmax(scores.masked_fill(self.future[:T, :T], -torch.inf), dim=-1)
        return self.merge((weights @ v).transpose(1, 2).reshape(B, T, C))


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.attend = nn.Sequential(nn.LayerNorm(WIDTH), Attention())
        self.think = nn.Sequential(
            nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 4 * WIDTH), nn.GELU(), nn.Linear(4 * WIDTH, WIDTH)
        )

    def forward(self, x):
        x = x + self.attend(x)
        return x + self.think(x)


class LanguageModel(nn.Module):
    def __init__(self):
        super().__init__()
        self.letters = nn.Embedding(len(ALPHABET), WIDTH)
        self.places = nn.Embedding(CONTEXT, WIDTH)
        self.blocks = nn.Sequential(*[Block() for _ in range(DEPTH)])
        self.head = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, len(ALPHABET)))

    def forward(self, ids):
        """For each position, a score for every letter that could come next."""
        x = self.letters(ids) + self.places(torch.arange(ids.shape[1]))
        return self.head(self.blocks(x))


def train_step(model, optimizer, data):
    starts = torch.randint(len(data) - CONTEXT, (BATCH, 1))
    places = starts + torch.arange(CONTEXT)
    loss = F.cross_entropy(model(data[places]).flatten(0, 1), data[places + 1].flatten())
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    return loss.item()


@torch.no_grad()
def continue_text(model, text, length):
    for _ in range(length):
        scores = model(encode(text[-CONTEXT:])[None])[0, -1]
        text += ALPHABET[torch.multinomial(F.softmax(scores / 0.3, dim=0), 1).item()]
    return text


def main():
    torch.manual_seed(0)
    model, data = LanguageModel(), encode(TEXT)
    optimizer = torch.optim.AdamW(model.parameters(), lr=8e-3)
    print(f"{sum(p.numel() for p in model.parameters())} parameters, {len(ALPHABET)} letters")
    for step in range(121):
        loss = train_step(model, optimizer, data)
        if step % 30 == 0:
            print(f"step {step:3}  loss {loss:.3f}")
    print(continue_text(model.eval(), "a view reads the ", 120))


if __name__ == "__main__":
    main()
