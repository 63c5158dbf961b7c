"""The censored gamma survival model of `censored_survival.py`, with PyTorch finding the gradients.

The data are the weeks of remission of the 21 children treated with 6-mercaptopurine in
E. J. Freireich et al., "The effect of 6-mercaptopurine on the duration of steroid-induced
remissions in acute leukemia", Blood 21 (1963), 699-716.

Run it with `python examples/torch_survival.py`; it needs Matplotlib, and writes torch_survival.png.
"""

import torch
from reparam.torch.distributions import Gamma

RELAPSED = torch.tensor([6, 6, 6, 7, 10, 13, 16, 22, 23], dtype=torch.float64)
CENSORED = torch.tensor([6, 9, 10, 11, 17, 19, 20, 25, 32, 32, 34, 35], dtype=torch.float64)


def fit() -> Gamma:
    """The law of greatest likelihood."""
    logs = torch.tensor([0.0, -3.0], dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.LBFGS([logs], max_iter=50, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        law = Gamma(logs[0].exp(), logs[1].exp())
        value = -law.log_prob(RELAPSED).sum() - law.log_survival(CENSORED).sum()
        value.backward()
        return value.detach()

    optimiser.step(loss)
    shape, rate = logs.detach().exp()
    return Gamma(shape, rate)


def main() -> None:
    import matplotlib.pyplot as plt

    law = fit()
    print(f"shape {law.concentration:.3f}, scale {1 / law.rate:.2f} weeks")
    print(f"median remission {law.icdf(0.5):.1f} weeks")

    weeks = torch.arange(36.0)[:, None]
    at_risk = (torch.cat([RELAPSED, CENSORED]) >= weeks).sum(1)
    kaplan_meier = (1 - (weeks == RELAPSED).sum(1) / at_risk).cumprod(0)
    plt.step(weeks, kaplan_meier, where="post", label="Kaplan-Meier")
    plt.plot(weeks, law.log_survival(weeks).exp(), label="gamma fit")
    plt.gca().set(xlabel="weeks", ylabel="share in remission", ylim=(0, 1.02))
    plt.legend()
    plt.savefig("torch_survival.png")


if __name__ == "__main__":
    main()
