//! The elementary functions.

mod exp;
mod log;
mod pi_multiples;
mod wide_log;

pub use exp::*;
pub use log::*;
pub use pi_multiples::*;
pub use wide_log::*;
