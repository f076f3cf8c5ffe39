//! An agent file, and the running of the agent that it describes.

pub mod draft;
pub mod plan;

use std::path::{Path, PathBuf};

use whatholds_agent::{Agent, AgentFile, Launch, Unready};
use whatholds_guard::Policy;

use crate::failure::{Failure, Result};
use crate::input::text;
use crate::plugin::safe_line;
use crate::{interrupt, terminal};

const NO_SANDBOX: &str = "the agent's tools are stubbed, but this is no sandbox: its imports, checkpointers and any code that \
    loads a .env file still run. To be sure, run whatholds in a container with no network";

pub fn read(path: &Path) -> Result<AgentFile> {
    let written = text::read(path, text::MAX_SETTINGS_BYTES)?;
    let at = |problem: &str, offset: Option<usize>| {
        let failure =
            Failure::input(problem).at(path, offset.map(|offset| text::line_at(&written, offset)));
        failure.or_help("`whatholds schema agent` describes every key")
    };
    let file: AgentFile = toml::from_str(&written)
        .map_err(|error| at(error.message().trim(), error.span().map(|span| span.start)))?;
    if let Some((problem, sought)) = file.problem() {
        return Err(at(&problem, written.find(sought)));
    } else if file.tasks.is_empty() {
        return Err(at("there is no task; add a `[[tasks]]` table with a `prompt`", None));
    }
    Ok(file)
}

/// Runs `work` on as many threads as the agent has workers, and ends the agent after it. `path` is the agent file's.
pub fn attend<T: Send>(
    file: AgentFile,
    path: &Path,
    policy: Policy,
    work: impl FnOnce(&Agent) -> Result<T> + Send,
) -> Result<T> {
    interrupt::catch_signals();
    let base = path.parent().map(PathBuf::from).unwrap_or_default();
    let agent = Agent::new(
        Launch { file, base, should_stop: || interrupt::reason().is_some(), make_safe: safe_line },
        policy,
    );
    let threads = rayon::ThreadPoolBuilder::new()
        .num_threads(agent.workers())
        .build()
        .map_err(Failure::internal)?;
    let done = threads.install(|| work(&agent));
    interrupt::reason().filter(|_| done.is_err()).map_or(done, |reason| Err(reason.clone()))
}

pub fn warn_that_it_is_no_sandbox() {
    terminal::note(NO_SANDBOX);
}

pub fn failure(unready: Unready, path: &Path) -> Failure {
    match unready {
        Unready::Mistake(problem) => Failure::input(problem).at(path, None),
        Unready::Failed(problem) => Failure::incomplete(problem).at(path, None),
    }
}
