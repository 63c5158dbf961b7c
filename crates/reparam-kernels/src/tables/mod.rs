//! Coefficients, generated in arbitrary precision by `python -m tools.coefficients`.
//!
//! A polynomial lists its constant term first.

#![allow(clippy::approx_constant, clippy::excessive_precision)]
#![cfg_attr(any(), rustfmt::skip)]

pub mod exp;
pub mod gamma;
pub mod gamma_grad;
pub mod log;
pub mod trig;
pub mod ziggurat;
