//! Runs a plan's [shortcut](reparam_kernels::shortcut), and the plan on what that declines.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "aarch64")]
mod neon;
mod pass;
mod scalar;

use std::ops::Range;

pub(crate) use pass::{Pass, on_slice};
#[cfg(target_arch = "x86_64")]
pub(crate) use scalar::in_line;
pub(crate) use scalar::on_element;

use crate::block::{self, BLOCK};
use crate::{Input, InstructionSet, Output, Program};

/// As [`block::run`], for a program of one input and one output.
pub(crate) fn run(
    set: InstructionSet,
    (program, pass): (&Program, Pass),
    range: Range<usize>,
    input: &Input<'_>,
    output: &mut Output<'_>,
) {
    // These allocate only when they are first needed.
    let (mut declined, mut arguments, mut results) = (Vec::new(), Vec::new(), Vec::new());
    let mut finish = |declined: &mut Vec<u16>,
                      argument: &dyn Fn(usize) -> f64,
                      set_result: &mut dyn FnMut(usize, f64)| {
        if declined.is_empty() {
            return;
        }
        arguments.clear();
        arguments.extend(declined.iter().map(|&position| argument(position.into())));
        results.resize(arguments.len(), 0.0);
        let outputs = &mut [Output::F64(&mut results)];
        block::run(set, program, 0..arguments.len(), &[Input::F64(&arguments)], outputs, None);
        declined.drain(..).zip(&results).for_each(|(position, &y)| set_result(position.into(), y));
    };
    if let (Input::F32(x), Output::F32(y), false) = (input, &mut *output, input.is_constant()) {
        for (x, y) in x[range].chunks(BLOCK).zip(y.chunks_mut(BLOCK)) {
            pass(set, x, y, &mut declined);
            finish(&mut declined, &|k| x[k].into(), &mut |k, result| y[k] = result as f32);
        }
        return;
    }
    let room = range.len().min(BLOCK);
    let (mut wide, mut narrow) = (vec![0.0; 2 * room], vec![0.0; 2 * room]);
    for start in range.clone().step_by(BLOCK) {
        let len = BLOCK.min(range.end - start);
        let (x, y) = wide[..2 * len].split_at_mut(len);
        let (short_x, short_y) = narrow[..2 * len].split_at_mut(len);
        input.read(start, x);
        short_x.iter_mut().zip(&*x).for_each(|(short, &x)| *short = exactly(x));
        pass(set, short_x, short_y, &mut declined);
        y.iter_mut().zip(&*short_y).for_each(|(y, &short)| *y = short.into());
        finish(&mut declined, &|k| x[k], &mut |k, result| y[k] = result);
        output.write_next(start, y);
    }
}

/// `x` if it is an `f32`, and otherwise NaN, which every shortcut declines.
#[inline(always)]
fn exactly(x: f64) -> f32 {
    if f64::from(x as f32) == x { x as f32 } else { f32::NAN }
}
