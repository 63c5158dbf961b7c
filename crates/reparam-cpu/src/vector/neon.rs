//! Two lanes of NEON.

use std::arch::aarch64::*;

use pulp::bytemuck::{cast, cast_slice, cast_slice_mut, pod_read_unaligned};
use reparam_kernels::lanes::{Arithmetic, Table};

use super::{Vector, methods, window};

/// Two lanes.
#[derive(Clone, Copy)]
pub struct Neon;

// SAFETY: this module's code runs only where `Neon::is_available()`; see the parent module.
const CPU: pulp::aarch64::Neon = unsafe { pulp::aarch64::Neon::new_unchecked() };

type F = float64x2_t;
type W = uint64x2_t;

impl Arithmetic for Neon {
    type Float = F;
    type Word = W;
    type Bool = W;

    methods! {
        splat(value: f64) -> F = cast([value; 2]);
        add(a: F, b: F) -> F = CPU.neon.vaddq_f64(a, b);
        sub(a: F, b: F) -> F = CPU.neon.vsubq_f64(a, b);
        mul(a: F, b: F) -> F = CPU.neon.vmulq_f64(a, b);
        div(a: F, b: F) -> F = CPU.neon.vdivq_f64(a, b);
        fma(a: F, b: F, c: F) -> F = CPU.neon.vfmaq_f64(c, a, b);
        neg(a: F) -> F = CPU.neon.vnegq_f64(a);
        abs(a: F) -> F = CPU.neon.vabsq_f64(a);
        sqrt(a: F) -> F = CPU.neon.vsqrtq_f64(a);
        floor(a: F) -> F = CPU.neon.vrndmq_f64(a);
        round(a: F) -> F = CPU.neon.vrndnq_f64(a);
        narrow(a: F) -> F = CPU.neon.vcvt_f64_f32(CPU.neon.vcvt_f32_f64(a));
        // The minimum and maximum instructions treat NaN and zeros otherwise.
        lesser(a: F, b: F) -> F = Self::select(Self::lt(a, b), a, b);
        greater(a: F, b: F) -> F = Self::select(Self::lt(b, a), a, b);
        lt(a: F, b: F) -> W = CPU.neon.vcltq_f64(a, b);
        le(a: F, b: F) -> W = CPU.neon.vcleq_f64(a, b);
        eq(a: F, b: F) -> W = CPU.neon.vceqq_f64(a, b);
        both(a: W, b: W) -> W = Self::and(a, b);
        either(a: W, b: W) -> W = Self::or(a, b);
        not(a: W) -> W = Self::xor(a, Self::word(!0));
        select(mask: W, yes: F, no: F) -> F = CPU.neon.vbslq_f64(mask, yes, no);
        to_bits(a: F) -> W = cast(a);
        from_bits(a: W) -> F = cast(a);
        word(value: u64) -> W = cast([value; 2]);
        wrapping_add(a: W, b: W) -> W = CPU.neon.vaddq_u64(a, b);
        wrapping_sub(a: W, b: W) -> W = CPU.neon.vsubq_u64(a, b);
        mul_halves(a: W, b: W) -> W =
            CPU.neon.vmull_u32(CPU.neon.vmovn_u64(a), CPU.neon.vmovn_u64(b));
        and(a: W, b: W) -> W = CPU.neon.vandq_u64(a, b);
        or(a: W, b: W) -> W = CPU.neon.vorrq_u64(a, b);
        xor(a: W, b: W) -> W = CPU.neon.veorq_u64(a, b);
        shl(a: W, count: u32) -> W = CPU.neon.vshlq_u64(a, cast([i64::from(count); 2]));
        shr(a: W, count: u32) -> W = CPU.neon.vshlq_u64(a, cast([-i64::from(count); 2]));
        top_bit(a: W) -> W = CPU.neon.vcltzq_s64(cast(a));
    }

    #[inline(always)]
    fn lookup<const K: usize>(table: Table, start: W) -> [F; K] {
        let start: [u64; 2] = cast(start);
        let (first, second) = (window::<K>(table, start[0]), window::<K>(table, start[1]));
        let mut entries = [Self::splat(0.0); K];
        for k in 0..K {
            entries[k] = cast([first[k], second[k]]);
        }
        entries
    }
}

impl Vector for Neon {
    const WIDTH: usize = 2;

    methods! {
        load(values: &[f64]) -> F = pod_read_unaligned(cast_slice(&values[..2]));
        store(vector: F, values: &mut [f64]) -> () =
            cast_slice_mut::<f64, [f64; 2]>(&mut values[..2])[0] = cast(vector);
        bitmask(mask: W) -> u32 = CPU.neon.vaddvq_u64(Self::and(mask, cast([1u64, 2]))) as u32;
        interleave(a: F, b: F) -> [F; 2] = [CPU.neon.vzip1q_f64(a, b), CPU.neon.vzip2q_f64(a, b)];
        unzip(a: W, b: W) -> [W; 2] = [
            cast(CPU.neon.vuzp1q_u32(cast(a), cast(b))),
            cast(CPU.neon.vuzp2q_u32(cast(a), cast(b))),
        ];
        zip(low: W, high: W) -> [W; 2] = [
            cast(CPU.neon.vzip1q_u32(cast(low), cast(high))),
            cast(CPU.neon.vzip2q_u32(cast(low), cast(high))),
        ];
    }

    #[inline(always)]
    fn enabled<R>(body: impl FnOnce() -> R) -> R {
        CPU.vectorize(body)
    }
}
