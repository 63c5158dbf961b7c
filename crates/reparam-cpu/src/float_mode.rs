//! Keeps the caller's floating-point mode out of our results, and our flags out of the caller's.
//!
//! XLA, and libraries built with `-ffast-math`, turn on flush-to-zero. Masked lanes raise flags that
//! NumPy would turn into warnings.

/// Runs `body` rounding to nearest, with subnormals and no traps; then restores mode and flags.
#[inline]
pub fn with_standard_floats<R>(body: impl FnOnce() -> R) -> R {
    struct Restore(arch::State);

    impl Drop for Restore {
        fn drop(&mut self) {
            if arch::read() != self.0 {
                arch::write(self.0);
            }
        }
    }

    /// The compiler cannot move arithmetic across a call that it does not see into.
    #[inline(never)]
    fn apart<R>(body: impl FnOnce() -> R) -> R {
        std::hint::black_box(std::hint::black_box(body)())
    }

    let saved = Restore(arch::read());
    if arch::standard(saved.0) != saved.0 {
        arch::write(arch::standard(saved.0));
    }
    apart(body)
}

#[cfg(target_arch = "x86_64")]
mod arch {
    use std::arch::asm;

    /// MXCSR: six flags, then the mode.
    pub type State = u32;

    #[inline]
    pub fn standard(state: State) -> State {
        state & 0x3F | 0x1F80
    }

    #[inline]
    pub fn read() -> State {
        let mut state = 0;
        // SAFETY: stores four bytes to a local.
        unsafe { asm!("stmxcsr [{}]", in(reg) &mut state, options(nostack, preserves_flags)) };
        state
    }

    #[inline]
    pub fn write(state: State) {
        // SAFETY: the state is the default that Rust assumes, or the one that the caller ran in.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &state, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod arch {
    use std::arch::asm;

    /// FPCR, the mode, and FPSR, the flags.
    pub type State = (u64, u64);

    #[inline]
    pub fn standard((_, flags): State) -> State {
        (0, flags)
    }

    #[inline]
    pub fn read() -> State {
        let (mode, flags);
        // SAFETY: reads two registers that user code may read.
        unsafe {
            asm!("mrs {}, fpcr", "mrs {}, fpsr", out(reg) mode, out(reg) flags, options(nostack))
        };
        (mode, flags)
    }

    #[inline]
    pub fn write((mode, flags): State) {
        // SAFETY: the state is the default that Rust assumes, or the one that the caller ran in.
        unsafe {
            asm!("msr fpcr, {}", "msr fpsr, {}", in(reg) mode, in(reg) flags, options(nostack))
        };
    }
}

/// Elsewhere the mode is left alone.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod arch {
    pub type State = u8;

    pub fn standard(state: State) -> State {
        state
    }

    pub fn read() -> State {
        0
    }

    pub fn write(_: State) {}
}
