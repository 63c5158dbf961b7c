//! The functions of one value, called in a loop, beside every namesake in `libm` and `statrs`.

use std::hint::black_box;

use reparam::{Error, Generator, special};
use reparam_bench::{Contender, race};
use statrs::function::{beta, erf, gamma};

const LEN: usize = 20_000;

/// Each result passes through `black_box`, so that no loop is vectorised.
fn calls<'a, T: Copy, const N: usize>(
    name: &'static str,
    columns: [&'a [T]; N],
    function: impl Fn([T; N]) -> T + 'a,
) -> Contender<'a> {
    let rows: Vec<_> = (0..LEN).map(|index| columns.map(|column| column[index])).collect();
    let job = move || {
        for &row in black_box(&rows) {
            black_box(function(row));
        }
    };
    (name, Box::new(job))
}

/// A row is our function with its arguments, then the function of each rival.
macro_rules! rows {
    ($dtype:literal: $($name:ident $arguments:tt $(, $rival:ident $theirs:path)+;)*) => {$(
        race(stringify!($name), $dtype, LEN, vec![
            rows!(@calls reparam, special::$name, $arguments),
            $(rows!(@calls $rival, $theirs, $arguments)),+
        ]);
    )*};
    (@calls $library:ident, $function:path, ($($argument:ident),+)) => {
        calls(stringify!($library), [$(&$argument[..]),+], |[$($argument),+]| $function($($argument),+))
    };
}

fn main() -> Result<(), Error> {
    let rng = Generator::new(0);
    let uniform = |low: f64, high: f64| rng.uniform(low, high).vec::<f64>(LEN);
    let log_uniform = |low: f64, high: f64| -> Result<Vec<f64>, Error> {
        Ok(uniform(low.ln(), high.ln())?.into_iter().map(f64::exp).collect())
    };
    let (a, b, small) =
        (log_uniform(0.1, 100.0)?, log_uniform(0.1, 100.0)?, log_uniform(0.1, 30.0)?);
    let (z, unit, p) = (uniform(-5.0, 5.0)?, uniform(-0.999, 0.999)?, uniform(1e-6, 1.0 - 1e-6)?);
    let (x, y) = (rng.standard_gamma(&a).vec::<f64>(LEN)?, rng.beta(&a, &b).vec::<f64>(LEN)?);
    let above_one: Vec<_> = a.iter().map(|a| a + 1.0).collect();

    rows! { "float64":
        exp(z), libm libm::exp;
        expm1(z), libm libm::expm1;
        log(a), libm libm::log;
        log1p(a), libm libm::log1p;
        sin(z), libm libm::sin;
        cos(z), libm libm::cos;
        tan(z), libm libm::tan;
        asin(unit), libm libm::asin;
        acos(unit), libm libm::acos;
        atan(z), libm libm::atan;
        sinh(z), libm libm::sinh;
        cosh(z), libm libm::cosh;
        tanh(z), libm libm::tanh;
        asinh(z), libm libm::asinh;
        acosh(above_one), libm libm::acosh;
        atanh(unit), libm libm::atanh;
        erf(z), libm libm::erf, statrs erf::erf;
        erfc(z), libm libm::erfc, statrs erf::erfc;
        erfinv(unit), statrs erf::erf_inv;
        erfcinv(p), statrs erf::erfc_inv;
        gamma(small), libm libm::tgamma, statrs gamma::gamma;
        gammaln(a), libm libm::lgamma, statrs gamma::ln_gamma;
        digamma(a), statrs gamma::digamma;
        betaln(a, b), statrs beta::ln_beta;
        gammainc(a, x), statrs gamma::gamma_lr;
        gammaincc(a, x), statrs gamma::gamma_ur;
        betainc(a, b, y), statrs beta::beta_reg;
        betaincinv(a, b, p), statrs beta::inv_beta_reg;
    }

    let [a, small, z, unit, above_one] = [a, small, z, unit, above_one]
        .map(|column| column.into_iter().map(|value| value as f32).collect::<Vec<_>>());
    rows! { "float32":
        exp(z), libm libm::expf;
        expm1(z), libm libm::expm1f;
        log(a), libm libm::logf;
        log1p(a), libm libm::log1pf;
        sin(z), libm libm::sinf;
        cos(z), libm libm::cosf;
        tan(z), libm libm::tanf;
        asin(unit), libm libm::asinf;
        acos(unit), libm libm::acosf;
        atan(z), libm libm::atanf;
        sinh(z), libm libm::sinhf;
        cosh(z), libm libm::coshf;
        tanh(z), libm libm::tanhf;
        asinh(z), libm libm::asinhf;
        acosh(above_one), libm libm::acoshf;
        atanh(unit), libm libm::atanhf;
        erf(z), libm libm::erff;
        erfc(z), libm libm::erfcf;
        gamma(small), libm libm::tgammaf;
        gammaln(a), libm libm::lgammaf;
    }
    Ok(())
}
