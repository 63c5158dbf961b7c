//! Which vector instructions this CPU has.

use std::fmt;

/// A kind of lanes. All give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InstructionSet {
    /// One element at a time.
    Scalar,
    /// x86-64 with AVX2 and FMA.
    Avx2,
    /// x86-64 with AVX-512 F, BW, CD, DQ and VL.
    Avx512,
    /// 64-bit Arm.
    Neon,
}

impl InstructionSet {
    /// Slowest first.
    pub(crate) const ALL: [Self; 4] = [Self::Scalar, Self::Avx2, Self::Avx512, Self::Neon];

    /// Whether this CPU can run it.
    pub fn is_supported(self) -> bool {
        match self {
            Self::Scalar => true,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => pulp::x86::V3::is_available(),
            #[cfg(all(target_arch = "x86_64", not(reparam_no_avx512)))]
            Self::Avx512 => pulp::x86::V4::is_available(),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => pulp::aarch64::Neon::is_available(),
            _ => false,
        }
    }

    /// Those that this CPU can run, slowest first.
    pub fn supported() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|set| set.is_supported())
    }

    /// The name that `REPARAM_SIMD` knows it by.
    pub fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
        }
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// Evaluates `$vector` with `$lanes` naming the lanes of `$set`, which must be supported; or
/// `$scalar`, if it has none but the scalar one.
macro_rules! dispatch {
    ($set:expr, $lanes:ident => $vector:expr, $scalar:expr) => {
        match $set {
            #[cfg(target_arch = "x86_64")]
            $crate::InstructionSet::Avx2 => {
                type $lanes = $crate::vector::Pair<$crate::vector::Avx2>;
                $vector
            }
            #[cfg(all(target_arch = "x86_64", not(reparam_no_avx512)))]
            $crate::InstructionSet::Avx512 => {
                type $lanes = $crate::vector::Pair<$crate::vector::Avx512>;
                $vector
            }
            #[cfg(target_arch = "aarch64")]
            $crate::InstructionSet::Neon => {
                type $lanes = $crate::vector::Pair<$crate::vector::Neon>;
                $vector
            }
            _ => $scalar,
        }
    };
    ($set:expr, $lanes:ident => $body:expr) => {
        $crate::instruction_set::dispatch!($set, $lanes => $body, {
            type $lanes = $crate::vector::Scalar<false>;
            $body
        })
    };
}
pub(crate) use dispatch;
