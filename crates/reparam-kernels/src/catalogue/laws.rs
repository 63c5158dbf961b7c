//! The list of laws, and of the constraints on their parameters and values.

/// Calls `$callback!` with every law.
///
/// A law is `Class(value: support) -> kind { forms }` under its documentation. Each form of its
/// parameters is an entry: `constructor = name(parameter: constraint, ...) in module, bounds;`.
/// The module is one of [`law`](crate::law). After a constraint may come `/ "rule"`, if drawing
/// asks more of the parameter. The bounds are the largest errors of an `f64` value, first partial
/// and second partial, in the ULP that the documentation names.
#[macro_export]
macro_rules! for_each_law {
    ($callback:ident) => {
        $callback! {
            /// The gamma law, of mean `concentration / rate`.
            ///
            /// With `a` for the concentration, the error of the log-density is in ULP of at least 1
            /// and of at least `|ln(rate / sqrt(a))|`; below `a = 1`, of `|ln(a / x)|` instead. That
            /// of its partial in `a` is in ULP of at least `ln(a) - digamma(a)`.
            Gamma(x: NonNegative) -> Continuous {
                new = gamma(concentration: Positive, rate: Positive) in gamma, [16.0, 16.0, 8.0];
            }

            /// The successes before failure number `total_count`, which need not be whole.
            ///
            /// With `r` for `total_count` and `p` for the chance of success, the error of the
            /// partial in `r` is in ULP of at least `ln(1 + k / r)`. A logit's chance is rounded, so
            /// the unit of the log-mass is then at least `|k - (r + k) p| + 2^-52 k`, and that of
            /// its partial in the logit at least `r p`.
            NegativeBinomial(k: Whole) -> Discrete {
                from_probs = negative_binomial_probs(
                    total_count: NonNegative,
                    probs: BelowOne / "at least 0, and small enough for the counts to fit 64 bits"
                ) in negative_binomial::probs, [16.0, 16.0, 8.0];
                from_logits = negative_binomial_logits(
                    total_count: NonNegative,
                    logits: BelowInfinity / "small enough for the counts to fit 64 bits"
                ) in negative_binomial::logits, [16.0, 16.0, 8.0];
            }

            /// The negative binomial law of variance `mean + mean^2 / concentration`.
            ///
            /// An infinite concentration gives Poisson's law. With `r` for the concentration, the
            /// error of the partial in `r` is in ULP of at least `(k - 1) / (r (r + k))`, or for
            /// `k = 1` of `mean / (r (r + mean))`. That of its second partial is in ULP of at least
            /// that over `r`, and that of the second partial in the mean of `r / (r + mean)^2`.
            NegativeBinomial2(k: Whole) -> Discrete {
                new = negative_binomial2(
                    mean: NonNegative / "between 0 and 9.223372006484771e18",
                    concentration: AboveZero
                ) in negative_binomial::mean, [16.0, 16.0, 16.0];
            }
        }
    };
}

/// Calls `$callback!` with every constraint: its [check](crate::sample::check), and the words that
/// complete "rate must be ...".
#[macro_export]
macro_rules! for_each_constraint {
    ($callback:ident) => {
        $callback! {
            Positive: "finite and positive";
            NonNegative: "finite and non-negative";
            AboveZero: "positive";
            BelowOne: "at least 0 and below 1";
            BelowInfinity: "a number below inf";
            Whole: "a whole number from 0 on";
        }
    };
}
