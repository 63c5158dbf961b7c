//! The samplers.
//!
//! A draw is computed in double precision whatever type it is returned in. Each law has a plan for
//! its draws and another for the same draws followed by their gradient in each parameter. A plan
//! expects parameters that its law's check has passed.

pub mod check;
pub mod gamma;
pub mod marsaglia_tsang;
pub mod normal;
pub mod uniform;
pub mod ziggurat;
