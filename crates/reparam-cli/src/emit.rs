//! `reparam emit`.

use std::io::{Write, stdout};

use anyhow::Result;
use reparam::catalogue::{Function, Sampler};

use crate::arguments::{Emit, unknown};
use crate::info::names;

pub fn run(command: &Emit) -> Result<()> {
    let Emit { name, dtype, sampler, grad } = command;
    let function = Function::named(name).filter(|_| !sampler && !grad);
    let source = match (function, Sampler::named(name)) {
        (Some(function), _) => function.cuda_source(dtype.precision()),
        (None, Some(sampler)) => sampler.cuda_source(dtype.precision(), *grad),
        _ if *sampler || *grad => {
            return Err(unknown("sampler", name, Sampler::all().map(Sampler::name)));
        }
        _ => return Err(unknown("function or sampler", name, names())),
    };
    Ok(stdout().write_all(source.as_bytes())?)
}
