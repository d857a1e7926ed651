"""One batch of a language model, by hand: shift, attend under a causal mask, score."""

import tensorlite as torch

torch.manual_seed(0)
sentences = ["the cat sat on the mat", "the dog sat on the cat"]
words = sorted({word for sentence in sentences for word in sentence.split()})
tokens = torch.tensor([[words.index(word) for word in sentence.split()] for sentence in sentences])
print(words)
print(tokens)

print("\nThe target at each position is the next token. Both are views of the same batch:")
inputs, targets = tokens[:, :-1], tokens[:, 1:]
print(inputs)
print(targets, "offset", targets.storage_offset())

width, length = 4, inputs.size(1)
embedding = torch.randn(len(words), width)
vectors = embedding[inputs]
print("\nEach token becomes a vector:", vectors.shape)

print("\nNo position may look ahead, so later scores become -inf and their weights 0:")
scores = vectors @ vectors.transpose(-2, -1) / width**0.5
visible = torch.tril(torch.ones(length, length, dtype=torch.bool))
weights = scores.masked_fill(~visible, float("-inf")).softmax(dim=-1)
print(weights[0])

print("\nlog_softmax scores every word, and gather picks the one that really came next:")
log_probabilities = torch.log_softmax(weights @ vectors @ embedding.T, dim=-1)
of_targets = log_probabilities.gather(-1, targets.unsqueeze(-1)).squeeze(-1)
print(log_probabilities.shape, "->", of_targets.shape)
print(of_targets)

loss = -of_targets.mean()
blind_guess = torch.tensor(float(len(words))).log()
print(f"\nloss {loss:.3f}; guessing blindly would give {blind_guess:.3f}. It has much to learn.")
