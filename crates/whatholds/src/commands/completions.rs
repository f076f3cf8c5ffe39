//! `whatholds completions`.

use clap::CommandFactory;

use super::Cli;
use crate::failure::{Exit, Result};
use crate::terminal;

/// Print a shell's completion script
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  source <(whatholds completions bash)")]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> Result<Exit> {
    // Written to memory first, since clap_complete panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "whatholds", &mut script);
    terminal::print(String::from_utf8_lossy(&script))?;
    Ok(Exit::Done)
}
