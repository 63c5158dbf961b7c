"""A negative binomial model of censored weeks of remission, by NUTS in NumPyro.

A patient still in remission contributes the law's upper tail, an incomplete beta function. NUTS
needs its gradient in the shape, which JAX's own `betainc` lacks.

The data are those of the 21 children treated with 6-mercaptopurine in E. J. Freireich et al.,
"The effect of 6-mercaptopurine on the duration of steroid-induced remissions in acute leukemia",
Blood 21 (1963), 699-716.

Run it with `python examples/numpyro_remission.py`; it needs Matplotlib, and writes
numpyro_remission.png.
"""

import jax
import jax.numpy as jnp
import matplotlib.pyplot as plt
import numpy as np
import numpyro
from numpyro.infer import MCMC, NUTS
from reparam.numpyro import Gamma, NegativeBinomial

RELAPSED = np.array([6, 6, 6, 7, 10, 13, 16, 22, 23])
CENSORED = np.array([6, 9, 10, 11, 17, 19, 20, 25, 32, 32, 34, 35])


def weeks_law(shape: jax.Array, mean: jax.Array) -> NegativeBinomial:
    return NegativeBinomial(shape, logits=jnp.log(mean / shape))


def model() -> None:
    shape = jnp.asarray(numpyro.sample("shape", Gamma(2.0, 1.0)))
    law = weeks_law(shape, jnp.asarray(numpyro.sample("mean", Gamma(2.0, 0.05))))
    numpyro.sample("relapsed", law, obs=RELAPSED)
    numpyro.factor("censored", law.log_survival(CENSORED).sum())


def main() -> None:
    chain = MCMC(NUTS(model), num_warmup=300, num_samples=1000, progress_bar=False)
    chain.run(jax.random.key(1))
    chain.print_summary()
    draws, weeks = chain.get_samples(), np.arange(53)
    survival = 1 - weeks_law(draws["shape"], draws["mean"]).cdf(weeks[:, None])
    low, median, high = np.quantile(survival, [0.05, 0.5, 0.95], axis=1)
    plt.fill_between(weeks, low, high, alpha=0.3, label="90% interval")
    plt.plot(weeks, median, label="posterior median")
    plt.gca().set(xlabel="weeks", ylabel="share in remission", ylim=(0, 1.02))
    plt.legend()
    plt.savefig("numpyro_remission.png")


if __name__ == "__main__":
    main()
