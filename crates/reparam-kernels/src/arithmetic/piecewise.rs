//! Functions tabulated as one polynomial for each eighth of a binade.
//!
//! A piece is at most 1/17 of its distance from 0, so a function whose nearest singularity is there
//! gains five bits a term. Each lane reads its own row, so mixed arguments need no branch.

use crate::prelude::*;

/// A function's tables, with rows `[c, f(c), a polynomial for (f(c + d) - f(c)) / d]`.
///
/// Near a root of `f` the centre `c` is that root, so the relative error stays small there.
#[derive(Clone, Copy)]
pub struct Pieces {
    /// The power of two where the first piece starts.
    pub start: f64,
    /// Rows of 14.
    pub double: Table,
    /// Rows of 8.
    pub single: Table,
}

/// The tabulated function at `x`, within 1.5 ULP. Outside the table the result means nothing.
#[inline(always)]
pub fn piecewise<L: Lanes>(x: Real<L>, pieces: Pieces, p: impl Precision) -> Real<L> {
    let row = (x.bits() - pieces.start.to_bits()) >> 49;
    if p.is_single() {
        evaluate(x, Real::lookup::<8>(pieces.single, row.times(8)))
    } else {
        evaluate(x, Real::lookup::<14>(pieces.double, row.times(14)))
    }
}

#[inline(always)]
fn evaluate<L: Lanes, const K: usize>(x: Real<L>, row: [Real<L>; K]) -> Real<L> {
    let offset = x - row[0];
    polynomial(offset, &row[2..]).mul_add(offset, row[1])
}
