//! Times rivals side by side, for `python -m benchmarks`.
//!
//! Each benchmark prints one line of JSON for each row. It takes `--quick`, for fewer turns, and
//! any number of words, of which a row's label must contain one.

use std::env;
use std::time::Instant;

#[cfg(doctest)]
mod manual;

/// A library's name, and its way to do a row's whole job once.
pub type Contender<'a> = (&'static str, Box<dyn FnMut() + 'a>);

/// Prints each contender's nanoseconds for one of `len` elements: the best of alternate turns.
pub fn race(label: &str, dtype: &str, len: usize, mut contenders: Vec<Contender<'_>>) {
    let (options, words): (Vec<_>, Vec<_>) =
        env::args().skip(1).partition(|argument| argument.starts_with("--"));
    if !words.is_empty() && !words.iter().any(|word| label.contains(word)) {
        return;
    }
    let turns = if options.iter().any(|option| option == "--quick") { 4 } else { 25 };
    let mut best = vec![f64::INFINITY; contenders.len()];
    for _ in 0..turns {
        for ((_, job), best) in contenders.iter_mut().zip(&mut best) {
            let start = Instant::now();
            job();
            *best = best.min(start.elapsed().as_secs_f64() * 1e9 / len as f64);
        }
    }
    let cell = |((name, _), time): (&Contender<'_>, &f64)| format!("{name:?}: {time:.3}");
    let times = contenders.iter().zip(&best).map(cell).collect::<Vec<_>>().join(", ");
    println!(r#"{{"label": {label:?}, "dtype": {dtype:?}, "times": {{{times}}}}}"#);
}
