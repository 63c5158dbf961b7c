//! Shortcuts: `f32` arithmetic for the ordinary arguments of a function of one `f32`.
//!
//! Stages compute in doubles, which makes 1 ULP of `f32` easy but halves a vector. A shortcut is
//! straight-line code on lanes of `f32`. Wherever it cannot keep the bound it **declines**, by
//! giving NaN, and the stage answers. So it needs no special cases, and which of the two answers
//! depends on the argument alone.
//!
//! Only a function that a user calls takes its shortcut. Other stages call its stage, whose
//! result has bits to spare.

mod cubics;
mod short;

pub use cubics::{Aligned, Cubic, Cubics, Lookup, Rows};
pub use short::{Short, Shorts};

/// The shortcut of a function that is tabulated as it is.
#[inline(always)]
pub fn plain<S: Shorts>(x: Short<S>, table: Lookup<impl Rows<S>>) -> Short<S> {
    table.at(x).value()
}

/// The shortcut of an even function.
#[inline(always)]
pub fn even<S: Shorts>(x: Short<S>, table: Lookup<impl Rows<S>>) -> Short<S> {
    plain(x.abs(), table)
}

/// The shortcut of an odd function.
#[inline(always)]
pub fn odd<S: Shorts>(x: Short<S>, table: Lookup<impl Rows<S>>) -> Short<S> {
    even(x, table).flip_sign(x)
}

/// The items of [`Plan`](crate::plan::Plan) that give it a shortcut at a precision `P` of `f32`.
#[doc(hidden)]
#[macro_export]
macro_rules! shortcut {
    ($quick:ident) => {
        $crate::shortcut!($crate::shortcut::Cubics::NONE, |x, _table| $quick(x));
    };
    ($quick:ident, $cubics:ident) => {
        $crate::shortcut!($cubics, |x, table| $quick(x, table));
    };
    ($cubics:expr, |$x:ident, $table:ident| $result:expr) => {
        const SHORTCUT: Option<$crate::shortcut::Cubics> =
            if P::DIGITS <= 24 { Some($cubics) } else { None };

        #[inline(always)]
        fn shortcut<S: Shorts>($x: Short<S>, $table: Lookup<impl Rows<S>>) -> Short<S> {
            $result
        }
    };
}
