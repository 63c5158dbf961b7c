//! Draws from a key, or from a batch of keys.

use std::ops::Range;

use reparam::catalogue::{Input, Output, Precision, Reader, Request, Sampler, Writer};
use reparam::random::{Key, Shard};
use reparam::{Error, Executor, Generator};

use super::abi::{Call, Failure};
use super::array::{Array, Rest};
use crate::memory::Strided;

/// The arguments are the key's words, then the parameters; the results are the draws, then any
/// gradients. Axes before the key's last are a batch: each member is a call of its own.
pub fn run(call: &Call) -> Result<(), Failure> {
    let sampler = Sampler::named(call.name).ok_or("no such sampler")?;
    let (arguments, results) = (Array::all(&call.arguments)?, Array::all(&call.results)?);
    let (key, parameters) = arguments.split_first().ok_or("no key")?;
    let shape = results.first().ok_or("no result")?.shape;
    let batch = key.shape.len().checked_sub(1).and_then(|axes| shape.get(..axes));
    let batch = batch.ok_or("the key does not fit the result")?;
    if results.iter().any(|result| result.shape != shape) {
        return Err("the results must have one shape".into());
    }
    if shape.contains(&0) {
        return Ok(());
    }
    let shape = &shape[batch.len()..];
    let (rows, counts) = (sampler.draws_rows(), sampler.draws_counts());
    let width = if rows { Some(*shape.last().ok_or("rows need an axis")?) } else { None };
    for number in 0..batch.iter().product() {
        let view = |(array, count): (&Array, bool)| {
            let values = array.member(batch, number)?.view(shape)?;
            Ok::<_, Failure>(if count { values.counts() } else { values })
        };
        let rules = sampler.parameters().iter().map(|rule| rule.count);
        let member = Member {
            sampler,
            key: key_of(key.member(batch, number)?)?,
            width,
            precision: if counts { Precision::Double } else { results[0].element.precision() },
            parameters: parameters.iter().zip(rules).map(view).collect::<Result<_, _>>()?,
            results: results.iter().map(|array| view((array, counts))).collect::<Result<_, _>>()?,
        };
        member.fill(0..shape.iter().product::<usize>() / width.unwrap_or(1))?;
    }
    Ok(())
}

/// The first key of the generator that has these words as its seed.
fn key_of(words: Array) -> Result<Key, Failure> {
    let mut values = vec![0.0; words.len()];
    words.view(words.shape)?.read(0, &mut values);
    let integers: Vec<_> = values.iter().map(|&word| (word as u32).to_le_bytes()).collect();
    Ok(Generator::from_integers(integers).next_key())
}

struct Member {
    sampler: &'static Sampler,
    key: Key,
    width: Option<usize>,
    precision: Precision,
    parameters: Vec<Strided>,
    results: Vec<Strided>,
}

impl Member {
    /// Draws these elements or rows. A compiled program cannot raise, so halving isolates those
    /// with bad parameters, which are marked; the others are what they would have been.
    fn fill(&self, range: Range<usize>) -> Result<(), Error> {
        let shard = Shard::range(range.start as u64, range.len())?;
        let shard = if let Some(width) = self.width { shard.of_rows(width)? } else { shard };
        let first = range.start * self.width.unwrap_or(1);
        let sources: Vec<_> = self.parameters.iter().map(|values| Rest(values, first)).collect();
        let targets: Vec<_> = self.results.iter().map(|values| Rest(values, first)).collect();
        let inputs: Vec<_> = sources.iter().map(|source| Input::Reader(source)).collect();
        let mut outputs: Vec<_> = targets.iter().map(|target| Output::Writer(target)).collect();
        let request = Request { precision: self.precision, shard: &shard, parameters: &inputs };
        match self.sampler.draw(Executor::current()?, || self.key, request, &mut outputs) {
            Err(Error::Parameter { .. }) => {
                if range.len() == 1 || inputs.iter().all(Input::is_constant) {
                    let counts = self.sampler.draws_counts();
                    let mark = if counts { f64::from_bits(-1i64 as u64) } else { f64::NAN };
                    for target in &targets {
                        (0..shard.len()).for_each(|k| target.write(k, &[mark]));
                    }
                    return Ok(());
                }
                let middle = range.start.midpoint(range.end);
                self.fill(range.start..middle)?;
                self.fill(middle..range.end)
            }
            outcome => outcome,
        }
    }
}
