//! One lane, with ordinary control flow.

use reparam_kernels::lanes::{Arithmetic, Lanes, Mask, Real, Table, Values};
use reparam_kernels::plan::Stage;

use super::{Subroutine, Vector, methods, window};

/// One lane. With `FMA`, its code is compiled for an x86 CPU that has the fused instruction;
/// without, `mul_add` there is a library call with the same result.
#[derive(Clone, Copy)]
pub struct Scalar<const FMA: bool>;

/// Whether `Scalar<true>` may run. It is false where the baseline has the instruction already.
#[inline]
pub fn has_optional_fma() -> bool {
    #[cfg(target_arch = "x86_64")]
    return pulp::x86::V3::is_available();
    #[cfg(not(target_arch = "x86_64"))]
    false
}

impl<const FMA: bool> Arithmetic for Scalar<FMA> {
    type Float = f64;
    type Word = u64;
    type Bool = bool;

    methods! {
        splat(value: f64) -> f64 = value;
        add(a: f64, b: f64) -> f64 = a + b;
        sub(a: f64, b: f64) -> f64 = a - b;
        mul(a: f64, b: f64) -> f64 = a * b;
        div(a: f64, b: f64) -> f64 = a / b;
        fma(a: f64, b: f64, c: f64) -> f64 = a.mul_add(b, c);
        neg(a: f64) -> f64 = -a;
        abs(a: f64) -> f64 = a.abs();
        sqrt(a: f64) -> f64 = a.sqrt();
        floor(a: f64) -> f64 = a.floor();
        round(a: f64) -> f64 = a.round_ties_even();
        narrow(a: f64) -> f64 = f64::from(a as f32);
        lesser(a: f64, b: f64) -> f64 = if a < b { a } else { b };
        greater(a: f64, b: f64) -> f64 = if a > b { a } else { b };
        lt(a: f64, b: f64) -> bool = a < b;
        le(a: f64, b: f64) -> bool = a <= b;
        eq(a: f64, b: f64) -> bool = a == b;
        both(a: bool, b: bool) -> bool = a & b;
        either(a: bool, b: bool) -> bool = a | b;
        not(a: bool) -> bool = !a;
        select(mask: bool, yes: f64, no: f64) -> f64 = if mask { yes } else { no };
        to_bits(a: f64) -> u64 = a.to_bits();
        from_bits(a: u64) -> f64 = f64::from_bits(a);
        word(value: u64) -> u64 = value;
        wrapping_add(a: u64, b: u64) -> u64 = a.wrapping_add(b);
        wrapping_sub(a: u64, b: u64) -> u64 = a.wrapping_sub(b);
        mul_halves(a: u64, b: u64) -> u64 = u64::from(a as u32) * u64::from(b as u32);
        and(a: u64, b: u64) -> u64 = a & b;
        or(a: u64, b: u64) -> u64 = a | b;
        xor(a: u64, b: u64) -> u64 = a ^ b;
        shl(a: u64, count: u32) -> u64 = a << count;
        shr(a: u64, count: u32) -> u64 = a >> count;
        top_bit(a: u64) -> bool = (a as i64) < 0;
    }

    #[inline(always)]
    fn lookup<const K: usize>(table: Table, start: u64) -> [f64; K] {
        let mut entries = [0.0; K];
        entries.copy_from_slice(window::<K>(table, start));
        entries
    }
}

impl<const FMA: bool> Vector for Scalar<FMA> {
    const WIDTH: usize = 1;

    methods! {
        load(values: &[f64]) -> f64 = values[0];
        store(vector: f64, values: &mut [f64]) -> () = values[0] = vector;
        bitmask(mask: bool) -> u32 = mask.into();
        interleave(a: f64, b: f64) -> [f64; 2] = [a, b];
        unzip(a: u64, b: u64) -> [u64; 2] = [a & 0xFFFF_FFFF | b << 32, a >> 32 | b & !0xFFFF_FFFF];
        zip(low: u64, high: u64) -> [u64; 2] = Self::unzip(low, high);
    }

    #[inline(always)]
    fn enabled<R>(body: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if FMA {
            return super::Avx2::enabled(body);
        }
        body()
    }
}

impl<const FMA: bool> Lanes for Scalar<FMA> {
    type Coefficients = &'static [f64];

    #[inline(always)]
    fn coefficients(table: Table, width: usize, index: Real<Self>) -> Self::Coefficients {
        let start = (index.0 as u32 as usize * width).min(table.values.len() - width);
        &table.values[start..start + width]
    }

    #[inline(always)]
    fn coefficient(row: Self::Coefficients, column: usize) -> Real<Self> {
        Real(row[column])
    }

    #[inline(always)]
    fn branch<V: Values<Self>>(
        mask: Mask<Self>,
        yes: impl FnOnce() -> V,
        no: impl FnOnce() -> V,
    ) -> V {
        if mask.0 { yes() } else { no() }
    }

    #[inline(always)]
    fn repeat<V: Values<Self>>(count: u32, mut state: V, step: impl Fn(Real<Self>, V) -> V) -> V {
        for counter in 0..count {
            state = step(Real(counter.into()), state);
        }
        state
    }

    #[inline(always)]
    fn repeat_while<V: Values<Self>>(
        mut state: V,
        go_on: impl Fn(V) -> Mask<Self>,
        step: impl Fn(V) -> V,
    ) -> V {
        while go_on(state).0 {
            state = step(state);
        }
        state
    }

    #[inline(always)]
    fn confine(_: Mask<Self>, x: Real<Self>) -> Real<Self> {
        x
    }

    #[inline(always)]
    fn call<S: Stage<N, M>, const N: usize, const M: usize>(
        inputs: [Real<Self>; N],
    ) -> [Real<Self>; M] {
        S::out_of_line(inputs)
    }
}
