//! Writes `.npy` files a piece at a time.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use npyz::{DType, WriteOptions, WriterBuilder};

use super::elements;
use crate::destination::Destination;
use crate::dtype::Dtype;

/// A `.npy` file being written. Dropping it unfinished leaves the path as it was.
pub struct NpyFile {
    writer: BufWriter<File>,
    dtype: Dtype,
    path: PathBuf,
    destination: Destination,
}

impl NpyFile {
    pub fn create(path: &Path, dtype: Dtype, shape: &[usize]) -> Result<Self> {
        Self::start(path, dtype, shape).with_context(|| cannot_write(path))
    }

    fn start(path: &Path, dtype: Dtype, shape: &[usize]) -> Result<Self> {
        elements(shape)?;
        let (file, destination) = Destination::open(path)?;
        let shape: Vec<_> = shape.iter().map(|&len| len as u64).collect();
        let options =
            WriteOptions::new_header_only().dtype(DType::Plain(dtype.descriptor().parse()?));
        let writer = options.shape(&shape).writer(BufWriter::with_capacity(1 << 20, file));
        Ok(Self { writer: writer.write_header_only()?, dtype, path: path.into(), destination })
    }

    /// Appends the columns' elements, row by row.
    pub fn write(&mut self, columns: &[Vec<f64>]) -> Result<()> {
        let mut rows = 0..columns[0].len();
        let written = rows.try_for_each(|row| {
            columns.iter().try_for_each(|column| self.dtype.encode(column[row], &mut self.writer))
        });
        written.with_context(|| cannot_write(&self.path))
    }

    pub fn finish(mut self) -> Result<()> {
        let done =
            self.writer.flush().and_then(|()| self.destination.finish(self.writer.get_ref()));
        done.with_context(|| cannot_write(&self.path))
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write '{}'", path.display())
}
