//! Pathwise gradients: how a draw moves with a parameter at a fixed quantile.

mod gamma;

pub use gamma::*;
