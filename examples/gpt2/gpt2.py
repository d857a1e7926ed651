"""GPT-2 from its real weights, with a key-value cache.

    python examples/gpt2/gpt2.py [MODEL] [--prompt TEXT] [--tokens N]

MODEL is a name on huggingface.co, or a folder with config.json, vocab.json, merges.txt and
model.safetensors. The default, distilgpt2, is a download of 353 MB.
"""

import argparse
import itertools
import json
import re
from pathlib import Path

import tensorlite as torch
import tensorlite.nn.functional as F
from tensorlite import nn

FILES = ("config.json", "vocab.json", "merges.txt", "model.safetensors")


class Tokenizer:
    """Byte-pair encoding: start from a word's bytes, and merge pairs in the order learnt."""

    WORDS = re.compile(r"'(?:[sdmt]|re|ve|ll)| ?[^\W\d_]+| ?\d+| ?(?:[^\s\w]|_)+|\s+(?!\S)|\s+")

    def __init__(self, folder):
        self.ids = json.loads((folder / "vocab.json").read_text("utf-8"))
        self.tokens = {id: token for token, id in self.ids.items()}
        merges = (folder / "merges.txt").read_text("utf-8").splitlines()[1:]
        self.ranks = {merge: rank for rank, merge in enumerate(merges)}
        # The files spell each byte as a visible character. Those that have none borrow one.
        borrowed = map(chr, itertools.count(256))
        self.letters = [
            chr(byte) if chr(byte).isprintable() and byte != 32 else next(borrowed)
            for byte in range(256)
        ]

    def encode(self, text):
        return [self.ids[part] for word in self.WORDS.findall(text) for part in self.split(word)]

    def split(self, word):
        parts = [self.letters[byte] for byte in word.encode()]
        while True:
            pairs = enumerate(map(" ".join, itertools.pairwise(parts)))
            known = [(self.ranks[pair], place) for place, pair in pairs if pair in self.ranks]
            if not known:
                return parts
            _, place = min(known)
            parts[place : place + 2] = [parts[place] + parts[place + 1]]

    def decode(self, ids):
        letters = "".join(self.tokens[id] for id in ids)
        return bytes(map(self.letters.index, letters)).decode(errors="replace")


class Attention(nn.Module):
    def __init__(self, width, heads):
        super().__init__()
        self.heads = heads
        self.c_attn = nn.Linear(width, 3 * width)
        self.c_proj = nn.Linear(width, width)

    def forward(self, x, cache):
        """`cache` holds the keys and values of the earlier tokens, and gains those of `x`."""
        batch, length, width = x.shape
        q, k, v = self.c_attn(x).view(batch, length, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        if cache:
            k, v = torch.cat([cache["k"], k], dim=2), torch.cat([cache["v"], v], dim=2)
        cache.update(k=k, v=v)
        # A token sees itself and all before it, the cached ones included.
        seen = torch.ones(length, k.size(2), dtype=torch.bool).tril(k.size(2) - length)
        mixed = F.scaled_dot_product_attention(q, k, v, attn_mask=seen)
        return self.c_proj(mixed.transpose(1, 2).reshape(batch, length, width))


class MLP(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.c_fc = nn.Linear(width, 4 * width)
        self.c_proj = nn.Linear(4 * width, width)

    def forward(self, x):
        return self.c_proj(F.gelu(self.c_fc(x), approximate="tanh"))


class Block(nn.Module):
    def __init__(self, width, heads):
        super().__init__()
        self.ln_1 = nn.LayerNorm(width)
        self.attn = Attention(width, heads)
        self.ln_2 = nn.LayerNorm(width)
        self.mlp = MLP(width)

    def forward(self, x, cache):
        x = x + self.attn(self.ln_1(x), cache)
        return x + self.mlp(self.ln_2(x))


class GPT2(nn.Module):
    def __init__(self, config):
        super().__init__()
        width = config["n_embd"]
        self.wte = nn.Embedding(config["vocab_size"], width)
        self.wpe = nn.Embedding(config["n_positions"], width)
        self.h = nn.ModuleList(Block(width, config["n_head"]) for _ in range(config["n_layer"]))
        self.ln_f = nn.LayerNorm(width)

    def forward(self, ids, caches):
        """The scores for the token that follows `ids`, which follow those in the caches."""
        start = caches[0]["k"].size(2) if caches[0] else 0
        x = self.wte(ids) + self.wpe(torch.arange(start, start + ids.size(1)))
        for block, cache in zip(self.h, caches, strict=True):
            x = block(x, cache)
        return self.ln_f(x[:, -1]) @ self.wte.weight.T  # the output layer shares the embedding

    @torch.no_grad()
    def generate(self, ids, count):
        """The likeliest next token, `count` times. After the prompt, each step runs one token."""
        caches, new = [{} for _ in self.h], torch.tensor([ids])
        for _ in range(count):
            new = self(new, caches).argmax(dim=-1, keepdim=True)
            yield new.item()


def find(model):
    """The folder with a model's files, which are downloaded once if `model` is a name."""
    if Path(model).is_dir():
        return Path(model)
    if not re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", model):
        raise FileNotFoundError(f"{model!r} is neither a folder nor the name of a model")
    folder = Path(torch.hub.get_dir(), "gpt2", model)
    folder.mkdir(parents=True, exist_ok=True)
    for name in FILES:
        if not (folder / name).exists():
            address = f"https://huggingface.co/{model}/resolve/main/{name}"
            torch.hub.download_url_to_file(address, str(folder / name))
    return folder


def load(folder):
    # On `meta` the layers take no memory, and `assign=True` gives them the file's own tensors.
    with torch.device("meta"):
        model = GPT2(json.loads((folder / "config.json").read_text("utf-8")))
    stored = torch.load(str(folder / "model.safetensors"))
    stored = {name.removeprefix("transformer."): tensor for name, tensor in stored.items()}
    # The file has a linear layer's weight as (inputs, outputs). Its transpose is only a view.
    weights = {
        name: stored[name].t() if ".c_" in name else stored[name] for name in model.state_dict()
    }
    model.load_state_dict(weights, assign=True)
    return model.eval()


def main():
    parser = argparse.ArgumentParser(description="Continue a text with GPT-2.")
    parser.add_argument("model", nargs="?", default="distilbert/distilgpt2")
    parser.add_argument("--prompt", default="The easiest way to learn mathematics is to")
    parser.add_argument("--tokens", type=int, default=8)
    options = parser.parse_args()

    folder = find(options.model)
    tokenizer, model = Tokenizer(folder), load(folder)
    prompt, limit = tokenizer.encode(options.prompt), model.wpe.num_embeddings
    if not 0 < len(prompt) <= limit - options.tokens:
        parser.error(f"give a prompt, and at most {limit} tokens with the new ones")
    new = list(model.generate(prompt, options.tokens))
    print(f"{sum(p.numel() for p in model.parameters()):,} parameters")
    print(prompt, "->", new)
    print(tokenizer.decode(prompt + new))


if __name__ == "__main__":
    main()
