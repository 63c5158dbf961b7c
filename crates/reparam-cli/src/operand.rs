//! The numbers and files that a command computes with.

use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use reparam::catalogue::{Input, Layout};

use crate::npy::Array;
use crate::sink::Dtype;

/// One argument, and its values for the current chunk.
pub struct Operand {
    name: &'static str,
    file: Option<(Array, Layout)>,
    values: Vec<f64>,
}

impl Operand {
    pub fn number(name: &'static str, value: f64) -> Self {
        Self { name, file: None, values: vec![value] }
    }

    /// A number, or else a file.
    pub fn parse(name: &'static str, text: &OsStr) -> Result<Self> {
        if let Some(value) = text.to_str().and_then(|text| text.trim().parse().ok()) {
            return Ok(Self::number(name, value));
        }
        let path = Path::new(text);
        if !path.exists() && path.extension().is_none_or(|extension| extension != "npy") {
            bail!("{name}: '{}' is neither a number nor a file", path.display());
        }
        let array = Array::open(path)
            .with_context(|| format!("{name}: cannot read '{}'", path.display()))?;
        Ok(Self { name, file: Some((array, Layout::default())), values: Vec::new() })
    }

    fn shape(&self) -> &[usize] {
        self.file.as_ref().map_or(&[], |(array, _)| &array.shape)
    }

    pub fn is_file(&self) -> bool {
        self.file.is_some()
    }

    /// Rounds a number to the type of the result, as NumPy does with a Python float.
    pub fn round_number(&mut self, dtype: Dtype) {
        if !self.is_file() {
            self.values[0] = dtype.round(self.values[0]);
        }
    }
}

/// Operands that broadcast to one shape.
pub struct Operands {
    pub each: Vec<Operand>,
    pub shape: Vec<usize>,
    pub len: usize,
}

impl Operands {
    /// Broadcasts them to `size`, or by default to their common shape.
    pub fn new(mut each: Vec<Operand>, size: Option<Vec<usize>>) -> Result<Self> {
        let shape = size.unwrap_or_else(|| common_shape(&each));
        let len = shape.iter().try_fold(1usize, |all, &len| all.checked_mul(len));
        let len = len.ok_or_else(|| anyhow!("the size {shape:?} is impossibly large"))?;
        for Operand { name, file, .. } in &mut each {
            if let Some((array, layout)) = file {
                *layout =
                    Layout::broadcast(&array.shape, &array.strides, &shape).ok_or_else(|| {
                        anyhow!(
                            "{name} has shape {:?}, which does not broadcast to {shape:?}",
                            array.shape
                        )
                    })?;
            }
        }
        Ok(Self { each, shape, len })
    }

    /// The widest type among the files.
    pub fn dtype(&self) -> Dtype {
        let sizes = self
            .each
            .iter()
            .filter_map(|operand| Some(operand.file.as_ref()?.0.element.float_size()));
        match sizes.max() {
            Some(2) => Dtype::Float16,
            Some(4) => Dtype::Float32,
            _ => Dtype::Float64,
        }
    }

    /// The inputs of `len` elements from `start` on.
    pub fn load(&mut self, start: usize, len: usize) -> Result<Vec<Input<'_>>> {
        for Operand { name, file, values } in &mut self.each {
            if let Some((array, layout)) = file {
                values.resize(len, 0.0);
                array
                    .read(layout, start, values)
                    .with_context(|| format!("{name}: cannot read its file"))?;
            }
        }
        Ok(self.each.iter().map(|operand| Input::F64(&operand.values)).collect())
    }
}

/// For each axis, the first length that is not 1.
fn common_shape(operands: &[Operand]) -> Vec<usize> {
    let mut shape =
        vec![1; operands.iter().map(|operand| operand.shape().len()).max().unwrap_or(0)];
    for operand in operands.iter().rev() {
        for (common, &len) in shape.iter_mut().rev().zip(operand.shape().iter().rev()) {
            if len != 1 {
                *common = len;
            }
        }
    }
    shape
}
