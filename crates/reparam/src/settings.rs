//! The CPU back end's settings, each with an example.

/// How the [`catalogue`](crate::catalogue) runs a call on the CPU.
///
/// ```
/// use reparam::{Executor, InstructionSet};
///
/// let serial = Executor::new(Executor::current()?.instruction_set(), 1)?;
/// assert_eq!(serial.threads(), 1);
/// assert!(Executor::new(InstructionSet::Scalar, 0).is_err());
///
/// // Only the crates below this one have programs to run.
/// use reparam::catalogue::{Input, Output};
/// use reparam_kernels::{exact::Square, precision::Double};
///
/// let (square, mut y) = (reparam_cpu::Program::of::<Square<Double>, 1, 1>(), [0.0]);
/// serial.run(&square, 1, &[Input::F64(&[3.0])], &mut [Output::F64(&mut y)], None);
/// assert_eq!(y, [9.0]);
/// # Ok::<(), reparam::Error>(())
/// ```
pub use reparam_cpu::Executor;

/// What `REPARAM_SIMD` chooses.
///
/// ```
/// use reparam::InstructionSet;
///
/// let slowest = InstructionSet::supported().next().unwrap();
/// assert!(slowest.is_supported() && slowest.name() == "scalar");
/// ```
pub use reparam_cpu::InstructionSet;

/// What [`Error::Setting`](crate::Error::Setting) holds.
///
/// ```
/// assert_eq!(reparam::set_num_threads(0), Err(reparam::SettingError::NoThreads));
/// ```
pub use reparam_cpu::SettingError;

/// Sets the whole process's limit on threads.
///
/// ```
/// reparam::set_num_threads(3)?;
/// assert_eq!(reparam::Executor::current()?.threads(), 3);
/// # Ok::<(), reparam::Error>(())
/// ```
pub use reparam_cpu::set_num_threads;
