"""A hierarchical gamma model of ten pumps' failure rates, by variational inference in PyTorch.

    rate ~ Gamma(shape, inverse_scale),    failures ~ Poisson(rate * time)

The prior's two parameters are learnt with the posterior of each latent rate.

The data are from Gaver and O'Muircheartaigh (1987), "Robust empirical Bayes analyses of event
rates", Technometrics 29: failures of ten pumps at the Farley 1 nuclear plant.

Run it with `python examples/torch_pumps.py`; it needs Matplotlib, and writes torch_pumps.png.
"""

import torch
from reparam.torch.distributions import Gamma, Poisson
from torch.distributions import kl_divergence

FAILURES = torch.tensor([5.0, 1, 5, 14, 3, 19, 1, 1, 4, 22])
KILOHOURS = torch.tensor([94.32, 15.72, 62.88, 125.76, 5.24, 31.44, 1.048, 1.048, 2.096, 10.48])


def law_of(logs: torch.Tensor) -> Gamma:
    """From the logarithms of the shape and the mean."""
    return Gamma(logs[0].exp(), (logs[0] - logs[1]).exp())


def fit(steps: int = 400) -> tuple[Gamma, Gamma]:
    """The prior and the posterior."""
    torch.manual_seed(1)
    prior, posterior = torch.zeros(2, requires_grad=True), torch.zeros(2, 10, requires_grad=True)
    optimiser = torch.optim.Adam([prior, posterior], lr=0.15, betas=(0.8, 0.9))
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.01, steps)
    for _ in range(steps):
        optimiser.zero_grad()
        rates = law_of(posterior).rsample((256,))
        fitness = Poisson(rates * KILOHOURS).log_prob(FAILURES).mean(0)
        (kl_divergence(law_of(posterior), law_of(prior)) - fitness).sum().backward()
        optimiser.step()
        schedule.step()
    return law_of(prior.detach()), law_of(posterior.detach())


def main() -> None:
    import matplotlib.pyplot as plt

    prior, posterior = fit()
    print(f"prior shape {prior.concentration:.2f}, rate {prior.rate:.2f}")
    pumps = torch.arange(1, 11)
    plt.vlines(pumps, posterior.icdf(0.05), posterior.icdf(0.95), label="90% interval")
    plt.plot(pumps, posterior.mean, "o", label="posterior mean")
    plt.plot(pumps, FAILURES / KILOHOURS, "x", label="observed")
    plt.gca().set(xlabel="pump", ylabel="failures in 1000 hours", yscale="log")
    plt.legend()
    plt.savefig("torch_pumps.png")


if __name__ == "__main__":
    main()
