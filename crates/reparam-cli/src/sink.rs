//! Where results go: a `.npy` file that appears whole or not at all, or lines of text.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use half::f16;
use npyz::{DType, WriteOptions, WriterBuilder};
use reparam::catalogue::Precision;
use tempfile::TempPath;

/// The type of a result.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Dtype {
    #[value(alias = "f64")]
    Float64,
    #[value(alias = "f32")]
    Float32,
    #[value(alias = "f16")]
    Float16,
    /// Counts, which travel as bit patterns.
    #[value(skip)]
    Int64,
    #[value(skip)]
    Bool,
}

impl Dtype {
    pub fn precision(self) -> Precision {
        match self {
            Self::Float32 => Precision::Single,
            Self::Float16 => Precision::Half,
            _ => Precision::Double,
        }
    }

    /// The number that a result of this type stands for.
    pub fn round(self, value: f64) -> f64 {
        match self {
            Self::Float64 | Self::Bool => value,
            Self::Int64 => value.to_bits() as i64 as f64,
            Self::Float32 => f64::from(value as f32),
            Self::Float16 => f16::from_f32(value as f32).to_f64(),
        }
    }

    fn descriptor(self) -> &'static str {
        match self {
            Self::Float64 => "<f8",
            Self::Float32 => "<f4",
            Self::Float16 => "<f2",
            Self::Int64 => "<i8",
            Self::Bool => "|b1",
        }
    }

    fn encode(self, value: f64, to: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Float64 | Self::Int64 => to.write_all(&value.to_le_bytes()),
            Self::Bool => to.write_all(&[value as u8]),
            Self::Float32 => to.write_all(&(value as f32).to_le_bytes()),
            Self::Float16 => to.write_all(&f16::from_f32(value as f32).to_le_bytes()),
        }
    }

    /// The shortest text that reads back as the rounded value.
    pub fn print(self, value: f64, to: &mut impl Write) -> io::Result<()> {
        match self {
            _ if value.is_nan() => writeln!(to, "nan"),
            Self::Bool => writeln!(to, "{}", value != 0.0),
            Self::Float64 => writeln!(to, "{value:?}"),
            _ => writeln!(to, "{:?}", self.round(value) as f32),
        }
    }
}

/// A `.npy` file being written. Dropping it unfinished leaves the path as it was.
pub struct NpyFile {
    writer: BufWriter<File>,
    dtype: Dtype,
    path: PathBuf,
    /// Absent for a pipe or a device, which is written directly.
    temporary: Option<TempPath>,
}

impl NpyFile {
    pub fn create(path: &Path, dtype: Dtype, shape: &[usize]) -> Result<Self> {
        Self::start(path, dtype, shape)
            .with_context(|| format!("cannot write '{}'", path.display()))
    }

    fn start(path: &Path, dtype: Dtype, shape: &[usize]) -> Result<Self> {
        ensure!(!path.is_dir(), "it is a directory");
        let existing = fs::metadata(path).ok();
        let (path, file, temporary) = if existing.as_ref().is_some_and(|found| !found.is_file()) {
            (path.to_owned(), File::create(path)?, None)
        } else {
            // Through a link, it is the target that is replaced.
            let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
            let folder = path.parent().unwrap_or(Path::new("."));
            fs::metadata(folder)?;
            let created = tempfile::Builder::new()
                .prefix(".reparam")
                .make_in(folder, |at| File::create_new(at));
            let (file, temporary) = created?.into_parts();
            if let Some(found) = existing {
                file.set_permissions(found.permissions())?;
            }
            (path, file, Some(temporary))
        };
        let shape: Vec<_> = shape.iter().map(|&len| len as u64).collect();
        let options =
            WriteOptions::new_header_only().dtype(DType::Plain(dtype.descriptor().parse()?));
        let writer = options.shape(&shape).writer(BufWriter::with_capacity(1 << 20, file));
        Ok(Self { writer: writer.write_header_only()?, dtype, path, temporary })
    }

    /// Appends the columns' elements, row by row.
    pub fn write(&mut self, columns: &[Vec<f64>]) -> Result<()> {
        let mut rows = 0..columns[0].len();
        let written = rows.try_for_each(|row| {
            columns.iter().try_for_each(|column| self.dtype.encode(column[row], &mut self.writer))
        });
        written.with_context(|| format!("cannot write '{}'", self.path.display()))
    }

    pub fn finish(mut self) -> Result<()> {
        let rename =
            |temporary: TempPath| temporary.persist(&self.path).map_err(|failure| failure.error);
        let done = self.writer.flush().and_then(|()| self.temporary.map_or(Ok(()), rename));
        done.with_context(|| format!("cannot write '{}'", self.path.display()))
    }
}
