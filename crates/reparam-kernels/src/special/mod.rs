//! The special functions.

mod digamma;
mod gammaln;

pub use digamma::*;
pub use gammaln::*;
