//! Draws from a key, or from a batch of keys.

use reparam::catalogue::{Precision, Reader, Request};
use reparam::random::{Key, Shard};
use reparam::{Executor, Generator};

use super::abi::{Call, Failure};
use super::array::Array;
use crate::generator::find;

/// The arguments are the key's words, then the parameters; the results are the draws, then any
/// gradients. Axes before the key's last are a batch: each member is a call of its own.
pub fn run(call: &Call) -> Result<(), Failure> {
    let sampler = find(call.name).ok_or("no such sampler")?;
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
    let width = if rows { *shape.last().ok_or("rows need an axis")? } else { 1 };
    let shard = &Shard::range(0, shape.iter().product::<usize>() / width)?.of_rows(width)?;
    let precision = if counts { Precision::Double } else { results[0].element.precision() };
    for number in 0..batch.iter().product() {
        let view = |(array, count): (&Array, bool)| {
            let values = array.member(batch, number)?.view(shape)?;
            Ok::<_, Failure>(if count { values.counts() } else { values })
        };
        let rules = sampler.parameters().iter().map(|rule| rule.count);
        let sources: Vec<_> = parameters.iter().zip(rules).map(view).collect::<Result<_, _>>()?;
        let targets: Vec<_> =
            results.iter().map(|array| view((array, counts))).collect::<Result<_, _>>()?;
        // SAFETY: during a call nothing writes to its arguments, and each result is ours alone.
        let (inputs, mut outputs): (Vec<_>, Vec<_>) = unsafe {
            (
                sources.iter().map(|x| x.input()).collect(),
                targets.iter().map(|y| y.output()).collect(),
            )
        };
        // A compiled program cannot raise, so the draws with a bad parameter are marked.
        let (key, request) = (
            key_of(key.member(batch, number)?)?,
            Request { precision, shard, parameters: &inputs },
        );
        sampler.draw_or_mark(Executor::current()?, key, request, &mut outputs)?;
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
