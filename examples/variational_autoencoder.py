"""A variational autoencoder learns to draw 5x5 pictures of one row and one column."""

import tensorlite as torch
from tensorlite import nn
from tensorlite.distributions import Bernoulli, Independent, Normal, kl_divergence

SIDE, HIDDEN, LATENT = 5, 48, 4


class Autoencoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.encoder = nn.Sequential(
            nn.Linear(SIDE * SIDE, HIDDEN), nn.Tanh(), nn.Linear(HIDDEN, 2 * LATENT)
        )
        self.decoder = nn.Sequential(
            nn.Linear(LATENT, HIDDEN), nn.Tanh(), nn.Linear(HIDDEN, SIDE * SIDE)
        )
        self.prior = Independent(Normal(torch.zeros(LATENT), 1.0), 1)

    def encode(self, pixels):
        """The codes that could have made these pixels."""
        mean, log_std = self.encoder(pixels).chunk(2, dim=-1)
        return Independent(Normal(mean, log_std.exp()), 1)

    def decode(self, code):
        """The pictures that this code could make."""
        return Independent(Bernoulli(logits=self.decoder(code)), 1)


def show(title, pictures):
    print(title)
    for rows in pictures.view(-1, SIDE, SIDE).transpose(0, 1).tolist():
        print(*("".join("#" if pixel > 0.5 else "." for pixel in row) for row in rows), sep="  ")


torch.manual_seed(0)
lines = torch.eye(SIDE)
crosses = torch.maximum(lines[:, None, :, None], lines[None, :, None, :]).view(-1, SIDE * SIDE)

model, steps = Autoencoder(), 600
optimizer = torch.optim.Adam(model.parameters())
scheduler = torch.optim.lr_scheduler.OneCycleLR(optimizer, max_lr=0.02, total_steps=steps)
for step in range(1, steps + 1):
    posterior = model.encode(crosses)
    code = posterior.rsample()  # unlike `sample`, this lets the gradient reach the encoder
    reconstruction = -model.decode(code).log_prob(crosses).mean()
    divergence = kl_divergence(posterior, model.prior).mean()
    optimizer.zero_grad()
    (reconstruction + divergence).backward()
    optimizer.step()
    scheduler.step()
    if step == 1 or step % 150 == 0:
        print(f"step {step:3}: reconstruction {reconstruction:.2f}, KL {divergence:.2f}")

with torch.no_grad():
    show("originals", crosses[::4])
    show("encoded and decoded", model.decode(model.encode(crosses[::4]).mean).mean)
    show("drawn from the prior", model.decode(model.prior.sample((7,))).mean)
