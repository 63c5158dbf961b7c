//! The samplers that draw each element by itself.

use reparam_kernels::sample;

use crate::compiled::{check, programs};
use crate::{Check, Programs};

/// A sampler's programs.
#[derive(Debug)]
pub struct Sampler {
    /// The check of its parameters.
    pub check: Check,
    /// Its draws: without gradients, and with them.
    pub draws: [Programs; 2],
}

macro_rules! samplers {
    ($($(#[doc = $doc:literal])*
        $name:ident($($parameter:ident $(= $default:literal)? $(as $count:ident)?: $rule:literal),*)
        -> $kind:ident = $check:ident, $module:ident::$draws:ident, $with_grad:ident;)*) => {$(
        #[doc = concat!("`", stringify!($name), "`.")]
        pub static $name: Sampler = {
            use sample::$module as family;
            let draws = [programs!(family::$draws<_>), programs!(family::$with_grad<_>)];
            Sampler { check: check!(sample::check::$check), draws }
        };
    )*};
}
reparam_kernels::for_each_sampler!(samplers);
