//! The CPU back end of reparam: SIMD lanes chosen at run time, cache-sized blocks, and threads.
//!
//! A [`Program`] is a plan compiled for every instruction set. An [`Executor`] runs it over
//! [`Input`]s and [`Output`]s.
//!
//! This crate is a part of `reparam`, whose API is the stable one.

mod block;
mod element;
mod executor;
mod float_mode;
mod instruction_set;
mod layout;
mod operand;
mod program;
mod settings;
mod shortcut;
mod threads;
mod vector;

pub use element::evaluate;
pub use executor::{Draws, Executor};
pub use float_mode::with_standard_floats;
pub use instruction_set::InstructionSet;
pub use layout::{Layout, Run};
pub use operand::{Input, Output, Reader, Writer};
pub use program::Program;
pub use settings::{SettingError, set_num_threads};
