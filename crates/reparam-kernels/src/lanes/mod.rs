//! The numbers that algorithms compute with, and the operations that a back end supplies.
//!
//! Every operation is exactly specified, which is why all back ends return the same bits.

mod bits;
mod control;
mod real;

pub use bits::Bits;
pub use control::{Mask, Values, repeat, repeat_while};
pub use real::{Operand, Real};

use crate::plan::Stage;

/// Constants that lanes index at run time.
#[derive(Clone, Copy, Debug)]
pub struct Table {
    /// What generated code calls the table.
    pub name: &'static str,
    /// The entries.
    pub values: &'static [f64],
}

impl Table {
    /// Names a list of constants.
    pub const fn new(name: &'static str, values: &'static [f64]) -> Self {
        Self { name, values }
    }
}

/// The arithmetic of a back end: IEEE 754 doubles, 64-bit words and truth values, lane by lane.
///
/// Arithmetic rounds to nearest, keeps subnormals and is never contracted.
#[allow(missing_docs)]
pub trait Arithmetic: Copy {
    type Float: Copy;
    type Word: Copy;
    type Bool: Copy;

    fn splat(value: f64) -> Self::Float;
    fn add(a: Self::Float, b: Self::Float) -> Self::Float;
    fn sub(a: Self::Float, b: Self::Float) -> Self::Float;
    fn mul(a: Self::Float, b: Self::Float) -> Self::Float;
    fn div(a: Self::Float, b: Self::Float) -> Self::Float;
    /// `a b + c`, rounded once.
    fn fma(a: Self::Float, b: Self::Float, c: Self::Float) -> Self::Float;
    fn neg(a: Self::Float) -> Self::Float;
    fn abs(a: Self::Float) -> Self::Float;
    fn sqrt(a: Self::Float) -> Self::Float;
    fn floor(a: Self::Float) -> Self::Float;
    /// The nearest whole number, ties to even.
    fn round(a: Self::Float) -> Self::Float;
    /// The nearest `f32`.
    fn narrow(a: Self::Float) -> Self::Float;
    /// `if a < b { a } else { b }`, for NaN and zeros too.
    fn lesser(a: Self::Float, b: Self::Float) -> Self::Float;
    /// `if a > b { a } else { b }`, for NaN and zeros too.
    fn greater(a: Self::Float, b: Self::Float) -> Self::Float;

    fn lt(a: Self::Float, b: Self::Float) -> Self::Bool;
    fn le(a: Self::Float, b: Self::Float) -> Self::Bool;
    fn eq(a: Self::Float, b: Self::Float) -> Self::Bool;
    fn both(a: Self::Bool, b: Self::Bool) -> Self::Bool;
    fn either(a: Self::Bool, b: Self::Bool) -> Self::Bool;
    fn not(a: Self::Bool) -> Self::Bool;
    fn select(mask: Self::Bool, yes: Self::Float, no: Self::Float) -> Self::Float;

    fn to_bits(a: Self::Float) -> Self::Word;
    fn from_bits(a: Self::Word) -> Self::Float;
    fn word(value: u64) -> Self::Word;
    fn wrapping_add(a: Self::Word, b: Self::Word) -> Self::Word;
    fn wrapping_sub(a: Self::Word, b: Self::Word) -> Self::Word;
    /// The 64-bit product of the low 32 bits of each.
    fn mul_halves(a: Self::Word, b: Self::Word) -> Self::Word;
    fn and(a: Self::Word, b: Self::Word) -> Self::Word;
    fn or(a: Self::Word, b: Self::Word) -> Self::Word;
    fn xor(a: Self::Word, b: Self::Word) -> Self::Word;
    /// `count` is below 64.
    fn shl(a: Self::Word, count: u32) -> Self::Word;
    /// Shifts zeros in. `count` is below 64.
    fn shr(a: Self::Word, count: u32) -> Self::Word;
    fn top_bit(a: Self::Word) -> Self::Bool;

    /// The `K` entries from `start` on. Only the low 32 bits of `start` count, and a start too
    /// near the end or past it reads the last `K` entries.
    fn lookup<const K: usize>(table: Table, start: Self::Word) -> [Self::Float; K];
}

/// A back end: its arithmetic, and its control flow.
///
/// SIMD lanes run control flow under a mask, and a tracer emits a real `if`, `for` or `while`.
/// Algorithms use [`branch!`](crate::branch), [`repeat`] and [`repeat_while`].
pub trait Lanes: Arithmetic {
    /// A position in a table that all lanes share.
    type Coefficients: Copy;

    /// Row `index` of a table with `width` columns. `index` is a whole number, and the same in
    /// every lane: a level of [`Engine::switch`](crate::plan::Engine::switch) or the counter of
    /// [`repeat`].
    fn coefficients(table: Table, width: usize, index: Real<Self>) -> Self::Coefficients;

    /// One entry of a row.
    fn coefficient(row: Self::Coefficients, column: usize) -> Real<Self>;

    /// `yes()` where the mask is set and `no()` elsewhere. An arm that no lane takes is not run.
    fn branch<V: Values<Self>>(
        mask: Mask<Self>,
        yes: impl FnOnce() -> V,
        no: impl FnOnce() -> V,
    ) -> V;

    /// Applies `step` to the state `count` times, giving it the counter from 0.
    fn repeat<V: Values<Self>>(count: u32, state: V, step: impl Fn(Real<Self>, V) -> V) -> V;

    /// Applies `step` to each lane for as long as `go_on` holds there.
    fn repeat_while<V: Values<Self>>(
        state: V,
        go_on: impl Fn(V) -> Mask<Self>,
        step: impl Fn(V) -> V,
    ) -> V;

    /// `x` where the mask is set; elsewhere, any value that `x` has where the mask is set.
    fn confine(mask: Mask<Self>, x: Real<Self>) -> Real<Self>;

    /// Runs a stage as a subroutine, whose code all callers share.
    fn call<S: Stage<N, M>, const N: usize, const M: usize>(
        inputs: [Real<Self>; N],
    ) -> [Real<Self>; M];
}
