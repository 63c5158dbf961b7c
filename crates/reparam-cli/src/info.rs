//! `reparam info`.

use std::io::{Write, stdout};

use anyhow::Result;
use reparam::catalogue::{Function, Precision, Sampler};
use reparam::cuda::DeviceInfo;
use reparam::{Executor, InstructionSet};

use crate::arguments::unknown;

pub fn run(name: Option<&str>) -> Result<()> {
    let text = name.map_or_else(overview, describe)?;
    Ok(writeln!(stdout(), "{text}")?)
}

fn overview() -> Result<String> {
    let executor = Executor::current()?;
    let supported: Vec<_> = InstructionSet::supported().map(InstructionSet::name).collect();
    let lines = [
        format!("reparam {}", env!("CARGO_PKG_VERSION")),
        format!(
            "instruction set: {} (this CPU has {})",
            executor.instruction_set(),
            supported.join(", ")
        ),
        format!("threads: {}", executor.threads()),
        format!("GPU: {}", gpu()),
        format!("\nfunctions:{}", wrapped(Function::all().map(Function::name))),
        format!("\nsamplers:{}", wrapped(Sampler::all().map(Sampler::name))),
    ];
    Ok(lines.join("\n"))
}

fn gpu() -> String {
    let describe = |device: &DeviceInfo| {
        format!("{} (sm_{}, {} MiB)", device.name, device.architecture, device.memory >> 20)
    };
    match reparam::cuda::devices() {
        Ok(devices) => devices.iter().map(describe).collect::<Vec<_>>().join(", "),
        Err(reason) => format!("none ({reason})"),
    }
}

fn wrapped<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let (mut text, mut column) = (String::new(), usize::MAX / 2);
    for name in names {
        if column + name.len() >= 80 {
            text.push_str("\n ");
            column = 1;
        }
        text.extend([" ", name]);
        column += name.len() + 1;
    }
    text
}

/// Every name in the catalogue.
pub fn names() -> impl Iterator<Item = &'static str> {
    Function::all().map(Function::name).chain(Sampler::all().map(Sampler::name))
}

/// A name may be both a function and a sampler.
fn describe(name: &str) -> Result<String> {
    let function = Function::named(name).map(|function| {
        let (arguments, bound) =
            (function.arguments().join(", "), function.bound(Precision::Double));
        format!(
            "function {name}({arguments})\n\n{}\n\nThe error is at most {bound} ULP in float64.",
            function.doc()
        )
    });
    let sampler = Sampler::named(name).map(|sampler| {
        let rules = sampler
            .parameters()
            .iter()
            .map(|rule| format!("\n{} must be {}.", rule.name, rule.rule));
        format!("sampler {name}\n\n{}\n{}", sampler.doc(), rules.collect::<String>())
    });
    let found: Vec<_> = function.into_iter().chain(sampler).collect();
    if found.is_empty() {
        Err(unknown("function or sampler", name, names()))
    } else {
        Ok(found.join("\n\n"))
    }
}
