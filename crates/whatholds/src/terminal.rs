//! Standard output for results, standard error for everything else. Colour goes when piped or under `NO_COLOR`.

use std::fmt::Display;
use std::io::{ErrorKind, Write};

use anstyle::{AnsiColor, Style};
use serde::Serialize;
use whatholds_report::terminal_safe;

use crate::failure::{Failure, Result};

/// Prints text that is already safe for a terminal. A reader that has gone away is no error.
pub fn print(text: impl Display) -> Result<()> {
    let mut out = anstream::stdout().lock();
    match write!(out, "{text}").and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::incomplete(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Prints one line of JSON in ASCII, so that no character in it can steer a terminal.
pub fn print_json(value: &impl Serialize) -> Result<()> {
    let json = serde_json::to_string(value).map_err(Failure::internal)?;
    let mut ascii = String::with_capacity(json.len() + 1);
    for unit in json.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ ..0x7F) => ascii.push(byte.into()),
            _ => ascii.push_str(&format!("\\u{unit:04x}")),
        }
    }
    print(ascii + "\n")
}

pub fn print_failure(failure: &Failure) {
    let place = failure.place.as_ref().map(|place| format!("{place}: ")).unwrap_or_default();
    tell("error", AnsiColor::Red, &format!("{place}{}", failure.message));
    failure
        .help
        .iter()
        .flat_map(|help| help.lines())
        .for_each(|help| tell("help", AnsiColor::Cyan, help));
}

pub fn warn(message: impl Display) {
    tell("warning", AnsiColor::Yellow, &message.to_string());
}

pub fn note(message: impl Display) {
    tell("note", AnsiColor::Cyan, &message.to_string());
}

/// Later lines are indented, so that quoted text cannot pass for a message of ours.
fn tell(label: &str, colour: AnsiColor, message: &str) {
    let style = Style::new().bold().fg_color(Some(colour.into()));
    let lines: Vec<String> = message.lines().map(terminal_safe).collect();
    // With no standard error, there is nobody to tell.
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", lines.join("\n    "));
}
