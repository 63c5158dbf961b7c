//! The predicates, and the functions that also take complex numbers.

/// Calls `$callback!` with every predicate, as `name = plan;` under its documentation.
#[macro_export]
macro_rules! for_each_predicate {
    ($callback:ident) => {
        $callback! {
            /// Whether `x` is `inf`.
            isposinf = Isposinf;
            /// Whether `x` is `-inf`.
            isneginf = Isneginf;
            /// Whether `x` is infinite. A complex number is if either part is.
            isinf = Isinf;
            /// Whether `x` is NaN. A complex number is if either part is.
            isnan = Isnan;
            /// Whether `x` is neither infinite nor NaN. A complex number is if both parts are.
            isfinite = Isfinite;
            /// Whether `x` is `-0`.
            isnegzero = Isnegzero;
        }
    };
}

/// Calls `$callback!` with the complex form of each function that has one, as `name = plan;` under
/// its documentation, and then with those of the predicates.
///
/// The error of each is at most 4 ULP of the result's modulus, in both precisions.
#[macro_export]
macro_rules! for_each_complex_function {
    ($callback:ident) => {
        $callback! {
            functions {
                /// The exponential. Method: `e^x (cos y + i sin y)`, with no early overflow.
                exp = Exp;
                /// The principal logarithm, cut along the negative real axis.
                /// Method: `ln(x^2 + y^2) / 2` in double-double arithmetic, and the angle.
                log = Log;
                /// The sine. Method: `-i sinh(iz)`.
                sin = Sin;
                /// The cosine. Method: `cosh(iz)`.
                cos = Cos;
                /// The tangent. Method: `-i tanh(iz)`.
                tan = Tan;
                /// The principal inverse sine, cut along the real axis outside `[-1, 1]`.
                /// Method: Hull, Fairgrieve and Tang (1997).
                asin = Asin;
                /// The principal inverse cosine, cut along the real axis outside `[-1, 1]`.
                /// Method: as `asin`.
                acos = Acos;
                /// The principal inverse tangent, cut along the imaginary axis outside `[-i, i]`.
                /// Method: `-i atanh(iz)`.
                atan = Atan;
                /// The hyperbolic sine. Method: `sinh x cos y + i cosh x sin y` (DLMF 4.35.34).
                sinh = Sinh;
                /// The hyperbolic cosine. Method: `cosh x cos y + i sinh x sin y` (DLMF 4.35.35).
                cosh = Cosh;
                /// The hyperbolic tangent.
                /// Method: `(sinh x cosh x + i sin y cos y) / (sinh^2 x + cos^2 y)`.
                tanh = Tanh;
                /// The principal inverse hyperbolic sine, cut along the imaginary axis outside
                /// `[-i, i]`. Method: `-i asin(iz)`.
                asinh = Asinh;
                /// The principal inverse hyperbolic cosine, cut along the real axis below 1.
                /// Method: as `asin`.
                acosh = Acosh;
                /// The principal inverse hyperbolic tangent, cut along the real axis outside
                /// `[-1, 1]`. Method: Kahan (1987).
                atanh = Atanh;
                /// The square. Method: `(x - y)(x + y) + 2ixy`.
                square = Square;
                /// `1 / z`, with no early overflow. It is 0 at infinity, and infinite at 0.
                reciprocal = Reciprocal;
                /// The conjugate, exactly.
                conj = Conj;
            }
            predicates {
                /// Whether either part is infinite.
                isinf = Isinf;
                /// Whether either part is NaN.
                isnan = Isnan;
                /// Whether both parts are finite.
                isfinite = Isfinite;
            }
        }
    };
}
