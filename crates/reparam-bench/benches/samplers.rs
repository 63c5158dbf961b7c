//! Filling a slice on one thread, beside `rand_distr` on its quickest generator, `SmallRng`.
//!
//! Run with `cargo bench -p reparam-bench`.

use divan::Bencher;
use divan::counter::ItemsCount;
use rand::SeedableRng;
use rand::rngs::SmallRng;
use rand_distr::Distribution;
use reparam::Generator;

const LEN: usize = 200_000;

fn main() {
    reparam::set_num_threads(1).unwrap();
    divan::main();
}

fn ours<T: Clone + Default>(
    bencher: Bencher,
    fill: impl Fn(&Generator, &mut [T]) -> Result<(), reparam::Error>,
) {
    let (rng, mut out) = (Generator::new(1), vec![T::default(); LEN]);
    bencher
        .counter(ItemsCount::new(LEN))
        .bench_local(|| fill(&rng, divan::black_box(&mut out)).unwrap());
}

/// `law` gives the distribution of each element.
fn theirs<D: Distribution<T>, T: Clone + Default>(bencher: Bencher, law: impl Fn(usize) -> D) {
    let (mut rng, mut out) = (SmallRng::seed_from_u64(1), vec![T::default(); LEN]);
    bencher.counter(ItemsCount::new(LEN)).bench_local(|| {
        for (index, draw) in divan::black_box(&mut out).iter_mut().enumerate() {
            *draw = law(index).sample(&mut rng);
        }
    });
}

/// A module with a benchmark of each library, for parameters that all elements share.
macro_rules! race {
    ($($name:ident: $method:ident($($parameter:expr),*) -> $ours:ty, $law:expr => $theirs:ty;)*) => {$(
        mod $name {
            use super::*;

            #[divan::bench]
            fn reparam(bencher: Bencher) {
                ours::<$ours>(bencher, |rng, out| rng.$method($($parameter),*).fill(out));
            }

            #[divan::bench]
            fn rand_distr(bencher: Bencher) {
                let law = $law;
                theirs::<_, $theirs>(bencher, |_| &law);
            }
        }
    )*};
}
race! {
    normal: standard_normal() -> f64, rand_distr::StandardNormal => f64;
    gamma_2_5: standard_gamma(2.5) -> f64, rand_distr::Gamma::new(2.5, 1.0).unwrap() => f64;
    gamma_0_3: standard_gamma(0.3) -> f64, rand_distr::Gamma::new(0.3, 1.0).unwrap() => f64;
    beta: beta(2.0, 5.0) -> f64, rand_distr::Beta::new(2.0, 5.0).unwrap() => f64;
    binomial: binomial(1000, 0.3) -> i64, rand_distr::Binomial::new(1000, 0.3).unwrap() => u64;
    poisson: poisson(4.0) -> i64, rand_distr::Poisson::new(4.0).unwrap() => f64;
}

/// Shapes from 0.1 to 100, even in their logarithm.
mod gamma_array {
    use super::*;

    fn shapes() -> Vec<f64> {
        let powers: Vec<f64> = Generator::new(0).uniform(-1.0, 2.0).vec(LEN).unwrap();
        powers.into_iter().map(|power| 10f64.powf(power)).collect()
    }

    #[divan::bench]
    fn reparam(bencher: Bencher) {
        let shapes = shapes();
        ours::<f64>(bencher, |rng, out| rng.standard_gamma(&shapes).fill(out));
    }

    #[divan::bench]
    fn rand_distr(bencher: Bencher) {
        let shapes = shapes();
        theirs::<_, f64>(bencher, |index| rand_distr::Gamma::new(shapes[index], 1.0).unwrap());
    }
}
