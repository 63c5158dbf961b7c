//! Each thread's working memory: a stack of block-sized buffers.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};

use super::BLOCK;
use super::positions::Positions;

/// Room for one column, aligned so that no vector straddles two cache lines.
#[repr(align(64))]
pub struct Buffer([f64; BLOCK]);

impl Deref for Buffer {
    type Target = [f64; BLOCK];
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

#[derive(Default)]
pub struct Scratch {
    /// A slot is empty while its buffer is being written.
    buffers: Vec<Option<Box<Buffer>>>,
    used: usize,
    /// Lists that are not lent.
    lists: Vec<Vec<Positions>>,
}

/// Lends this thread's scratch space.
pub fn with(body: impl FnOnce(&mut Scratch)) {
    thread_local!(static SCRATCH: Cell<Scratch> = Cell::default());
    // While a thread exits its scratch space may be gone, and a new one serves.
    let mut scratch = SCRATCH.try_with(Cell::take).unwrap_or_default();
    body(&mut scratch);
    let _ = SCRATCH.try_with(|slot| slot.set(scratch));
}

impl Scratch {
    /// Pushes a buffer, and takes it out to be written.
    pub fn take(&mut self) -> (usize, Box<Buffer>) {
        if self.used == self.buffers.len() {
            self.buffers.push(None);
        }
        self.used += 1;
        (self.used - 1, self.reopen(self.used - 1))
    }

    /// Takes a buffer out again.
    pub fn reopen(&mut self, index: usize) -> Box<Buffer> {
        self.buffers[index].take().unwrap_or_else(|| Box::new(Buffer([0.0; BLOCK])))
    }

    /// Puts back a buffer that was taken out.
    pub fn put(&mut self, index: usize, buffer: Box<Buffer>) {
        self.buffers[index] = Some(buffer);
    }

    pub fn get(&self, index: usize) -> &Buffer {
        self.buffers[index].as_ref().expect("a column is not read while it is written")
    }

    /// Lends at least so many lists of positions, with anything in them.
    pub fn take_lists(&mut self, count: usize) -> Vec<Positions> {
        let mut lists = self.lists.pop().unwrap_or_default();
        lists.resize_with(count.max(lists.len()), || [0; _]);
        lists
    }

    /// Takes lists back.
    pub fn put_lists(&mut self, lists: Vec<Positions>) {
        self.lists.push(lists);
    }

    /// The height of the stack.
    pub fn used(&self) -> usize {
        self.used
    }

    /// Pops buffers down to an earlier height.
    pub fn release_to(&mut self, used: usize) {
        self.used = used;
    }
}
