//! Four lanes of AVX2 with FMA.

use std::arch::x86_64::*;

use pulp::bytemuck::{cast, cast_slice, cast_slice_mut, pod_read_unaligned};
use pulp::x86::V3;
use reparam_kernels::lanes::{Arithmetic, Table};

use super::{Vector, methods, window};

/// Four lanes. Only the sign bit of a mask's lane counts.
#[derive(Clone, Copy)]
pub struct Avx2;

// SAFETY: this module's code runs only where `V3::is_available()`; see the parent module.
const CPU: V3 = unsafe { V3::new_unchecked() };
const NEAREST: i32 = _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC;
pub(super) const LOW_HALVES: i32 = 0b10_00_10_00;
pub(super) const HIGH_HALVES: i32 = 0b11_01_11_01;

type F = __m256d;
type W = __m256i;

/// Entries `k` and `k + 1` of two rows.
#[inline(always)]
pub(super) fn two_by_two(first: &[f64], second: &[f64], k: usize) -> F {
    let low: __m128d = pod_read_unaligned(cast_slice(&first[k..k + 2]));
    let high: __m128d = pod_read_unaligned(cast_slice(&second[k..k + 2]));
    CPU.avx._mm256_set_m128d(high, low)
}

impl Arithmetic for Avx2 {
    type Float = F;
    type Word = W;
    type Bool = F;

    methods! {
        splat(value: f64) -> F = CPU.avx._mm256_set1_pd(value);
        add(a: F, b: F) -> F = CPU.avx._mm256_add_pd(a, b);
        sub(a: F, b: F) -> F = CPU.avx._mm256_sub_pd(a, b);
        mul(a: F, b: F) -> F = CPU.avx._mm256_mul_pd(a, b);
        div(a: F, b: F) -> F = CPU.avx._mm256_div_pd(a, b);
        fma(a: F, b: F, c: F) -> F = CPU.fma._mm256_fmadd_pd(a, b, c);
        neg(a: F) -> F = CPU.avx._mm256_xor_pd(a, Self::splat(-0.0));
        abs(a: F) -> F = CPU.avx._mm256_andnot_pd(Self::splat(-0.0), a);
        sqrt(a: F) -> F = CPU.avx._mm256_sqrt_pd(a);
        floor(a: F) -> F = CPU.avx._mm256_floor_pd(a);
        round(a: F) -> F = CPU.avx._mm256_round_pd::<NEAREST>(a);
        narrow(a: F) -> F = CPU.avx._mm256_cvtps_pd(CPU.avx._mm256_cvtpd_ps(a));
        lesser(a: F, b: F) -> F = CPU.avx._mm256_min_pd(a, b);
        greater(a: F, b: F) -> F = CPU.avx._mm256_max_pd(a, b);
        lt(a: F, b: F) -> F = CPU.avx._mm256_cmp_pd::<_CMP_LT_OQ>(a, b);
        le(a: F, b: F) -> F = CPU.avx._mm256_cmp_pd::<_CMP_LE_OQ>(a, b);
        eq(a: F, b: F) -> F = CPU.avx._mm256_cmp_pd::<_CMP_EQ_OQ>(a, b);
        both(a: F, b: F) -> F = CPU.avx._mm256_and_pd(a, b);
        either(a: F, b: F) -> F = CPU.avx._mm256_or_pd(a, b);
        not(a: F) -> F = CPU.avx._mm256_xor_pd(a, Self::from_bits(Self::word(!0)));
        select(mask: F, yes: F, no: F) -> F = CPU.avx._mm256_blendv_pd(no, yes, mask);
        to_bits(a: F) -> W = CPU.avx._mm256_castpd_si256(a);
        from_bits(a: W) -> F = CPU.avx._mm256_castsi256_pd(a);
        word(value: u64) -> W = CPU.avx._mm256_set1_epi64x(value as i64);
        wrapping_add(a: W, b: W) -> W = CPU.avx2._mm256_add_epi64(a, b);
        wrapping_sub(a: W, b: W) -> W = CPU.avx2._mm256_sub_epi64(a, b);
        mul_halves(a: W, b: W) -> W = CPU.avx2._mm256_mul_epu32(a, b);
        and(a: W, b: W) -> W = CPU.avx2._mm256_and_si256(a, b);
        or(a: W, b: W) -> W = CPU.avx2._mm256_or_si256(a, b);
        xor(a: W, b: W) -> W = CPU.avx2._mm256_xor_si256(a, b);
        shl(a: W, count: u32) -> W = CPU.avx2._mm256_sllv_epi64(a, Self::word(count.into()));
        shr(a: W, count: u32) -> W = CPU.avx2._mm256_srlv_epi64(a, Self::word(count.into()));
        top_bit(a: W) -> F = Self::from_bits(a);
    }

    /// Loads two entries of each row at a time and transposes them, which beats a gather.
    #[inline(always)]
    fn lookup<const K: usize>(table: Table, start: W) -> [F; K] {
        let start: [u64; 4] = cast(start);
        let (a, b) = (window::<K>(table, start[0]), window::<K>(table, start[1]));
        let (c, d) = (window::<K>(table, start[2]), window::<K>(table, start[3]));
        let mut entries = [Self::load(&[a[K - 1], b[K - 1], c[K - 1], d[K - 1]]); K];
        for pair in 0..K / 2 {
            let (even, odd) = (two_by_two(a, c, 2 * pair), two_by_two(b, d, 2 * pair));
            entries[2 * pair] = CPU.avx._mm256_unpacklo_pd(even, odd);
            entries[2 * pair + 1] = CPU.avx._mm256_unpackhi_pd(even, odd);
        }
        entries
    }
}

impl Vector for Avx2 {
    const WIDTH: usize = 4;

    methods! {
        load(values: &[f64]) -> F = pod_read_unaligned(cast_slice(&values[..4]));
        store(vector: F, values: &mut [f64]) -> () =
            cast_slice_mut::<f64, [f64; 4]>(&mut values[..4])[0] = cast(vector);
        bitmask(mask: F) -> u32 = CPU.avx._mm256_movemask_pd(mask) as u32;
        interleave(a: F, b: F) -> [F; 2] = {
            let (even, odd) = (CPU.avx._mm256_unpacklo_pd(a, b), CPU.avx._mm256_unpackhi_pd(a, b));
            [
                CPU.avx._mm256_permute2f128_pd::<0x20>(even, odd),
                CPU.avx._mm256_permute2f128_pd::<0x31>(even, odd),
            ]
        };
        unzip(a: W, b: W) -> [W; 2] = [
            cast(CPU.avx._mm256_shuffle_ps::<LOW_HALVES>(cast(a), cast(b))),
            cast(CPU.avx._mm256_shuffle_ps::<HIGH_HALVES>(cast(a), cast(b))),
        ];
        zip(low: W, high: W) -> [W; 2] =
            [CPU.avx2._mm256_unpacklo_epi32(low, high), CPU.avx2._mm256_unpackhi_epi32(low, high)];
        prefetch(address: *const u8) -> () = CPU.sse._mm_prefetch::<_MM_HINT_T1>(address.cast());
    }

    #[inline(always)]
    fn enabled<R>(body: impl FnOnce() -> R) -> R {
        CPU.vectorize(body)
    }
}
