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

        /// The logarithm of the standard normal mass between `low` and `high`.
        ///
        /// It is `-inf` where they are equal, and NaN where `low > high`. Either may be infinite.
        /// The error is in ULP of at least 1. Method: a Taylor series for a narrow interval, and
        /// otherwise the scaled tails.
        log_ndtr_diff(low, high) = density::LogNdtrDiff, density, 64.0, [
            "-0.3989422804014327 * exp(-0.5 * low * low - y)",
            "0.3989422804014327 * exp(-0.5 * high * high - y)"
        ];

        /// The regularised lower incomplete gamma function `P(a, x)`: the distribution function of
        /// the gamma law, for `a >= 0` and `x >= 0`.
        ///
        /// It is 0 at `x = 0` and at `a = inf`, 1 at `x = inf` and at `a = 0`, and NaN where two of
        /// these disagree. Method: the power series (DLMF 8.7.1), continued fractions (DLMF 8.9)
        /// and Temme's uniform expansion (DLMF 8.12).
        gammainc(a, x) = incomplete::Gammainc, incgamma, 64.0,
            ["gammainc_grad_a(a, x)", "exp(gamma_logpdf(x, a))"];

        /// The regularised upper incomplete gamma function `Q(a, x) = 1 - P(a, x)`, without
        /// cancellation.
        ///
        /// Domain, limits and method: as `gammainc`.
        gammaincc(a, x) = incomplete::Gammaincc, incgamma, 64.0,
            ["-gammainc_grad_a(a, x)", "-exp(gamma_logpdf(x, a))"];

        /// `ln P(a, x)`, also where `P` underflows or rounds to 1.
        ///
        /// Domain, limits and method: as `gammainc`.
        log_gammainc(a, x) = incomplete::LogGammainc, incgamma, 64.0,
            ["log_gammainc_grad_a(a, x)", "exp(gamma_logpdf(x, a) - y)"];

        /// `ln Q(a, x)`, also where `Q` underflows or rounds to 1.
        ///
        /// Domain, limits and method: as `gammainc`.
        log_gammaincc(a, x) = incomplete::LogGammaincc, incgamma, 64.0,
            ["log_gammaincc_grad_a(a, x)", "-exp(gamma_logpdf(x, a) - y)"];

        /// The derivative of `P(a, x)` in `a`, which is never positive.
        ///
        /// It is 0 at `x = 0` and at infinity, and one-sided at `a = 0`. Method:
        /// `gamma_sample_grad` times the density.
        gammainc_grad_a(a, x) = incomplete::GammaincGradA, incgamma, 64.0,
            ["", "exp(gamma_logpdf(x, a)) * (log(x) - digamma(a))"];

        /// The derivative of `ln P(a, x)` in `a`, also where `P` underflows.
        ///
        /// It is `-inf` at `x = 0` and 0 at `x = inf`. Method: `gamma_sample_grad` times the ratio
        /// of the density to `P`, in which their common factor cancels.
        log_gammainc_grad_a(a, x) = incomplete::LogGammaincGradA, incgamma, 64.0,
            ["", "exp(gamma_logpdf(x, a) - log_gammainc(a, x)) * (log(x) - digamma(a) - y)"];

        /// The derivative of `ln Q(a, x)` in `a`, also where `Q` underflows.
        ///
        /// It is 0 at `x = 0`, and `inf` at `x = inf` and at `a = 0`. Method: as
        /// `log_gammainc_grad_a`.
        log_gammaincc_grad_a(a, x) = incomplete::LogGammainccGradA, incgamma, 64.0,
            ["", "-exp(gamma_logpdf(x, a) - log_gammaincc(a, x)) * (log(x) - digamma(a) - y)"];

        /// The `x` with `P(a, x) = p`: the quantile of the gamma law, for `a >= 0` and `0 <= p <=
        /// 1`.
        ///
        /// It is 0 at `p = 0` and `inf` at `p = 1`. The error is in ULP times the condition number
        /// in the smaller tail, if that is above 1. Method: steps of the fifth order inside a
        /// bracket, from an asymptotic guess.
        gammaincinv(a, p) = incomplete::Gammaincinv, incgamma, 64.0,
            ["gamma_sample_grad(a, y)", "exp(-gamma_logpdf(y, a))"];

        /// The `x` with `Q(a, x) = p`.
        ///
        /// It is `inf` at `p = 0` and 0 at `p = 1`. Domain, error and method: as `gammaincinv`.
        gammainccinv(a, p) = incomplete::Gammainccinv, incgamma, 64.0,
            ["gamma_sample_grad(a, y)", "-exp(-gamma_logpdf(y, a))"];

        /// The regularised incomplete beta function `I(a, b, x)`: the distribution function of the
        /// beta law, for `a, b >= 0` and `0 <= x <= 1`.
        ///
        /// It is 0 at `x = 0` and 1 at `x = 1`. Between them it is 1 at `a = 0` and at `b = inf`,
        /// and 0 at `b = 0` and at `a = inf`. It is NaN where both shapes are 0 or both infinite.
        /// Method: the power series (DLMF 8.17.7), a continued fraction and Temme's uniform
        /// expansion (DLMF 8.18).
        betainc(a, b, x) = incomplete::Betainc, incbeta, 64.0,
            ["betainc_grad_a(a, b, x)", "betainc_grad_b(a, b, x)", "exp(beta_logpdf(x, a, b))"];

        /// `1 - I(a, b, x)`, without cancellation.
        ///
        /// Domain, limits and method: as `betainc`.
        betaincc(a, b, x) = incomplete::Betaincc, incbeta, 64.0,
            ["-betainc_grad_a(a, b, x)", "-betainc_grad_b(a, b, x)", "-exp(beta_logpdf(x, a, b))"];

        /// `ln I(a, b, x)`, also where `I` underflows or rounds to 1.
        ///
        /// Domain, limits and method: as `betainc`.
        log_betainc(a, b, x) = incomplete::LogBetainc, incbeta, 64.0, [
            "log_betainc_grad_a(a, b, x)",
            "log_betainc_grad_b(a, b, x)",
            "exp(beta_logpdf(x, a, b) - y)"
        ];

        /// `ln(1 - I(a, b, x))`, also where `1 - I` underflows or rounds to 1.
        ///
        /// Domain, limits and method: as `betainc`.
        log_betaincc(a, b, x) = incomplete::LogBetaincc, incbeta, 64.0, [
            "log_betaincc_grad_a(a, b, x)",
            "log_betaincc_grad_b(a, b, x)",
            "-exp(beta_logpdf(x, a, b) - y)"
        ];

        /// The derivative of `I(a, b, x)` in `a`, which is never positive.
        ///
        /// It is 0 at `x = 0` and `x = 1`, and one-sided at a shape of 0. Method: that of
        /// `betainc`, with the derivative carried through each term.
        betainc_grad_a(a, b, x) = incomplete::BetaincGradA, incbeta, 256.0,
            ["", "", "exp(beta_logpdf(x, a, b)) * (log(x) + digamma(a + b) - digamma(a))"];

        /// The derivative of `I(a, b, x)` in `b`, which is never negative.
        ///
        /// It is 0 at `x = 0` and `x = 1`, and one-sided at a shape of 0. Method: that of
        /// `betainc`, with the derivative carried through each term.
        betainc_grad_b(a, b, x) = incomplete::BetaincGradB, incbeta, 256.0,
            ["", "", "exp(beta_logpdf(x, a, b)) * (log1p(-x) + digamma(a + b) - digamma(b))"];

        /// The derivative of `ln I(a, b, x)` in `a`, also where the tail underflows.
        ///
        /// It is `-inf` at `x = 0`, and 0 at `x = 1`. Method: as `betainc_grad_a`.
        log_betainc_grad_a(a, b, x) = incomplete::LogBetaincGradA, incbeta, 256.0, [
            "",
            "",
            "exp(beta_logpdf(x, a, b) - log_betainc(a, b, x)) * (log(x) + digamma(a + b) - digamma(a) - y)"
        ];

        /// The derivative of `ln I(a, b, x)` in `b`, also where the tail underflows.
        ///
        /// It is `digamma(a + b) - digamma(b)` at `x = 0`, and 0 at `x = 1`. Method: as
        /// `betainc_grad_b`.
        log_betainc_grad_b(a, b, x) = incomplete::LogBetaincGradB, incbeta, 256.0, [
            "",
            "",
            "exp(beta_logpdf(x, a, b) - log_betainc(a, b, x)) * (log1p(-x) + digamma(a + b) - digamma(b) - y)"
        ];

        /// The derivative of `ln(1 - I(a, b, x))` in `a`, also where the tail underflows.
        ///
        /// It is `digamma(a + b) - digamma(a)` at `x = 1`, and 0 at `x = 0`. Method: as
        /// `betainc_grad_a`.
        log_betaincc_grad_a(a, b, x) = incomplete::LogBetainccGradA, incbeta, 256.0, [
            "",
            "",
            "-exp(beta_logpdf(x, a, b) - log_betaincc(a, b, x)) * (log(x) + digamma(a + b) - digamma(a) - y)"
        ];

        /// The derivative of `ln(1 - I(a, b, x))` in `b`, also where the tail underflows.
        ///
        /// It is `-inf` at `x = 1`, and 0 at `x = 0`. Method: as `betainc_grad_b`.
        log_betaincc_grad_b(a, b, x) = incomplete::LogBetainccGradB, incbeta, 256.0, [
            "",
            "",
            "-exp(beta_logpdf(x, a, b) - log_betaincc(a, b, x)) * (log1p(-x) + digamma(a + b) - digamma(b) - y)"
        ];

        /// The `x` with `I(a, b, x) = p`: the quantile of the beta law, for `a, b >= 0` and `0 <= p
        /// <= 1`.
        ///
        /// It is 0 at `p = 0` and 1 at `p = 1`. The error is in ULP times the condition number in
        /// the smaller tail, if that is above 1. Method: steps of the fifth order inside a bracket,
        /// from an asymptotic guess.
        betaincinv(a, b, p) = incomplete::Betaincinv, incbeta, 64.0, [
            "beta_sample_grad_a(a, b, y)",
            "beta_sample_grad_b(a, b, y)",
            "exp(-beta_logpdf(y, a, b))"
        ];

        /// The `x` with `1 - I(a, b, x) = p`.
        ///
        /// It is 1 at `p = 0` and 0 at `p = 1`. Domain, error and method: as `betaincinv`.
        betainccinv(a, b, p) = incomplete::Betainccinv, incbeta, 64.0, [
            "beta_sample_grad_a(a, b, y)",
            "beta_sample_grad_b(a, b, y)",
            "-exp(-beta_logpdf(y, a, b))"
        ];

        /// How a draw `x` of the beta law moves with its shape `a`, at a fixed quantile.
        ///
        /// This is `-(dI/da) / (dI/dx)` (Figurnov, Mohamed and Mnih 2018). It is 0 at `x = 0` and
        /// `x = 1`, and stays finite where `I` and the density underflow. Method: as
        /// `betainc_grad_a`, where the leading factor cancels.
        beta_sample_grad_a(a, b, x) = incomplete::BetaSampleGradA, pathwise, 256.0, ["", "", ""];

        /// How a draw `x` of the beta law moves with its shape `b`, at a fixed quantile.
        ///
        /// This is `-(dI/db) / (dI/dx)` (Figurnov, Mohamed and Mnih 2018). It is 0 at `x = 0` and
        /// `x = 1`, and stays finite where `I` and the density underflow. Method: as
        /// `betainc_grad_b`, where the leading factor cancels.
        beta_sample_grad_b(a, b, x) = incomplete::BetaSampleGradB, pathwise, 256.0, ["", "", ""];
    }};
}
