"""Sparse tensors: who knows whom in a small club, and how a rumour spreads through it."""

import warnings

import tensorlite as torch

warnings.simplefilter("ignore", UserWarning)  # PyTorch warns that its CSR support is in beta

people = ["Ada", "Ben", "Cy", "Dee", "Eli", "Flo"]
count = len(people)

print("Most pairs are not friends, so store only the pairs that are:")
pairs = torch.tensor([[0, 0, 1, 2, 3, 4], [1, 2, 2, 3, 4, 5]])
one_way = torch.sparse_coo_tensor(pairs, torch.ones(6), (count, count), check_invariants=True)
print(one_way)

print("\nFriendship goes both ways. Add the transpose, and coalesce() sorts the entries:")
friends = (one_way + one_way.t()).coalesce()
print(friends.indices())
print(friends.to_dense().int())

print("\nA row's sum is that person's number of friends:")
degree = torch.sparse.sum(friends, 1).to_dense()
print(dict(zip(people, degree.int().tolist(), strict=True)))

print("\nCSR keeps where each row starts, so one person's friends are a slice:")
compressed = friends.to_sparse_csr()
starts = compressed.crow_indices()
print(starts)
print("Cy knows", [people[i] for i in compressed.col_indices()[starts[2] : starts[3]]])

print("\nAda starts a rumour. Each day, everyone keeps half their belief and takes half")
print("from the average of their friends. That is one sparse product a day:")


def spread(network, days):
    belief = torch.zeros(count, 1)
    belief[0] = 1.0
    history = []
    for _ in range(days):
        belief = (belief + torch.sparse.mm(network, belief) / degree[:, None]) / 2
        history.append(belief.flatten())
    return torch.stack(history)


print(spread(friends, days=5))

print("\nWhich friendships matter for Flo's belief? Give each a weight, and ask autograd:")
weights = torch.ones(6, requires_grad=True)
weighted = torch.sparse_coo_tensor(pairs, weights, (count, count), check_invariants=True)
spread(weighted + weighted.t(), days=5)[-1, 5].backward()
for (a, b), slope in zip(pairs.T.tolist(), weights.grad.tolist(), strict=True):
    print(f"{people[a]:>3} - {people[b]:<3} {slope:.4f}")

print("\nThe same six friendships in a city of a million take no more memory:")
city = torch.sparse_coo_tensor(pairs, torch.ones(6), (10**6, 10**6), check_invariants=True)
print(f"{city.numel():,} elements, of which {city._nnz()} are stored")
print(torch.sparse.mm(city, torch.ones(10**6, 1)).flatten())
