//! The `reparam` command.

mod arguments;
mod chunks;
mod destination;
mod dtype;
mod emit;
mod eval;
mod info;
mod npy;
mod operand;
mod sample;
mod summary;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use arguments::Command;

fn main() -> ExitCode {
    let result = match arguments::parse() {
        Ok(Command::Eval(arguments)) => eval::run(&arguments),
        Ok(Command::Sample(arguments)) => sample::run(&arguments),
        Ok(Command::Emit(arguments)) => emit::run(&arguments),
        Ok(Command::Info { name }) => info::run(name.as_deref()),
        Err(message) => return fail(&message, 2),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    if error.downcast_ref::<std::io::Error>().is_some_and(|io| io.kind() == ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    fail(&format!("{error:#}"), if error.is::<chunks::Interrupted>() { 130 } else { 1 })
}

/// Prints the message on one line, without the control characters of any name or file in it.
fn fail(message: &str, code: u8) -> ExitCode {
    let words: Vec<_> = message
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .collect();
    // With no standard error there is nowhere left to complain.
    let _ = writeln!(std::io::stderr(), "reparam: {}", words.join(" "));
    ExitCode::from(code)
}
