//! Binomial draws, by inversion and by Hörmann's BTRS (1993).
//!
//! The rarer outcome is the one counted, so `p` and `1 - p` give draws that add up to `n`.

use super::counts::*;
use crate::density::PoissonLogMass;
use crate::elementary::{exp, log1p};
use crate::prelude::*;

/// The count of an outcome whose chance `p` is at most 1/2, in `n` trials.
pub fn rarer_count<E: Engine>(engine: &mut E, n: E::Column, p: E::Column) -> [E::Column; 1] {
    let [region] = engine.map(Region, [n, p]);
    engine.switch(region, &LEVELS, [n, p], |engine, method, _, [n, p]| {
        if method == 0 {
            let (masses, zero) = (engine.map(Masses, [n, p]), engine.constant(0.0));
            let [count] = by_inversion(engine, 0, masses);
            return engine.map(Count, [zero, count]);
        }
        let [a, b, centre, box_height, base] = engine.map(Setup, [n, p]);
        let [offset] = engine.sample(
            [n, p, a, b, centre, box_height],
            |engine, [_, _, a, b, centre, box_height]| {
                let [first, second] = engine.words(0, 0);
                engine.map(Squeeze, [a, b, centre, box_height, first, second])
            },
            |engine, [n, p, a, b, centre, _]| {
                let ([first, second], [peak]) = (engine.words(0, 0), engine.map(Peak, [n, p]));
                engine.map(Exact, [n, p, a, b, centre, peak, first, second])
            },
        );
        engine.map(Count, [base, offset])
    })
}

#[inline(always)]
fn region_of_mean<L: Lanes>(n: Real<L>, p: Real<L>) -> Real<L> {
    region(wide_of_count(n).high * p)
}
stage!(Region = region_of_mean(n, p) -> 1);

/// The arguments of [`Invert`].
#[inline(always)]
fn masses<L: Lanes>(n: Real<L>, p: Real<L>) -> [Real<L>; 3] {
    let (n, odds) = (wide_of_count(n).high, p / (1.0 - p));
    [exp(n * log1p(-p, Double), Double), n * odds, odds]
}
stage!(pub Masses = masses(n, p) -> 3);

/// The mean as a whole base and a fraction, which is exact but may be outside `[0, 1)`.
#[inline(always)]
fn split_mean<L: Lanes>(n: Wide<L>, p: Real<L>) -> [Real<L>; 2] {
    let mean = n * p;
    let base = mean.high.floor();
    [base, mean.high - base + mean.low]
}

/// The hat, the height of the box, and the base.
#[inline(always)]
fn setup<L: Lanes>(n: Real<L>, p: Real<L>) -> [Real<L>; 5] {
    let n = wide_of_count(n);
    let [base, fraction] = split_mean(n, p);
    let b = (n.high * p * (1.0 - p)).sqrt().mul_add(2.53, 1.15);
    [p.mul_add(0.01, b.mul_add(0.0248, -0.0873)), b, fraction + 0.5, 0.92 - 4.2 / b, base]
}
stage!(pub Setup = setup(n, p) -> 5);

/// The log-mass of `base + offset`, less a constant; `-inf` outside the support.
#[inline(always)]
fn log_mass<L: Lanes>(n: Wide<L>, p: Real<L>, offset: Real<L>) -> Real<L> {
    let [base, fraction] = split_mean(n, p);
    let (k, mean, difference) = (base + offset, n.high * p, offset - fraction);
    let others = n.high - base - offset + n.low;
    let successes = PoissonLogMass.call([k.at_least(0.0), mean, difference])[0];
    let failures = PoissonLogMass.call([others.at_least(0.0), n.high - mean, -difference])[0];
    (k.ge(0.0) & others.ge(0.0)).select(successes + failures, -INFINITY)
}

/// [`log_mass`] at the mode, the floor of `(n + 1) p`.
#[inline(always)]
fn peak<L: Lanes>(n: Real<L>, p: Real<L>) -> Real<L> {
    let n = wide_of_count(n);
    log_mass(n, p, (split_mean(n, p)[1] + p).floor())
}
stage!(pub Peak = peak(n, p) -> 1);

#[inline(always)]
#[allow(clippy::too_many_arguments)]
fn exact<L: Lanes>(
    n: Real<L>,
    p: Real<L>,
    a: Real<L>,
    b: Real<L>,
    centre: Real<L>,
    peak: Real<L>,
    first: Real<L>,
    second: Real<L>,
) -> Real<L> {
    let hat = Hat { a, b, centre };
    let [offset, gap] = hat.candidate(first);
    let area = (2.83 + 5.1 / b) * ((b - 1.15) * (1.0 / 2.53));
    hat.log_height(area, gap, second)
        .le(log_mass(wide_of_count(n), p, offset) - peak)
        .select(offset, NAN)
}
stage!(pub Exact = exact(n, p, a, b, centre, peak, first, second) -> 1);

#[inline(always)]
fn rarer_chance<L: Lanes>(p: Real<L>) -> Real<L> {
    p.at_most(1.0 - p)
}
stage!(RarerChance = rarer_chance(p) -> 1);

#[inline(always)]
fn successes<L: Lanes>(n: Real<L>, p: Real<L>, rarer: Real<L>) -> Real<L> {
    p.gt(0.5).select((n.bits() - rarer.bits()).as_real(), rarer)
}
stage!(Successes = successes(n, p, rarer) -> 1);

fn binomial<E: Engine>(
    engine: &mut E,
    [n, p]: [E::Column; 2],
    _: impl Precision,
) -> [E::Column; 1] {
    let [chance] = engine.map(RarerChance, [p]);
    let [rarer] = rarer_count(engine, n, chance);
    engine.map(Successes, [n, p, rarer])
}
plan!(pub Binomial<P> = binomial(n, p) -> 1);
