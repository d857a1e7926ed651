"""A character LSTM: it learns a few words of different lengths, then spells them from a start."""

import tensorlite as torch
import tensorlite.nn.functional as F
from tensorlite import nn
from tensorlite.nn.utils.rnn import pack_padded_sequence, pad_sequence

WORDS = ["tensor", "stride", "view", "gradient", "broadcast", "layer", "offset", "dim", "module"]
END = "."
ALPHABET = sorted({END, *"".join(WORDS)})


def encode(text):
    return torch.tensor([ALPHABET.index(letter) for letter in text])


class Speller(nn.Module):
    """From the letters so far, a score for each letter that could come next."""

    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding(len(ALPHABET), 8)
        self.lstm = nn.LSTM(8, 32, num_layers=2, batch_first=True, dropout=0.1)
        self.score = nn.Linear(32, len(ALPHABET))

    def forward(self, letters, lengths):
        """Packed, so that the LSTM never reads the padding."""
        output, _ = self.lstm(pack(self.embed(letters), lengths))
        return self.score(output.data)

    @torch.no_grad()
    def spell(self, word):
        """One letter at a time. The state stands for all the letters before."""
        state = None
        while word[-1] != END and len(word) < 20:
            output, state = self.lstm(self.embed(encode(word[-1])), state)
            word += ALPHABET[self.score(output).argmax()]
        return word


def pack(padded, lengths):
    return pack_padded_sequence(padded, lengths, batch_first=True, enforce_sorted=False)


def main():
    torch.manual_seed(0)
    model = Speller()
    print(model)

    batch = pad_sequence([encode(word + END) for word in WORDS], batch_first=True)
    lengths = [len(word) for word in WORDS]
    targets = pack(batch[:, 1:], lengths)
    print("words still going at each step:", targets.batch_sizes)

    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    for step in range(121):
        optimizer.zero_grad()
        loss = F.cross_entropy(model(batch[:, :-1], lengths), targets.data)
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        if step % 20 == 0:
            print(f"step {step:3}: loss {loss.item():.2f}")

    model.eval()
    print(*[model.spell(word[0]) for word in WORDS])


if __name__ == "__main__":
    main()
