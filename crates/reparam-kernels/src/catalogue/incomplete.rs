//! The list of functions, continued: incomplete gamma and beta functions, and log-densities.

/// Appends these rows to those of [`for_each_function!`].
#[doc(hidden)]
#[macro_export]
macro_rules! then_incomplete_functions {
    ($callback:ident $($rows:tt)*) => { $callback! { $($rows)*
        /// The log-density of the gamma law, `ln(x^(a-1) e^-x / gamma(a))`, for `a > 0`.
        ///
        /// It is `-inf` at negative `x` and at infinity, and the limit at `x = 0`. The error is in
        /// ULP of at least 1. Method: the saddle-point form (Loader 2000).
        gamma_logpdf(x, a) = density::GammaLogpdf, density, 64.0,
            ["(a - 1) / x - 1", "log(x) - digamma(a)"];

        /// The log-density of the beta law, `ln(x^(a-1) (1-x)^(b-1) / B(a, b))`, for finite
        /// `a, b > 0`.
        ///
        /// It is `-inf` outside `[0, 1]`, and the limit at each end. The error is in ULP of at
        /// least 1. Method: the saddle-point form (Loader 2000).
        beta_logpdf(x, a, b) = density::BetaLogpdf, density, 64.0, [
            "(a - 1) / x - (b - 1) / (1 - x)",
            "log(x) + (digamma(a + b) - digamma(a))",
            "log1p(-x) + (digamma(a + b) - digamma(b))"
        ];

        /// The log-mass of the Poisson law, `ln(mu^k e^-mu / k!)`, for `mu >= 0`.
        ///
        /// It is `-inf` unless `k` is a whole number from 0 on. The error is in ULP of at least 1.
        /// Method: the saddle-point form (Loader 2000).
        poisson_logpmf(k, mu) = density::PoissonLogpmf, density, 64.0, ["", "(k - mu) / mu"];

        /// The log-mass of the binomial law, `ln(C(n, k) p^k (1-p)^(n-k))`, for a whole `n >= 0`
        /// and `0 <= p <= 1`.
        ///
        /// It is `-inf` unless `k` is a whole number from 0 to `n`. The error is in ULP of at
        /// least 1. Method: the saddle-point form (Loader 2000).
        binom_logpmf(k, n, p) = density::BinomLogpmf, density, 64.0,
            ["", "", "k / p - (n - k) / (1 - p)"];

        /// The log-mass of `k` failures before success number `n`,
        /// `ln(C(n + k - 1, k) p^n (1-p)^k)`, for a real `n > 0` and `0 < p <= 1`.
        ///
        /// It is `-inf` unless `k` is a whole number from 0 on. The error is in ULP of at least 1.
        /// Method: the saddle-point form (Loader 2000).
        nbinom_logpmf(k, n, p) = density::NbinomLogpmf, density, 64.0,
            ["", "log(p) + (digamma(n + k) - digamma(n))", "n / p - k / (1 - p)"];
    }};
}
