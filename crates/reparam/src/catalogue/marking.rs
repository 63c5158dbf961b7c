//! Draws that cannot be refused: those with a bad parameter are marked.

use reparam_cpu::with_standard_floats;

use super::{Input, Key, Layout, Method, Output, Request, Sampler, rows};
use crate::gather::Gather;
use crate::{Error, Executor};

/// The values that are checked and drawn at a time.
const PIECE: usize = 1 << 16;

impl Sampler {
    /// [`draw`](Self::draw) for a caller that cannot raise, as in a compiled graph.
    ///
    /// The outputs of an element or row with a bad parameter are NaN, or -1 as counts. The others
    /// are what they would have been. The time does not depend on how many are bad.
    ///
    /// ```
    /// use reparam::catalogue::{Input, Output, Precision, Request, Sampler};
    /// use reparam::random::{Key, Shard};
    ///
    /// let (shard, parameters) = (&Shard::range(0, 2)?, &[Input::F64(&[-1.0, 0.0])]);
    /// let request = Request { precision: Precision::Double, shard, parameters };
    /// let (poisson, executor, mut k) = (Sampler::named("poisson").unwrap(), reparam::Executor::current()?, [7; 2]);
    /// poisson.draw_or_mark(executor, Key::default(), request, &mut [Output::Count(&mut k)])?;
    /// assert_eq!(k, [-1, 0]);
    /// # Ok::<(), reparam::Error>(())
    /// ```
    pub fn draw_or_mark(
        &self,
        executor: Executor,
        key: Key,
        request: Request<'_>,
        outputs: &mut [Output<'_>],
    ) -> Result<(), Error> {
        match self.draw(executor, || key, request, outputs) {
            Err(Error::Parameter { .. }) => {}
            outcome => return outcome,
        }
        let (mut start, width) = (0, request.shard.width());
        let mark = if self.draws_counts() { f64::from_bits(-1i64 as u64) } else { f64::NAN };
        for shard in request.shard.pieces(PIECE) {
            let len = shard.len();
            let read = |input: &Input<'_>| {
                let mut values = vec![0.0; len];
                with_standard_floats(|| input.read(start, &mut values));
                Gather { values: values.into(), layout: Layout::linear(0, 1) }
            };
            let mut columns: Vec<_> = request.parameters.iter().map(read).collect();
            let (precision, shard) = (request.precision, &shard);
            let refused = self
                .refused(executor, Request { precision, shard, parameters: &readers(&columns) })?;
            let bad = || (0..refused.len()).filter(|&row| refused[row]).map(|row| row * width);
            let mut results = vec![0.0; outputs.len() * len];
            // A sound row stands in for the bad ones, on which a sampler might make every attempt.
            if let Some(sound) = refused.iter().position(|&refused| !refused) {
                for (column, at) in (0..columns.len()).flat_map(|k| bad().map(move |at| (k, at))) {
                    columns[column]
                        .values
                        .to_mut()
                        .copy_within(sound * width..(sound + 1) * width, at);
                }
                let request = Request { precision, shard, parameters: &readers(&columns) };
                let mut targets: Vec<_> = results.chunks_mut(len).map(Output::F64).collect();
                self.draw(executor, || key, request, &mut targets)?;
            }
            for (output, results) in outputs.iter_mut().zip(results.chunks_mut(len)) {
                bad().for_each(|at| results[at..at + width].fill(mark));
                with_standard_floats(|| output.write_next(start, results));
            }
            start += len;
        }
        Ok(())
    }

    /// For each element or row, whether it has a bad parameter.
    fn refused(&self, executor: Executor, request: Request<'_>) -> Result<Vec<bool>, Error> {
        let mut refused = vec![false; request.shard.len() / request.shard.width()];
        match self.method {
            Method::Rows(method) => rows::mark((self, method), executor, request, &mut refused)?,
            Method::Elements(programs) => {
                let (len, outputs) = (refused.len(), &mut [Output::Bool(&mut refused)]);
                executor.run(&programs.check.cpu, len, request.parameters, outputs, None);
            }
        }
        Ok(refused)
    }
}

/// A reader passes a count's bits as they are.
fn readers<'a>(columns: &'a [Gather<'_, f64>]) -> Vec<Input<'a>> {
    columns.iter().map(|column| Input::Reader(column)).collect()
}
