//! The special functions.

mod bessel;
mod betaln;
mod digamma;
mod erf;
mod erfcx;
mod erfinv;
mod gamma;
mod gammaln;
mod polygamma;
mod trigamma;
mod zeta;

pub use bessel::*;
pub use betaln::*;
pub use digamma::*;
pub use erf::*;
pub use erfcx::*;
pub use erfinv::*;
pub use gamma::*;
pub use gammaln::*;
pub use polygamma::*;
pub use trigamma::*;
pub use zeta::*;
