//! The samplers.
//!
//! A draw is computed in double precision whatever type it is returned in. Each law has a plan for
//! its draws and another for the same draws followed by their gradient in each parameter. A plan
//! expects parameters that its law's check has passed.

pub mod beta;
pub mod binomial;
pub mod cauchy;
pub mod check;
pub mod counts;
pub mod exponential;
pub mod gamma;
pub mod marsaglia_tsang;
pub mod normal;
pub mod poisson;
pub mod rows;
pub mod student;
pub mod truncnorm;
pub mod uniform;
pub mod vonmises;
pub mod ziggurat;

use crate::plan::Engine;

/// Rejection with one test, which decides every attempt.
trait SampleOnce: Engine {
    fn sample_once<const N: usize>(
        &mut self,
        parameters: [Self::Column; N],
        attempt: impl Fn(&mut Self, [Self::Column; N]) -> [Self::Column; 1],
    ) -> [Self::Column; 1] {
        self.sample(parameters, attempt, |engine, _| [engine.constant(f64::NAN)])
    }
}

impl<E: Engine> SampleOnce for E {}
