//! Known answers for every sampler. A released stream changes only to correct a wrong distribution.

use reparam::catalogue::{Input, Output, Precision, Request, Sampler};
use reparam::random::Shard;
use reparam::{Executor, Generator};

/// A sampler, parameters for each of its methods, and the digest of 20,000 draws.
const STREAMS: &[(&str, &[f64], u64)] = &[
    ("random", &[], 0xb312a7ff8808278e),
    ("uniform", &[-2.0, 6.0], 0x57660012d0e88ad7),
    ("standard_normal", &[], 0x79e1dc17d0bfc57d),
    ("normal", &[3.0, 0.5], 0x73e7fe5d0abd188a),
    ("standard_gamma", &[0.3], 0x9f66d49b1ac36feb),
    ("standard_gamma", &[2.5], 0x2b8a1314c3790e4f),
    ("standard_gamma", &[1000000000000000.0], 0x37d13ad6fdfcc822),
    ("gamma", &[0.01, 7.0], 0x756b00b3168cde35),
    ("loggamma", &[0.001], 0xc27679fae4b1518e),
    ("standard_exponential", &[], 0x14e55faeb1311468),
    ("exponential", &[4.0], 0x3c9e911fd41e8d71),
    ("standard_cauchy", &[], 0x8a44ac583ca3a534),
    ("lognormal", &[0.5, 2.0], 0x2d930346042a1080),
    ("chisquare", &[3.0], 0xfca0d627a3f09c52),
    ("standard_t", &[0.5], 0x34943cd8749f1dea),
    ("standard_t", &[5.0], 0x463d2603ae21d604),
    ("beta", &[0.2, 3.0], 0x541ad3643d80636e),
    ("beta", &[2.0, 5.0], 0x896cca7643fa12c6),
    ("logitbeta", &[0.01, 3.0], 0xbc1f6a0097dc3f06),
    ("vonmises", &[3.0, 4.0], 0x64e77ee9543a597c),
    ("truncnorm", &[-1.0, 2.0], 0xf2c2ab1d74e5b283),
    ("truncnorm", &[2.0, 2.5], 0x85381651da6f6378),
    ("truncnorm", &[f64::NEG_INFINITY, -9.0], 0x56c6ed3c3cebd8a7),
    ("binomial", &[20.0, 0.1], 0x99faadc2cb5e8f13),
    ("binomial", &[1000.0, 0.7], 0xe092b67435dac7e7),
    ("binomial", &[4.611686018427388e18, 0.3], 0x816f4ed7eb31e844),
    ("poisson", &[4.0], 0x813bb70560a9bebf),
    ("poisson", &[17.0], 0x4a74e9f04a3c8937),
    ("poisson", &[1e18], 0x2ee48430eed29e58),
    ("negative_binomial", &[3.0, 0.2], 0xa50d2b9f97b171bf),
    ("dirichlet", &[0.2], 0x4b8d232faec7220e),
    ("logdirichlet", &[0.001], 0xc953d10537d5ddb7),
    ("multinomial", &[100.0, 0.2], 0xa235719ae8bea220),
];

fn digest(sampler: &Sampler, values: &[f64]) -> u64 {
    let width = if sampler.draws_rows() { 5 } else { 1 };
    let shard = Shard::range((1 << 32) - 9000, 20_000).unwrap().of_rows(width).unwrap();
    let pairs = values.iter().zip(sampler.parameters());
    let values: Vec<_> =
        pairs.map(|(&x, rule)| if rule.count { f64::from_bits(x as u64) } else { x }).collect();
    let parameters: Vec<_> = values.chunks(1).map(Input::F64).collect();
    let request = Request { precision: Precision::Double, shard: &shard, parameters: &parameters };
    let (key, mut draws) = (|| Generator::new(2026).next_key(), vec![0.0; shard.len()]);
    sampler
        .draw(Executor::current().unwrap(), key, request, &mut [Output::F64(&mut draws)])
        .unwrap();
    draws.iter().fold(0, |hash: u64, x| {
        (hash.rotate_left(5) ^ x.to_bits()).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    })
}

#[test]
fn every_stream_is_as_released() {
    for &(name, parameters, expected) in STREAMS {
        assert_eq!(
            digest(Sampler::named(name).unwrap(), parameters),
            expected,
            "{name}{parameters:?}"
        );
    }
    assert!(Sampler::all().all(|sampler| STREAMS.iter().any(|row| row.0 == sampler.name())));
}
