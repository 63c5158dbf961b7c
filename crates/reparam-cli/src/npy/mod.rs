//! `.npy` files.

mod element;
mod header;
mod read;
mod write;

pub use header::elements;
pub use read::Array;
pub use write::NpyFile;
