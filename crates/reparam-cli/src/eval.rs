//! `reparam eval`.

use std::io::{BufWriter, IsTerminal, Write, stdout};

use anyhow::{Result, ensure};
use reparam::Executor;
use reparam::catalogue::{Function, Output};

use crate::arguments::{Eval, unknown};
use crate::chunks::in_chunks;
use crate::dtype::Dtype;
use crate::npy::NpyFile;
use crate::operand::{Form, Operand, Operands};

pub fn run(command: &Eval) -> Result<()> {
    let function = Function::named(&command.name)
        .ok_or_else(|| unknown("function", &command.name, Function::all().map(Function::name)))?;
    let (names, given) = (function.arguments(), command.arguments.len());
    ensure!(
        given == names.len(),
        "{}({}) takes {} argument(s), but got {given}",
        function.name(),
        names.join(", "),
        names.len(),
    );
    let parsed = names
        .iter()
        .zip(&command.arguments)
        .map(|(name, text)| Operand::parse(name, text, Form::Real));
    let mut operands = Operands::new(parsed.collect::<Result<_>>()?, None)?;
    let dtype = command.dtype.unwrap_or(operands.dtype());
    operands.each.iter_mut().for_each(|operand| operand.round_number(dtype));

    let written = if function.is_predicate() { Dtype::Bool } else { dtype };
    let executor = Executor::current()?;
    let create = |path| NpyFile::create(path, written, &operands.shape);
    let mut file = command.out.as_deref().map(create).transpose()?;
    let mut text = BufWriter::new(stdout().lock());
    let mut results = [Vec::new()];
    in_chunks(operands.len, 1, file.is_some() || !stdout().is_terminal(), |start, len| {
        results[0].resize(len, 0.0);
        let inputs = operands.load(start, len)?;
        function.run(
            executor,
            dtype.precision(),
            len,
            &inputs,
            &mut [Output::F64(&mut results[0])],
        )?;
        match &mut file {
            Some(file) => file.write(&results),
            None => Ok(results[0].iter().try_for_each(|&value| written.print(value, &mut text))?),
        }
    })?;
    text.flush()?;
    file.map_or(Ok(()), NpyFile::finish)
}
