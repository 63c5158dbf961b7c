//! From the shapes of a call's arrays to its shard, and back to a bad parameter's index.

use pyo3::prelude::*;
use reparam::Error;
use reparam::catalogue::{ParameterRule, Sampler};
use reparam::random::Shard;

use crate::array::{own_index, refusal};
use crate::raise;

/// An offset; the shape that it is within, if it is not flat; and a further flat offset.
pub type Placement = (Vec<u64>, Option<Vec<u64>>, u64);

/// The elements of a call that outputs of this shape hold.
pub fn shard(
    sampler: &Sampler,
    shape: &[usize],
    (offset, within, shift): Placement,
) -> PyResult<Shard> {
    let (shape, row) = shape.split_at(shape.len().saturating_sub(sampler.draws_rows().into()));
    let shard = match (&offset[..], within) {
        (&[offset], None) => Shard::range(offset, shape.iter().product()),
        (offset, within) => Shard::block(shape, offset, &within.unwrap_or_default()),
    };
    shard.and_then(|shard| shard.shifted(shift)?.of_rows(row.iter().product())).map_err(raise)
}

/// Whether a parameter has one value for each row, and so lacks the draws' last axis.
pub fn is_per_row(sampler: &Sampler, rule: &ParameterRule) -> bool {
    rule.count && sampler.draws_rows()
}

/// Gives a bad parameter's index in its own array, not in the flattened output. `count_at`
/// gives the text of a count that was converted on its way in.
pub fn explain(
    error: Error,
    sampler: &Sampler,
    own_shape: impl Fn(usize) -> Vec<usize>,
    count_at: impl Fn(usize, &[usize]) -> Option<String>,
    shape: &[usize],
) -> PyErr {
    let Error::Parameter { name, rule, value, mut index } = error else { return raise(error) };
    let number = sampler.parameters().iter().position(|parameter| parameter.name == name);
    let own_shape = number.map(own_shape).unwrap_or_default();
    let mut shape = shape;
    if number.is_some_and(|number| is_per_row(sampler, &sampler.parameters()[number]))
        && let Some((width, rows)) = shape.split_last()
    {
        (shape, index) = (rows, index / width.max(&1));
    }
    let own_index = own_index(index, &own_shape, shape);
    let value = match number.filter(|&number| sampler.parameters()[number].count) {
        Some(number) => count_at(number, &own_index).unwrap_or_else(|| format!("{value}")),
        None => format!("{value:?}"),
    };
    refusal(name, rule, &value, &own_index)
}
