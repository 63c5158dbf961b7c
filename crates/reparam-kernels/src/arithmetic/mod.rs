//! Building blocks that are no function in their own right.

mod piecewise;
mod polynomial;
mod scaling;

pub use piecewise::{Pieces, piecewise};
pub use polynomial::{patch, polynomial};
pub use scaling::{ROUNDER, next_down, next_up, pow2, power_of_two};
