//! Reads `.npy` files a piece at a time.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Result, ensure};
use reparam::catalogue::{Layout, Run};

use super::element::Element;
use super::header::{elements, header};

/// Elements this close are fetched in one read, with what lies between.
const NEAR: u64 = 512;
/// The most elements in one read.
const LONGEST_READ: u64 = 1 << 18;

/// An open file of real numbers.
pub struct Array {
    file: File,
    data_start: u64,
    pub element: Element,
    pub shape: Vec<usize>,
    /// In elements.
    pub strides: Vec<i64>,
}

impl Array {
    pub fn open(path: &Path) -> Result<Self> {
        let mut file = File::open(path)?;
        ensure!(!file.metadata()?.is_dir(), "it is a directory");
        if file.rewind().is_err() {
            // A pipe can be read only once, and in order.
            let mut copy = tempfile::tempfile()?;
            std::io::copy(&mut file, &mut copy)?;
            file = copy;
            file.rewind()?;
        }
        let len = file.metadata()?.len();
        let (header, data_start) = header(&mut file)?;
        let element = Element::of(&header.dtype())?;
        let shape: Vec<_> = header.shape().iter().map(|&len| len as usize).collect();
        let bytes = (elements(&shape)? * element.size) as u64;
        let present = len - data_start;
        ensure!(present >= bytes, "it is cut short: it has {present} of {bytes} bytes of data");
        let strides = header.strides().iter().map(|&stride| stride as i64).collect();
        Ok(Self { file, data_start, element, shape, strides })
    }

    /// Fills `values` with the elements of `layout` from position `start` on.
    pub fn read(&mut self, layout: &Layout, start: usize, values: &mut [f64]) -> Result<()> {
        let (element, mut bytes) = (self.element, Vec::new());
        if layout.step() == Some(1) {
            self.fetch(start as u64, values.len() as u64, &mut bytes)?;
            for (value, bytes) in values.iter_mut().zip(bytes.chunks_exact(element.size)) {
                *value = element.decode(bytes);
            }
            return Ok(());
        }
        // Another order, or broadcasting: visit the elements in the order of the file.
        let offsets = layout.runs(start, values.len()).flat_map(Run::offsets);
        let mut wanted: Vec<(u64, usize)> = offsets.map(|offset| offset as u64).zip(0..).collect();
        wanted.sort_unstable();
        let together = |a: &(u64, usize), b: &(u64, usize)| {
            b.0 - a.0 <= NEAR && a.0 / LONGEST_READ == b.0 / LONGEST_READ
        };
        for group in wanted.chunk_by(together) {
            let first = group[0].0;
            self.fetch(first, group[group.len() - 1].0 - first + 1, &mut bytes)?;
            for &(offset, position) in group {
                let at = (offset - first) as usize * element.size;
                values[position] = element.decode(&bytes[at..at + element.size]);
            }
        }
        Ok(())
    }

    fn fetch(&mut self, first: u64, count: u64, bytes: &mut Vec<u8>) -> std::io::Result<()> {
        bytes.resize(count as usize * self.element.size, 0);
        self.file.seek(SeekFrom::Start(self.data_start + first * self.element.size as u64))?;
        self.file.read_exact(bytes)
    }
}
