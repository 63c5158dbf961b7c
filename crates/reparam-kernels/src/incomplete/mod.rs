//! The incomplete gamma and beta functions, and what follows from them.
