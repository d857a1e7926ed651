"""Picking elements: slices, masks, lists, index_select and gather."""

import tensorlite as torch

# Each seat's number spells out its row and column.
seats = 10 * torch.arange(1, 4)[:, None] + torch.arange(1, 5)
print(seats)

print("\nAn int removes a dim. A slice keeps it:")
print(seats[1], seats[1:2])
print("the last column:", seats[:, -1])

print("\nA mask picks where it is True, and always gives a flat result:")
odd = seats % 2 == 1
print(seats[odd])
taken = seats.clone()
taken[odd] = 0
print(taken)

print("\nTwo lists pair up: this is [0, 3] and [2, 0], not a block:")
print(seats[[0, 2], [3, 0]])

print("\nindex_select takes the same columns from every row:")
print(seats.index_select(1, torch.tensor([3, 0, 0])))

print("\ngather lets each row choose its own: out[i, j] = seats[i, index[i, j]]")
choice = torch.tensor([[3], [0], [2]])
print(seats.gather(1, choice))

print("\nscatter is the way back. Here it makes one-hot rows:")
print(torch.zeros(3, 4).scatter(1, choice, 1.0))

print("\ncat joins along a dim that exists, stack along a new one:")
print(torch.cat([seats, seats]).shape, torch.stack([seats, seats]).shape)
