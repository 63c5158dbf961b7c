//! Masks, branches and loops.

use core::ops::{BitAnd, BitOr, Not};

use super::{Lanes, Operand, Real};

/// A truth value in each lane.
#[derive(Clone, Copy)]
pub struct Mask<L: Lanes>(pub L::Bool);

impl<L: Lanes> Mask<L> {
    /// `yes` where the mask is set and `no` elsewhere. Both are already computed.
    #[inline(always)]
    pub fn select(self, yes: impl Operand<L>, no: impl Operand<L>) -> Real<L> {
        Real(L::select(self.0, yes.real().0, no.real().0))
    }

    /// [`select`](Self::select) for several values at once.
    #[inline(always)]
    pub fn choose<V: Values<L>>(self, yes: V, no: V) -> V {
        yes.zip(
            no,
            &mut inline(
                #[inline(always)]
                |yes, no| self.select(yes, no),
            ),
        )
    }
}

/// Lets a closure carry an attribute, which only an argument may.
#[inline(always)]
fn inline<L: Lanes, F: FnMut(Real<L>, Real<L>) -> Real<L>>(closure: F) -> F {
    closure
}

impl<L: Lanes> BitAnd for Mask<L> {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(L::both(self.0, other.0))
    }
}

impl<L: Lanes> BitOr for Mask<L> {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(L::either(self.0, other.0))
    }
}

impl<L: Lanes> Not for Mask<L> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(L::not(self.0))
    }
}

/// What a branch returns and a loop carries: a [`Real`], or arrays and pairs of such.
pub trait Values<L: Lanes>: Copy {
    /// Combines each real with its counterpart in `other`, in a fixed order.
    fn zip(self, other: Self, f: &mut impl FnMut(Real<L>, Real<L>) -> Real<L>) -> Self;
}

impl<L: Lanes> Values<L> for Real<L> {
    #[inline(always)]
    fn zip(self, other: Self, f: &mut impl FnMut(Self, Self) -> Self) -> Self {
        f(self, other)
    }
}

impl<L: Lanes, V: Values<L>, const N: usize> Values<L> for [V; N] {
    #[inline(always)]
    fn zip(mut self, other: Self, f: &mut impl FnMut(Real<L>, Real<L>) -> Real<L>) -> Self {
        for k in 0..N {
            self[k] = self[k].zip(other[k], f);
        }
        self
    }
}

impl<L: Lanes, A: Values<L>, B: Values<L>> Values<L> for (A, B) {
    #[inline(always)]
    fn zip(self, other: Self, f: &mut impl FnMut(Real<L>, Real<L>) -> Real<L>) -> Self {
        (self.0.zip(other.0, f), self.1.zip(other.1, f))
    }
}

impl<L: Lanes> Mask<L> {
    /// See [`branch!`](crate::branch).
    #[inline(always)]
    pub fn branch<V: Values<L>>(self, yes: impl FnOnce() -> V, no: impl FnOnce() -> V) -> V {
        L::branch(self, yes, no)
    }

    /// See [`Lanes::confine`].
    #[inline(always)]
    pub fn confine(self, x: Real<L>) -> Real<L> {
        L::confine(self, x)
    }
}

/// `branch!(mask, yes, no)` is `if mask { yes } else { no }`, lane by lane.
///
/// In a vector, an arm also computes on the lanes of the other arm, and that result is dropped.
/// An arm with a conditional loop must not wait for those lanes, so name its inputs:
/// in `branch!(mask, [a, x], yes, no)` each arm sees only its own values of `a` and `x`.
///
/// The macros here mark their closures `#[inline(always)]`. A closure left out of line loses the
/// CPU's features and runs many times slower.
#[macro_export]
macro_rules! branch {
    ($mask:expr, [$($input:ident),+], $yes:expr, $no:expr $(,)?) => {{
        let mask = $mask;
        $crate::branch!(
            mask,
            {
                $(#[allow(unused_variables)] let $input = mask.confine($input);)+
                $yes
            },
            {
                $(#[allow(unused_variables)] let $input = (!mask).confine($input);)+
                $no
            }
        )
    }};
    ($mask:expr, $yes:expr, $no:expr $(,)?) => {
        $mask.branch(#[inline(always)] || $yes, #[inline(always)] || $no)
    };
}

/// See [`repeat!`](crate::repeat).
#[inline(always)]
pub fn repeat<L: Lanes, V: Values<L>>(count: u32, state: V, step: impl Fn(Real<L>, V) -> V) -> V {
    L::repeat(count, state, step)
}

/// `repeat!(count, state, |counter, state| next)` is a counted loop that stays rolled.
#[macro_export]
macro_rules! repeat {
    ($count:expr, $state:expr, |$counter:pat_param, $carried:pat_param| $next:expr $(,)?) => {
        $crate::lanes::repeat::<L, _>(
            $count,
            $state,
            #[inline(always)]
            |$counter, $carried| $next,
        )
    };
}

/// See [`repeat_while!`](crate::repeat_while).
#[inline(always)]
pub fn repeat_while<L: Lanes, V: Values<L>>(
    state: V,
    go_on: impl Fn(V) -> Mask<L>,
    step: impl Fn(V) -> V,
) -> V {
    L::repeat_while(state, go_on, step)
}

/// `repeat_while!(state, |state| go_on, |state| next)` is a conditional loop.
///
/// A lane that has finished stops changing. Write `go_on` so that NaN makes it false.
#[macro_export]
macro_rules! repeat_while {
    ($state:expr, |$tested:pat_param| $go_on:expr, |$carried:pat_param| $next:expr $(,)?) => {
        $crate::lanes::repeat_while(
            $state,
            #[inline(always)]
            |$tested| $go_on,
            #[inline(always)]
            |$carried| $next,
        )
    };
}

/// `unroll!(count, |k| body)` runs `body` for each `k` below a constant of at most 16, spelled out.
///
/// The compiler unrolls only small loops, and only an unrolled one keeps its arrays in registers.
#[macro_export]
macro_rules! unroll {
    ($count:expr, |$k:ident| $body:expr) => {
        $crate::unroll!($count, $k, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($count:expr, $k:ident, $body:expr, $($value:literal)*) => {{
        let count: usize = $count;
        assert!(count <= 16, "too long to unroll");
        $(if $value < count {
            let $k: usize = $value;
            $body;
        })*
    }};
}
