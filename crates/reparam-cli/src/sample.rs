//! `reparam sample`.

use std::io::{BufWriter, Write, stdout};

use anyhow::{Result, anyhow, ensure};
use reparam::catalogue::{Output, Request, Sampler};
use reparam::random::Shard;
use reparam::{Error, Executor, Generator};

use crate::arguments::{Sample, unknown};
use crate::operand::{Operand, Operands};
use crate::sink::{Dtype, NpyFile};
use crate::stream::{catch_interrupts, in_chunks};
use crate::summary::Summary;

pub fn run(command: &Sample) -> Result<()> {
    let sampler = Sampler::named(&command.name)
        .ok_or_else(|| unknown("sampler", &command.name, Sampler::all().map(Sampler::name)))?;
    ensure!(command.dtype != Dtype::Float16, "--dtype: draws are float64 or float32");
    let mut operands = parameters(sampler, command)?;
    Shard::range(command.offset, operands.len)?;
    let executor = Executor::current()?;
    let seeded = command.seed.as_ref().map(|seed| Generator::from_integers([seed.to_bytes_le()]));
    let key = seeded.map_or_else(Generator::from_entropy, Ok)?.next_key();

    let mut labels = vec!["x".to_owned()];
    let mut shape = operands.shape.clone();
    if command.grad {
        labels.extend(sampler.parameters().iter().map(|rule| format!("dx/d{}", rule.name)));
        shape.push(labels.len());
    }
    let create = |path| {
        catch_interrupts();
        NpyFile::create(path, command.dtype, &shape)
    };
    let mut file = command.out.as_deref().map(create).transpose()?;
    let mut columns = vec![Vec::new(); labels.len()];
    let mut summary = Summary::new(labels);
    in_chunks(operands.len, true, |start, len| {
        columns.iter_mut().for_each(|column| column.resize(len, 0.0));
        let mut outputs: Vec<_> = columns.iter_mut().map(|column| Output::F64(column)).collect();
        let shard = Shard::range(command.offset + start as u64, len)?;
        let inputs = operands.load(start, len)?;
        let request =
            Request { precision: command.dtype.precision(), shard: &shard, parameters: &inputs };
        let drawn = sampler.draw(executor, || key, request, &mut outputs);
        drawn.map_err(|error| explain(error, start, &operands))?;
        match &mut file {
            Some(file) => file.write(&columns)?,
            None => summary.add(&mut columns, command.dtype),
        }
        Ok(())
    })?;
    match file {
        Some(file) => file.finish(),
        None => {
            let mut text = BufWriter::new(stdout().lock());
            summary.print(&mut text)?;
            Ok(text.flush()?)
        }
    }
}

fn parameters(sampler: &Sampler, command: &Sample) -> Result<Operands> {
    let (rules, given) = (sampler.parameters(), &command.parameters);
    let names: Vec<_> = rules.iter().map(|rule| rule.name).collect();
    let signature = format!("{}({})", sampler.name(), names.join(", "));
    ensure!(
        given.len() <= rules.len(),
        "{signature} takes {} parameter(s), but got {}",
        rules.len(),
        given.len()
    );
    let parsed = rules.iter().enumerate().map(|(k, rule)| match (given.get(k), rule.default) {
        (Some(text), _) => Operand::parse(rule.name, text),
        (None, Some(default)) => Ok(Operand::number(rule.name, default)),
        (None, None) => Err(anyhow!("{signature} needs a value for {}", rule.name)),
    });
    let size = command.size.as_ref().map(|size| size.iter().map(|&len| len as usize).collect());
    Operands::new(parsed.collect::<Result<_>>()?, size)
}

/// Counts a bad parameter's index from the start of the draws, or drops it if there are no files.
fn explain(error: Error, start: usize, operands: &Operands) -> anyhow::Error {
    match error {
        Error::Parameter { name, rule, value, .. }
            if !operands.each.iter().any(Operand::is_file) =>
        {
            anyhow!("{name} must be {rule}, but is {value:?}")
        }
        Error::Parameter { name, rule, value, index } => {
            Error::Parameter { name, rule, value, index: start + index }.into()
        }
        error => error.into(),
    }
}
