//! The README's command. `tests/test_command.py` has the tests that need NumPy.

use std::process::Command;

#[test]
fn the_main_job_prints_moments_gradients_and_a_histogram() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_reparam"));
    let output = command
        .args("sample gamma 2.5 1 --size 1000000 --seed 1 --grad".split(' '))
        .output()
        .unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
    let text = String::from_utf8(output.stdout).unwrap();
    let mean = |label: &str| -> f64 {
        let row = text.lines().find_map(|line| line.strip_prefix(label)).unwrap();
        row.split_whitespace().next().unwrap().parse().unwrap()
    };
    assert!((mean("x ") - 2.5).abs() < 0.01);
    assert!((mean("dx/dshape") - 1.0).abs() < 0.002);
    assert!((mean("dx/dscale") - 2.5).abs() < 0.01);
    assert!(text.lines().filter(|line| line.contains('█')).count() >= 10);
}
