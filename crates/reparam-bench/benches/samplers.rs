//! Filling a slice on one thread, beside `rand_distr` on every law that both have.
//!
//! `rand_distr` draws from `SmallRng`, its quickest generator, and from `StdRng`, its usual one.

use std::hint::black_box;

use rand::rngs::{SmallRng, StdRng};
use rand::{Rng, SeedableRng};
use rand_distr::multi::{Dirichlet, MultiDistribution};
use rand_distr::{
    Beta, Binomial, Cauchy, ChiSquared, Distribution, Exp, Exp1, Gamma, LogNormal, Normal, Poisson,
    StandardNormal, StandardUniform, StudentT, Uniform,
};
use reparam::Generator;
use reparam_bench::{Contender, race};

const LEN: usize = 100_000;

fn fills<'a, R: 'a, T: Clone + Default + 'a>(
    name: &'static str,
    mut rng: R,
    fill: impl Fn(&mut R, &mut [T]) + 'a,
) -> Contender<'a> {
    let mut out = vec![T::default(); LEN];
    (name, Box::new(move || fill(&mut rng, black_box(&mut out))))
}

/// `law` gives the distribution of each element.
fn draw_each<T, D: Distribution<T>>(rng: &mut impl Rng, out: &mut [T], law: impl Fn(usize) -> D) {
    for (index, draw) in out.iter_mut().enumerate() {
        *draw = law(index).sample(rng);
    }
}

fn draw_rows(rng: &mut impl Rng, out: &mut [f64], law: &Dirichlet<f64>) {
    for row in out.chunks_mut(law.sample_len()) {
        law.sample_to_slice(rng, row);
    }
}

/// Races our call against `$draw(rng, out, $law)`. Each side names the type of its draws.
macro_rules! row {
    ($label:expr, $method:ident $parameters:tt -> $ours:ty, $draw:ident($law:expr) -> $theirs:ty) => {
        let contenders = vec![
            fills::<_, $ours>("reparam", Generator::new(1), |rng, out| {
                rng.$method $parameters.fill(out).expect("the parameters are valid")
            }),
            fills::<_, $theirs>("SmallRng", SmallRng::seed_from_u64(1), |rng, out| $draw(rng, out, $law)),
            fills::<_, $theirs>("StdRng", StdRng::seed_from_u64(1), |rng, out| $draw(rng, out, $law)),
        ];
        race($label, "float64", LEN, contenders);
    };
}

/// Rows whose parameters all elements share, so that `rand_distr` sets up once.
macro_rules! shared {
    ($($method:ident $parameters:tt -> $ours:ty, $law:expr => $theirs:ty;)*) => {$(
        let (label, law) = (concat!(stringify!($method), stringify!($parameters)), black_box($law));
        row!(label, $method $parameters -> $ours, draw_each(|_| &law) -> $theirs);
    )*};
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    reparam::set_num_threads(1)?;
    shared! {
        random() -> f64, StandardUniform => f64;
        uniform(-2.0, 6.0) -> f64, Uniform::new(-2.0, 6.0)? => f64;
        standard_normal() -> f64, StandardNormal => f64;
        normal(3.0, 0.5) -> f64, Normal::new(3.0, 0.5)? => f64;
        lognormal(0.5, 2.0) -> f64, LogNormal::new(0.5, 2.0)? => f64;
        standard_exponential() -> f64, Exp1 => f64;
        exponential(4.0) -> f64, Exp::new(0.25)? => f64;
        standard_cauchy() -> f64, Cauchy::new(0.0, 1.0)? => f64;
        standard_gamma(2.5) -> f64, Gamma::new(2.5, 1.0)? => f64;
        standard_gamma(0.3) -> f64, Gamma::new(0.3, 1.0)? => f64;
        gamma(2.5, 3.0) -> f64, Gamma::new(2.5, 3.0)? => f64;
        chisquare(3.0) -> f64, ChiSquared::new(3.0)? => f64;
        standard_t(5.0) -> f64, StudentT::new(5.0)? => f64;
        beta(2.0, 5.0) -> f64, Beta::new(2.0, 5.0)? => f64;
        beta(0.5, 0.5) -> f64, Beta::new(0.5, 0.5)? => f64;
        binomial(20, 0.1) -> i64, Binomial::new(20, 0.1)? => u64;
        binomial(1000, 0.3) -> i64, Binomial::new(1000, 0.3)? => u64;
        poisson(4.0) -> i64, Poisson::new(4.0)? => f64;
        poisson(1000.0) -> i64, Poisson::new(1000.0)? => f64;
    }

    let alpha = [0.5; 50];
    let law = Dirichlet::new(&alpha)?;
    row!("dirichlet(50 of 0.5)", dirichlet(&alpha) -> f64, draw_rows(&law) -> f64);

    let source = Generator::new(0);
    let log_uniform = |low: f64, high: f64| -> Result<Vec<f64>, reparam::Error> {
        Ok(source.uniform(low.ln(), high.ln()).vec(LEN)?.into_iter().map(f64::exp).collect())
    };
    let (a, b, rate) = (log_uniform(0.1, 100.0)?, log_uniform(0.1, 100.0)?, log_uniform(1.0, 1e3)?);
    let n: Vec<_> = log_uniform(1.0, 1e6)?.into_iter().map(|n| n as i64).collect();
    let p: Vec<f64> = source.random().vec(LEN)?;
    row!("standard_gamma(array)", standard_gamma(&a) -> f64,
        draw_each(|k| Gamma::new(a[k], 1.0).unwrap()) -> f64);
    row!("beta(array)", beta(&a, &b) -> f64, draw_each(|k| Beta::new(a[k], b[k]).unwrap()) -> f64);
    row!("binomial(array)", binomial(&n, &p) -> i64,
        draw_each(|k| Binomial::new(n[k] as u64, p[k]).unwrap()) -> u64);
    row!("poisson(array)", poisson(&rate) -> i64,
        draw_each(|k| Poisson::new(rate[k]).unwrap()) -> f64);
    Ok(())
}
