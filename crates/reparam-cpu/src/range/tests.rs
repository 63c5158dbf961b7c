//! Random plans give the same bits on the block engine as on the direct one, in any layout.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use reparam_kernels::lanes::{Lanes, Real};
use reparam_kernels::philox::Key;
use reparam_kernels::plan::{Engine, MOST_OPERANDS, Plan};
use reparam_kernels::stage;

use super::*;
use crate::{Executor, Layout, Reader, Run, Terms, Total, cancellable};

/// SplitMix64's output function.
fn hash(seed: u64, salt: u64) -> u64 {
    let x = seed.wrapping_add(salt.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
    let x = (x ^ x >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let x = (x ^ x >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    x ^ x >> 31
}

fn unit(seed: u64, salt: u64) -> f64 {
    (hash(seed, salt) >> 11) as f64 / (1u64 << 53) as f64
}

// Every column stays in [0, 1].
macro_rules! stages {
    ($($stage:ident = $name:ident($($input:ident),+) -> $m:literal $body:block)*) => {$(
        #[inline(always)]
        fn $name<L: Lanes>($($input: Real<L>),+) -> [Real<L>; $m] $body
        stage!($stage = $name($($input),+) -> $m);
    )*};
}
stages! {
    Flip = flip(x) -> 1 { [1.0 - x] }
    Powers = powers(x) -> 2 { [x * x, x.sqrt()] }
    Blend = blend(x, y) -> 1 { [x.mul_add(0.25, y * 0.75)] }
    Region = region(x) -> 1 { [(x * 3.99).floor()] }
    Lower = lower(x, level) -> 1 { [x / (level + 1.0)] }
    Decline = decline(x, y) -> 1 { [y.lt(0.3).select(f64::NAN, x)] }
    Fall = fall(x) -> 1 { [(x - 0.4).at_least(0.0)] }
    Uniform = uniform(word) -> 1 { [(word.bits() >> 12).value() / (1u64 << 52) as f64] }
}

/// Some steps that the seed chooses, then two of the columns so far, which may be the inputs.
fn steps<E: Engine>(
    engine: &mut E,
    seed: u64,
    depth: u32,
    inputs: [E::Column; 2],
) -> [E::Column; 2] {
    let mut columns = inputs.to_vec();
    for step in 0..hash(seed, 0) % 4 {
        let seed = hash(seed, 10 + step);
        let [x, y, z] = [1, 2, 3].map(|k| columns[hash(seed, k) as usize % columns.len()]);
        let inner = |engine: &mut E, salt, pair| steps(engine, hash(seed, salt), depth + 1, pair);
        let kinds = [10, 9, 4][depth as usize];
        match hash(seed, 0) % kinds {
            0 => columns.extend(engine.map(Flip, [x])),
            1 => columns.extend(engine.map(Powers, [x])),
            2 => columns.extend(engine.map(Blend, [x, y])),
            3 => columns.push(engine.constant(unit(seed, 4))),
            kind @ 4..=6 => {
                let [region] = engine.map(Region, [z]);
                let method = |engine: &mut E, number, level, [x, y]: [E::Column; 2]| {
                    let x = if number == 1 { engine.map(Lower, [x, level])[0] } else { x };
                    inner(engine, 5 + number as u64, [x, y])
                };
                columns.extend(match kind {
                    4 => engine.graded_switch(region, &[1, 2, 1], [x, y], method),
                    _ => engine.switch(region, &[1, 2, 1], [x, y], method),
                });
            }
            7 => {
                let [quick] = engine.map(Decline, [x, z]);
                columns.extend(engine.fall_back([quick, y], [x, y], |e, pair| inner(e, 5, pair)));
            }
            8 => columns.extend(engine.iterate([x, y], |engine, pair| {
                let [count] = engine.map(Fall, [pair[0]]);
                [count, if seed.is_multiple_of(3) { count } else { inner(engine, 5, pair)[0] }]
            })),
            _ => {
                let quick = |engine: &mut E, [x, _]: [E::Column; 2]| {
                    let word = engine.word(step as u8);
                    let [u] = engine.map(Uniform, [word]);
                    [engine.map(Decline, [x, u])[0]; 2]
                };
                let exact = |engine: &mut E, pair| {
                    let ([_, word], [x, y]) = (engine.words(step as u8, 0), inner(engine, 5, pair));
                    let [u] = engine.map(Uniform, [word]);
                    [engine.map(Decline, [x, u])[0], y]
                };
                columns.extend(engine.sample([x, y], quick, exact));
            }
        }
    }
    // Late columns are the likelier.
    [1, 2].map(|k| {
        columns[columns.len() - 1 - (unit(seed, k).powi(2) * columns.len() as f64) as usize]
    })
}

thread_local!(static SEED: Cell<u64> = const { Cell::new(0) });

/// The plan that this thread's seed chooses.
struct Random;

impl<const M: usize> Plan<2, M> for Random {
    fn run<E: Engine>(engine: &mut E, inputs: [E::Column; 2]) -> [E::Column; M] {
        let results = steps(engine, SEED.get(), 0, inputs);
        std::array::from_fn(|k| results[k])
    }
}

/// An array of a smaller shape, broadcast. It counts the elements that are read.
struct Broadcast {
    values: Vec<f64>,
    layout: Layout,
    read: AtomicUsize,
}

impl Broadcast {
    fn new(own: &[usize], shape: &[usize], value: impl Fn(usize) -> f64) -> Self {
        let values = (0..own.iter().product()).map(value).collect();
        Self { values, layout: Layout::in_c_order(own, shape).unwrap(), read: 0.into() }
    }

    fn at(&self, position: usize) -> f64 {
        self.values[self.layout.offset(position) as usize]
    }
}

impl Reader for Broadcast {
    fn is_constant(&self) -> bool {
        self.values.len() == 1
    }

    fn read(&self, start: usize, values: &mut [f64]) {
        self.read.fetch_add(values.len(), SeqCst);
        let offsets = self.layout.runs(start, values.len()).flat_map(Run::offsets);
        values.iter_mut().zip(offsets).for_each(|(value, at)| *value = self.values[at as usize]);
    }

    fn layout(&self) -> Option<&Layout> {
        Some(&self.layout)
    }
}

fn executors(threads: &'static [usize]) -> impl Iterator<Item = Executor> {
    let on = move |set| threads.iter().map(move |&threads| Executor::new(set, threads).unwrap());
    InstructionSet::supported().flat_map(on)
}

#[test]
fn random_plans_agree_with_the_direct_engine() {
    const SHAPE: [usize; 3] = [3, 70, 23];
    const LEN: usize = 3 * 70 * 23;
    let programs = [Program::of::<Random, 2, 1>(), Program::of::<Random, 2, 2>()];
    let (key, elements) = (Key { key: 7, spare: 9 }, &Layout::linear(5, 1));
    for seed in 0..600 {
        SEED.set(hash(seed, 0));
        let arrays = [1, 2].map(|k| {
            // Often full; otherwise broadcast along any axes.
            let axes = hash(seed, k) % 14;
            let own = [0, 1, 2]
                .map(|axis| if axes < 8 && axes >> axis & 1 == 1 { 1 } else { SHAPE[axis] });
            // A first block of one value has one region, and the later ones have several.
            let flat = if hash(seed, 2 + k).is_multiple_of(2) && axes >= 8 { BLOCK } else { 0 };
            Broadcast::new(&own, &SHAPE, |at| {
                unit(hash(seed, 4 + k), if at < flat { 0 } else { at as u64 })
            })
        });
        let mut wanted = vec![[0.0; 2]; LEN];
        for (at, results) in wanted.iter_mut().enumerate() {
            programs[1].run_element(
                key,
                5 + at as u64,
                &arrays.each_ref().map(|x| x.at(at)),
                results,
            );
        }
        let inputs = arrays.each_ref().map(|array| match array.values.len() {
            LEN => Input::F64(&array.values),
            _ => Input::Reader(array),
        });
        for (executor, program) in
            executors(&[1]).flat_map(|e| programs.iter().map(move |p| (e, p)))
        {
            let mut got = vec![-1.0; program.outputs * LEN];
            let mut outputs: Vec<_> = got.chunks_mut(LEN).map(Output::F64).collect();
            executor.run(program, LEN, &inputs, &mut outputs, Some(Draws { key, elements }));
            let differs = (0..got.len()).find(|&k| got[k] != wanted[k % LEN][k / LEN]);
            assert_eq!(differs, None, "seed {seed}, {} outputs, {executor:?}", program.outputs);
        }
    }
}

/// A switch whose first method returns the column of the stage before it.
struct PassesThrough;

impl Plan<1, 1> for PassesThrough {
    fn run<E: Engine>(engine: &mut E, [x]: [E::Column; 1]) -> [E::Column; 1] {
        let [region] = engine.map(Region, [x]);
        let flipped = engine.map(Flip, [x]);
        engine.switch(region, &[1, 3], flipped, |engine, number, _, column| match number {
            0 => column,
            _ => engine.map(Fall, column),
        })
    }
}

#[test]
fn a_stage_before_a_switch_is_not_taken_for_the_last() {
    let x: Vec<_> = (0..2 * BLOCK).map(|k| if k < BLOCK { 0.125 } else { 0.75 }).collect();
    let (program, mut y) = (Program::of::<PassesThrough, 1, 1>(), vec![-1.0; 2 * BLOCK]);
    for executor in executors(&[1]) {
        executor.run(&program, x.len(), &[Input::F64(&x)], &mut [Output::F64(&mut y)], None);
        assert_eq!([y[0], y[BLOCK]], [0.875, 0.0]);
    }
}

/// As many operands as are allowed: each output is the next input, flipped if it is wanted.
struct Widest;

impl Plan<MOST_OPERANDS, MOST_OPERANDS> for Widest {
    fn run<E: Engine>(engine: &mut E, x: [E::Column; MOST_OPERANDS]) -> [E::Column; MOST_OPERANDS] {
        std::array::from_fn(|k| match engine.wants(k) {
            true => engine.map(Flip, [x[(k + 1) % MOST_OPERANDS]])[0],
            false => engine.constant(f64::NAN),
        })
    }
}

#[test]
fn the_widest_plan_writes_the_outputs_that_are_wanted() {
    let program = Program::of::<Widest, MOST_OPERANDS, MOST_OPERANDS>();
    for (executor, len) in executors(&[1, 3]).flat_map(|e| [(e, 1), (e, 40_000)]) {
        let x: Vec<_> = (0..MOST_OPERANDS * len).map(|k| unit(1, k as u64)).collect();
        let (inputs, mut y): (Vec<_>, _) =
            (x.chunks(len).map(Input::F64).collect(), vec![-1.0; x.len()]);
        let output = |(k, column)| if k % 3 == 1 { Output::Skip } else { Output::F64(column) };
        let mut outputs: Vec<_> = y.chunks_mut(len).enumerate().map(output).collect();
        executor.run(&program, len, &inputs, &mut outputs, None);
        let wanted = |k: usize| if k / len % 3 == 1 { -1.0 } else { 1.0 - x[(k + len) % x.len()] };
        assert!(y.iter().enumerate().all(|(k, &y)| y == wanted(k)), "{executor:?}");
    }
}

/// The set-up for a parameter, and a stage that uses it.
struct Prepared;

impl Plan<2, 1> for Prepared {
    fn run<E: Engine>(engine: &mut E, [parameter, x]: [E::Column; 2]) -> [E::Column; 1] {
        let [_, root] = engine.map(Powers, [parameter]);
        engine.map(Blend, [root, x])
    }
}

#[test]
fn a_broadcast_parameter_is_read_about_once_a_thread() {
    let program = Program::of::<Prepared, 2, 1>();
    for (own, shape) in [
        (&[3000][..], &[40, 3000][..]),
        (&[5000, 1], &[5000, 20]),
        (&[300, 1, 17], &[300, 20, 17]),
        (&[2500, 1], &[3, 2500, 16]),
    ] {
        for executor in executors(&[1, 3]) {
            let parameter = Broadcast::new(own, shape, |at| unit(2, at as u64));
            let mut y = vec![0.0; shape.iter().product()];
            let inputs = [Input::Reader(&parameter), Input::F64(&[0.0])];
            executor.run(&program, y.len(), &inputs, &mut [Output::F64(&mut y)], None);
            assert!(y.iter().enumerate().all(|(k, &y)| y == parameter.at(k).sqrt() * 0.25));
            let most = 2 * executor.threads() * parameter.values.len();
            assert!(parameter.read.load(SeqCst) <= most, "{own:?} on {executor:?}");
        }
    }
}

#[test]
fn a_cancelled_run_stops_on_every_thread() {
    const LEN: usize = 1 << 46;
    thread_local!(static POLLS: Cell<usize> = const { Cell::new(0) });
    let (program, x) = (Program::of::<Flip, 1, 1>(), [Input::F64(&[0.5])]);
    for executor in executors(&[1, 3]) {
        POLLS.set(0);
        let third = |_| POLLS.replace(POLLS.get() + 1) == 2;
        let run = |len| executor.run(&program, len, &x, &mut [Output::Skip], None);
        assert_eq!(cancellable(third, || [run(LEN), run(LEN)]), None);
        assert_eq!(POLLS.get(), 3);
        assert_eq!(cancellable(|_| false, || run(100_000)), Some(()));
    }
}

#[test]
fn sums_are_accurate_and_equal_everywhere() {
    let (program, shape) = (Program::of::<Powers, 1, 2>(), [7, 300, 41]);
    // Whole numbers, whose exact sums are known, and need more than 53 bits.
    let x = Broadcast::new(&shape, &shape, |at| (hash(3, at as u64) >> 40) as f64);
    let weights = Broadcast::new(&[300, 1], &shape, |at| (at % 7) as f64 - 2.0);
    let (inputs, len) = (&[Input::Reader(&x)], x.values.len());
    let terms =
        Terms { program: Some(&program), inputs, narrow: false, weights: Input::Reader(&weights) };
    for axes in 0..8 {
        let own = [0, 1, 2].map(|axis| if axes >> axis & 1 == 1 { 1 } else { shape[axis] });
        let numbers = Layout::in_c_order(&own, &shape).unwrap();
        let mut exact = vec![[0i128; 2]; own.iter().product()];
        for at in 0..len {
            let term = (x.at(at) as i128).pow(2) * weights.at(at) as i128;
            let [sum, size] = &mut exact[numbers.offset(at) as usize];
            (*sum, *size) = (*sum + term, *size + term.abs());
        }
        let sums = |executor: Executor| {
            let (mut totals, mut sums) = ([Total::new(&own, &shape), None], vec![0.0; exact.len()]);
            executor.sum(terms, len, &mut totals);
            totals[0].take().unwrap().write(&mut Output::F64(&mut sums));
            sums
        };
        let first = sums(Executor::new(InstructionSet::Scalar, 1).unwrap());
        assert!(executors(&[1, 2, 5]).all(|executor| sums(executor) == first), "{own:?}");
        let close = |(&got, [sum, size]): (&f64, &[i128; 2])| {
            (got as i128 - sum).abs() <= (12 * size) >> 53
        };
        assert!(first.iter().zip(&exact).all(close), "{own:?}");
    }
}
