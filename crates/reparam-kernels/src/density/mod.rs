//! Log-densities, in forms that do not cancel.
