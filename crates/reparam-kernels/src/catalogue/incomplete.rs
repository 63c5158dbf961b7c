//! The list of functions, continued: incomplete gamma and beta functions, and log-densities.

/// Appends these rows to those of [`for_each_function!`].
#[doc(hidden)]
#[macro_export]
macro_rules! then_incomplete_functions {
    ($callback:ident $($rows:tt)*) => { $callback! { $($rows)*
    }};
}
