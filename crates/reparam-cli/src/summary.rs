//! Moments and a histogram of a stream of draws, in constant memory.

use std::io::{self, Write};

use crate::dtype::Dtype;

const BINS: usize = 20;
const BAR_WIDTH: f64 = 48.0;

/// The moments of each column, and a histogram of the first.
pub struct Summary {
    columns: Vec<(String, Moments)>,
    histogram: Option<Histogram>,
}

impl Summary {
    pub fn new(labels: Vec<String>) -> Self {
        Self {
            columns: labels.into_iter().map(|label| (label, Moments::default())).collect(),
            histogram: None,
        }
    }

    /// Rounds a chunk to its type, and takes it in.
    pub fn add(&mut self, columns: &mut [Vec<f64>], dtype: Dtype) {
        if columns[0].is_empty() {
            return;
        }
        for (values, (_, moments)) in columns.iter_mut().zip(&mut self.columns) {
            if dtype != Dtype::Float64 {
                values.iter_mut().for_each(|value| *value = dtype.round(*value));
            }
            moments.add(values);
        }
        self.histogram.get_or_insert_with(|| Histogram::spanning(&columns[0])).add(&columns[0]);
    }

    pub fn print(&self, to: &mut impl Write) -> io::Result<()> {
        let count = self.columns[0].1.count;
        writeln!(to, "{count} draw{}", if count == 1.0 { "" } else { "s" })?;
        let Some(histogram) = &self.histogram else { return Ok(()) };
        writeln!(to, "\n{:10}{:>14}{:>14}{:>14}{:>14}", "", "mean", "sd", "min", "max")?;
        for (label, moments) in &self.columns {
            let figures = [moments.mean(), moments.deviation(), moments.least, moments.greatest];
            let [mean, deviation, least, greatest] = figures.map(|figure| rounded(figure, 6));
            writeln!(to, "{label:10}{mean:>14}{deviation:>14}{least:>14}{greatest:>14}")?;
        }
        if histogram.width > 0.0 { histogram.print(to) } else { Ok(()) }
    }
}

/// Sums about the first value, in units of the first chunk's spread, so that none overflows or cancels.
#[derive(Default)]
struct Moments {
    count: f64,
    origin: f64,
    unit: f64,
    sum: f64,
    squares: f64,
    least: f64,
    greatest: f64,
}

impl Moments {
    fn add(&mut self, values: &[f64]) {
        let ends = |(least, greatest): (f64, f64), &x: &f64| {
            (if x < least { x } else { least }, if x > greatest { x } else { greatest })
        };
        let known =
            if self.count == 0.0 { (values[0], values[0]) } else { (self.least, self.greatest) };
        (self.least, self.greatest) = values.iter().fold(known, ends);
        if self.count == 0.0 {
            let spread = 0.5 * self.greatest - 0.5 * self.least;
            self.origin = if values[0].is_finite() { values[0] } else { 0.0 };
            self.unit = if spread.is_normal() { spread } else { 1.0 };
        }
        let inverse = 1.0 / self.unit;
        let scores = values.iter().map(|x| (0.5 * x - 0.5 * self.origin) * inverse * 2.0);
        let (sum, squares) =
            scores.fold((0.0, 0.0), |(sum, squares), z| (sum + z, squares + z * z));
        self.count += values.len() as f64;
        self.sum += sum;
        self.squares += squares;
    }

    fn mean(&self) -> f64 {
        self.origin + self.sum / self.count * self.unit
    }

    fn deviation(&self) -> f64 {
        ((self.squares - self.sum * self.sum / self.count) / self.count).max(0.0).sqrt() * self.unit
    }
}

/// Equal bins, with one more on each side for what lies beyond them.
struct Histogram {
    low: f64,
    width: f64,
    counts: [u64; BINS + 2],
}

impl Histogram {
    /// Bins of a round width that cover nearly all of these values.
    fn spanning(values: &[f64]) -> Self {
        let mut sorted = values.to_vec();
        let mut quantile = |rank| *sorted.select_nth_unstable_by(rank, f64::total_cmp).1;
        let (low, high) =
            (quantile(values.len() / 400), quantile(values.len() - 1 - values.len() / 400));
        let least = high / (BINS - 1) as f64 - low / (BINS - 1) as f64;
        let decade = 10f64.powf(least.log10().floor());
        let round = [1.0, 2.0, 5.0, 10.0]
            .map(|step| step * decade)
            .into_iter()
            .find(|&width| width >= least);
        // Whole numbers need whole bins.
        let narrowest = if values.iter().all(|x| x.fract() == 0.0) { 1.0 } else { 0.0 };
        let width =
            round.filter(|width| width.is_normal()).map_or(0.0, |width| width.max(narrowest));
        Self { low: (low / width).floor() * width, width, counts: [0; BINS + 2] }
    }

    fn add(&mut self, values: &[f64]) {
        for x in values {
            self.counts[(((x - self.low) / self.width + 1.0) as usize).min(BINS + 1)] += 1;
        }
    }

    fn print(&self, to: &mut impl Write) -> io::Result<()> {
        let tallest = self.counts.iter().copied().max().unwrap_or(1) as f64;
        let digits = ((self.low.abs() / self.width + BINS as f64).log10() as usize + 2).min(17);
        let edge = |bin: usize| rounded(self.low + bin as f64 * self.width, digits);
        let used = |count: &u64| *count > 0;
        let (first, last) = (self.counts.iter().position(used), self.counts.iter().rposition(used));
        writeln!(to)?;
        for bin in first.unwrap_or(0)..=last.unwrap_or(0) {
            let label = match bin {
                0 => format!("below {}", edge(0)),
                _ if bin > BINS => format!("from {} on", edge(BINS)),
                _ => format!("[{}, {})", edge(bin - 1), edge(bin)),
            };
            let bar = "█".repeat((self.counts[bin] as f64 / tallest * BAR_WIDTH).round() as usize);
            writeln!(to, "{}", format!("{label:>22} {:>11} {bar}", self.counts[bin]).trim_end())?;
        }
        Ok(())
    }
}

/// The value to so many significant digits, without trailing zeros.
fn rounded(value: f64, digits: usize) -> String {
    let value: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    let plain = value == 0.0 || (1e-4..1e9).contains(&value.abs());
    if plain { format!("{}", value + 0.0) } else { format!("{value:e}") }
}
