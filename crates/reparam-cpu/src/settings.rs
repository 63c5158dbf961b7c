//! The process-wide choice of instruction set and threads.

use std::num::NonZeroUsize;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::InstructionSet;

/// More threads than any machine has cores; a larger limit means this one.
pub(crate) const MOST_THREADS: usize = 1024;

/// A choice of instruction set or threads that cannot be met.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SettingError {
    /// `REPARAM_SIMD` names no instruction set.
    #[error("REPARAM_SIMD is {0:?}, but must be one of scalar, avx2, avx512, neon and auto")]
    UnknownInstructionSet(String),
    /// The CPU lacks the instruction set.
    #[error("this CPU lacks {0}; set REPARAM_SIMD to auto, or leave it unset")]
    UnsupportedInstructionSet(InstructionSet),
    /// `REPARAM_NUM_THREADS` is not a count.
    #[error("REPARAM_NUM_THREADS is {0:?}, but must be a whole number of at least 1")]
    BadThreadVariable(String),
    /// No threads were allowed.
    #[error("the number of threads must be at least 1")]
    NoThreads,
}

/// 0 until [`set_num_threads`] is called.
static CHOSEN_THREADS: AtomicUsize = AtomicUsize::new(0);

/// Limits the threads that later calls use, in place of `REPARAM_NUM_THREADS`.
pub fn set_num_threads(threads: usize) -> Result<(), SettingError> {
    if threads == 0 {
        return Err(SettingError::NoThreads);
    }
    CHOSEN_THREADS.store(threads, Ordering::Relaxed);
    Ok(())
}

/// The instruction set and threads in force. The environment is read once.
#[inline]
pub(crate) fn current() -> Result<(InstructionSet, usize), SettingError> {
    static ENVIRONMENT: OnceLock<Result<(InstructionSet, usize), SettingError>> = OnceLock::new();
    let read = || {
        Ok((instruction_set(variable("REPARAM_SIMD"))?, threads(variable("REPARAM_NUM_THREADS"))?))
    };
    let &(set, threads) = ENVIRONMENT.get_or_init(read).as_ref().map_err(Clone::clone)?;
    Ok((
        set,
        NonZeroUsize::new(CHOSEN_THREADS.load(Ordering::Relaxed)).map_or(threads, usize::from),
    ))
}

/// An empty variable counts as unset.
fn variable(name: &str) -> Option<String> {
    let value = std::env::var_os(name)?.to_string_lossy().trim().to_owned();
    (!value.is_empty()).then_some(value)
}

fn instruction_set(name: Option<String>) -> Result<InstructionSet, SettingError> {
    let Some(name) = name.filter(|name| !name.eq_ignore_ascii_case("auto")) else {
        return Ok(InstructionSet::supported().last().unwrap_or(InstructionSet::Scalar));
    };
    let named = InstructionSet::ALL.into_iter().find(|set| set.name().eq_ignore_ascii_case(&name));
    named.ok_or(SettingError::UnknownInstructionSet(name))
}

fn threads(count: Option<String>) -> Result<usize, SettingError> {
    match count {
        None => Ok(std::thread::available_parallelism().map_or(1, usize::from)),
        Some(count) => match count.parse::<NonZeroUsize>() {
            Ok(threads) => Ok(threads.get()),
            Err(_) => Err(SettingError::BadThreadVariable(count)),
        },
    }
}
