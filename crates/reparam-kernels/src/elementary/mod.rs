//! The elementary functions.

mod exp;
mod log;
mod pi_multiples;

pub use exp::*;
pub use log::*;
pub use pi_multiples::*;
