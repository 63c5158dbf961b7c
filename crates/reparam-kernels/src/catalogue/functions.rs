//! The list of functions.

/// Calls `$callback!` with every function.
///
/// A row is `name(arguments) = plan, group, bound, [derivatives];` under its documentation. The
/// bound is the largest error of an `f64` result, in ULP.
///
/// There is a derivative for each argument, as a formula that does not cancel; `""` means that we
/// have none. A formula uses numbers, `+ - * /`, `sqrt`, `abs`, `sign`, the arguments, `y` for the
/// function's value, and other functions of the catalogue.
#[macro_export]
macro_rules! for_each_function {
    ($callback:ident) => {
        $crate::then_incomplete_functions! { $callback
            /// The exponential, `e^x`.
            ///
            /// It is `+0` at `-inf`. Method: `x = k ln 2 + r`, and a polynomial in `r`.
            exp(x) = elementary::Exp, elementary, 1.5, ["y"];

            /// `e^x - 1`, without cancellation near 0.
            ///
            /// It keeps the sign of a zero, and is `-1` at `-inf`. Method: as `exp`, with the leading
            /// terms summed exactly.
            expm1(x) = elementary::Expm1, elementary, 1.5, ["exp(x)"];

            /// The natural logarithm, for `x >= 0`.
            ///
            /// It is `-inf` at either zero. Method: `x = 2^k (1 + f)`, and the series of
            /// `2 atanh(f / (2 + f))` (DLMF 4.6.4).
            log(x) = elementary::Log, elementary, 1.5, ["1 / x"];

            /// `ln(1 + x)` for `x >= -1`, without cancellation near 0.
            ///
            /// It keeps the sign of a zero, and is `-inf` at `-1`. Method: as `log`, corrected for the
            /// rounding of `1 + x`.
            log1p(x) = elementary::Log1p, elementary, 1.5, ["1 / (1 + x)"];

            /// `ln |gamma(x)|`.
            ///
            /// It is `+0` at 1 and 2, and `inf` at the poles and at both infinities. At negative `x`
            /// the error is in ULP of at least `max(1, gammaln(1 - x))`. Method: piecewise polynomials,
            /// Stirling's series (DLMF 5.11.1) and reflection (DLMF 5.5.3).
            gammaln(x) = special::Gammaln, gamma, 4.0, ["digamma(x)"];

            /// The derivative of `ln gamma(x)`.
            ///
            /// It is `-inf` at `+0`, `inf` at `-0`, and NaN at the negative integers and `-inf`. At
            /// negative `x` the error is in ULP of at least `max(1, |digamma(1 - x)|)`. Method:
            /// piecewise polynomials, the asymptotic series (DLMF 5.11.2) and reflection (DLMF 5.5.4).
            digamma(x) = special::Digamma, gamma, 4.0, [""];

            /// How a draw `x` of the gamma law moves with its shape `a`, at a fixed quantile.
            ///
            /// This is `-(dP/da) / (dP/dx)` for the distribution function `P(a, x)` (Figurnov, Mohamed
            /// and Mnih 2018), for `a >= 0` and `x >= 0`. It is 0 at `x = 0`, and stays finite where
            /// `P` and the density underflow. Method: the series (DLMF 8.7.1) and continued fraction
            /// (DLMF 8.9.2) differentiated in `a`, and between them an economised uniform expansion.
            gamma_sample_grad(a, x) = gradient::GammaSampleGrad, pathwise, 64.0, ["", ""];
        }
    };
}
