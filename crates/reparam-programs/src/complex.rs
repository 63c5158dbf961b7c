//! The complex functions and predicates, of a real and an imaginary part.

use reparam_kernels::complex;

use crate::Programs;
use crate::compiled::programs;

macro_rules! functions {
    (functions { $($(#[doc = $doc:literal])* $name:ident = $plan:ident;)* }
        predicates { $($(#[doc = $about:literal])* $predicate:ident = $test:ident;)* }) => {
        $($(#[doc = $doc])* pub static $name: Programs = programs!(complex::$plan<_> => 2, 2);)*
        $($(#[doc = $about])* pub static $predicate: Programs = programs!(complex::$test<_> => 2, 1);)*
    };
}
reparam_kernels::for_each_complex_function!(functions);
