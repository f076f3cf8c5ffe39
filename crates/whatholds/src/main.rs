//! The whatholds command line, with one module for each outside interface.

mod agent;
mod commands;
mod destination;
mod display;
mod draft;
mod experiment;
mod failure;
mod http;
mod input;
mod interrupt;
mod layers;
mod logs;
mod mcp;
mod model;
mod name_words;
mod out_folder;
mod plugin;
mod progress;
mod replay;
mod shard;
mod study;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

use commands::Cli;
use failure::Exit;

// Threads here free much of what other threads allocated, which the system's allocator makes them queue for.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let exit = match Cli::try_parse() {
        Ok(cli) => std::panic::catch_unwind(|| run(cli)).unwrap_or(Exit::Internal),
        Err(mut usage) => {
            // With no stream to write to, there is nobody to tell.
            let _ = commands::suggest_command(&mut usage).print();
            if usage.use_stderr() { Exit::BadInput } else { Exit::Done }
        }
    };
    ExitCode::from(exit as u8)
}

fn run(cli: Cli) -> Exit {
    cli.command.run().unwrap_or_else(|failure| {
        terminal::print_failure(&failure);
        failure.exit
    })
}
