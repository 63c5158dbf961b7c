//! The Rust API: its forms agree, and a refused call changes nothing.

use reparam::{Error, Generator, special};

#[test]
fn one_value_and_slice_forms_agree() {
    let x = [0.001, 0.7, 2.5, 30.0, 1e5];
    let (mut wide, mut narrow) = ([0.0; 5], [0.0f32; 5]);
    special::slice::gamma_sample_grad(2.5, &x, &mut wide).unwrap();
    special::slice::gammaln(&x.map(|x| x as f32), &mut narrow).unwrap();
    assert_eq!(wide, x.map(|x| special::gamma_sample_grad(2.5, x)));
    assert_eq!(narrow, x.map(|x| special::gammaln(x as f32)));
}

#[test]
fn unequal_lengths_write_nothing() {
    let mut out = [7.0; 3];
    let refusal = special::slice::gamma_sample_grad(&[1.0, 2.0, 3.0], &[1.0], &mut out);
    assert_eq!(refusal, Err(Error::Length { argument: "x", len: 1, expected: 3 }));
    let rng = Generator::new(1);
    assert!(rng.standard_gamma(&[1.0, 2.0]).fill(&mut out).is_err());
    assert!(rng.standard_gamma(1.0).fill_with_grad(&mut out, [&mut [0.0; 2]]).is_err());
    assert_eq!((out, rng), ([7.0; 3], Generator::new(1)));
}

#[test]
fn a_bad_parameter_is_named_and_changes_nothing() {
    let (rng, mut scales, mut out) = (Generator::new(1), vec![1.0f32; 100_000], vec![7.0; 100_000]);
    (scales[70_001], scales[99_000]) = (-2.0, f32::NAN);
    let refusal = rng.gamma(2.5, &scales).fill(&mut out).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "scale must be finite and non-negative, but is -2.0 at index 70001"
    );
    assert!(out.iter().all(|&x| x == 7.0) && rng == Generator::new(1));
}

#[test]
fn a_block_is_a_part_of_the_whole_array() {
    let whole: Vec<f64> = Generator::new(3).standard_normal().vec(4 * 5 * 6).unwrap();
    let block: Vec<f64> = Generator::new(3)
        .standard_normal()
        .block(&[2, 1, 3], &[1, 4, 2], &[4, 5, 6])
        .vec(6)
        .unwrap();
    assert_eq!(block, [56, 57, 58, 86, 87, 88].map(|index| whole[index]));
}

#[test]
fn impossible_shards_and_sizes_are_errors() {
    let rng = Generator::new(1);
    assert!(rng.random().offset((1 << 48) - 1).one::<f64>().is_ok());
    assert!(matches!(rng.random().offset(1 << 48).one::<f64>(), Err(Error::Shard(_))));
    assert!(matches!(rng.random().block(&[2], &[4], &[5]).vec::<f64>(2), Err(Error::Shard(_))));
    assert!(matches!(
        rng.random().block(&[1, 1], &[0, 0], &[u64::MAX; 2]).one::<f64>(),
        Err(Error::Shard(_))
    ));
    assert_eq!(rng.random().vec::<f64>(usize::MAX), Err(Error::Allocation(usize::MAX)));
    assert_eq!(rng.spawn(usize::MAX), Err(Error::Allocation(usize::MAX)));
}

#[test]
fn threads_that_share_a_generator_take_each_call_once() {
    let (shared, alone) = (Generator::new(1), Generator::new(1));
    let draws = |rng: &Generator, calls| {
        (0..calls).map(|_| rng.random().one::<f64>().unwrap()).collect::<Vec<_>>()
    };
    let mut together = std::thread::scope(|scope| {
        [(); 4]
            .map(|()| scope.spawn(|| draws(&shared, 500)))
            .map(|thread| thread.join().unwrap())
            .concat()
    });
    let mut expected = draws(&alone, 2000);
    together.sort_by(f64::total_cmp);
    expected.sort_by(f64::total_cmp);
    assert_eq!(together, expected);
}

fn used_generator() -> Generator {
    let rng = Generator::new(1);
    rng.random().one::<f64>().unwrap();
    rng.spawn(2).unwrap();
    rng
}

#[test]
fn bytes_round_trip_and_damage_is_an_error() {
    let bytes = used_generator().to_bytes();
    assert_eq!(Generator::from_bytes(&bytes), Ok(used_generator()));
    assert!((0..bytes.len()).all(|len| Generator::from_bytes(&bytes[..len]).is_err()));
    assert!(Generator::from_bytes(&[&bytes[..], &[0]].concat()).is_err());
    let newer = Generator::from_bytes(&[&[2], &bytes[1..]].concat()).unwrap_err();
    assert!(newer.to_string().contains("format version is 2"));
}

#[test]
#[cfg(feature = "serde")]
fn format_1_opens() {
    let saved = r#"{"version":1,"identity":[2541586981,2952979808,334249596,4173870220],"calls":1,"children":2}"#;
    assert_eq!(serde_json::from_str::<Generator>(saved).unwrap(), used_generator());
    assert_eq!(serde_json::to_string(&used_generator()).unwrap(), saved);
    assert!(serde_json::from_str::<Generator>(&saved.replace(r#"n":1"#, r#"n":2"#)).is_err());
}
