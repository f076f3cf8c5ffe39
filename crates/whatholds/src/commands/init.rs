//! `whatholds init`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use whatholds_report::escape::{shell_word, terminal_safe};

use crate::failure::{Exit, Failure, Result};
use crate::input::tools::Found;
use crate::{agent, draft, mcp, terminal};

const EXPERIMENT: &str = include_str!("../../templates/whatholds.toml");
const POLICY: &str = include_str!("../../templates/policy.toml");
const GUARD: &str = include_str!("../../templates/guard.py");
const TOOLS_LINE: &str = "# tools = \"tools.json\"";
const AGENT_ADVICE: &str = "The first two are drafts. Reword the tasks in agent.toml as your users would ask them. --require fails until you\nanswer and delete each `review` in policy.toml.";
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// Write an experiment, a policy and a Python plug-in that run as they are
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  whatholds init\n  whatholds init my-study --tools tools.json\n  whatholds init my-study -- python3 my_mcp_server.py\n  whatholds init my-test --agent my_agent:ask"
)]
pub struct Args {
    /// The folder to write them in
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Draft the policy from these tool schemas, as OpenAI, Anthropic or MCP writes them. It may be repeated
    #[arg(long, value_name = "FILE")]
    tools: Vec<PathBuf>,
    /// Start this Python agent, find its tools, and draft agent.toml and policy.toml for `whatholds agent`
    #[arg(long, value_name = "MODULE:FUNCTION", conflicts_with_all = ["tools", "server"])]
    agent: Option<String>,
    /// With --agent, the Python that has the agent's packages [default: that of a .venv beside it, or python3]
    #[arg(long, value_name = "PATH", requires = "agent")]
    interpreter: Option<PathBuf>,
    /// Start this MCP server, and draft the policy from the tools that it lists
    #[arg(last = true, value_name = "COMMAND")]
    server: Vec<String>,
}

pub fn run(args: Args) -> Result<Exit> {
    if let Some(function) = &args.agent {
        let files = agent::draft::files(function, args.interpreter.as_deref(), &args.dir)?;
        write_all_or_none(&args.dir, &files)?;
        let names: Vec<_> = files.iter().map(|(name, _)| *name).collect();
        let file = shell_word(&args.dir.join("agent.toml").to_string_lossy());
        terminal::print(format!(
            "Wrote {}. Next:\n\n  whatholds agent {}\n\n{AGENT_ADVICE}\n",
            names.join(", "),
            terminal_safe(&file)
        ))?;
        return Ok(Exit::Done);
    }
    let mut files = vec![("guard.py", GUARD.to_owned())];
    let mut experiment = EXPERIMENT.replace("python3", PYTHON);
    let mut policy = POLICY.to_owned();
    let mut flags = "--policy policy.toml".to_owned();
    let Found { tools, annotations, .. } = gather(&args)?;
    if !tools.is_empty() {
        policy = draft::policy(&tools, &annotations);
        let only_file =
            args.tools.first().filter(|_| args.tools.len() == 1 && args.server.is_empty());
        let name = only_file.and_then(|file| path_within(&args.dir, file)).unwrap_or_else(|| {
            files.push(("tools.json", format!("{:#}\n", serde_json::json!(tools))));
            "tools.json".to_owned()
        });
        experiment =
            experiment.replace(TOOLS_LINE, &format!("tools = {}", draft::toml_string(&name)));
        flags = format!("--tools {} {flags}", shell_word(&name));
    }
    files.extend([("policy.toml", policy), ("whatholds.toml", experiment)]);
    write_all_or_none(&args.dir, &files)?;

    let names: Vec<_> = files.iter().map(|(name, _)| *name).collect();
    let mut lines = vec![format!("Wrote {}. Next:", names.join(", ")), String::new()];
    if args.dir != Path::new(".") {
        lines.push(format!("  cd {}", shell_word(&args.dir.to_string_lossy())));
    }
    lines.push(format!("  whatholds check {flags} -- {PYTHON} guard.py"));
    lines.push("  whatholds run whatholds.toml".to_owned());
    if !tools.is_empty() {
        lines.push(String::new());
        lines.push("policy.toml is a draft. --require fails until you answer and delete each `review` at its top.".to_owned());
    }
    terminal::print(lines.iter().map(|line| terminal_safe(line) + "\n").collect::<String>())?;
    Ok(Exit::Done)
}

fn gather(args: &Args) -> Result<Found> {
    let mut found = Found::default();
    args.tools.iter().try_for_each(|file| found.add_file(file))?;
    if let Some((program, arguments)) = args.server.split_first() {
        found.add_text(Path::new(program), &mcp::tool_pages(program, arguments)?)?;
    }
    Ok(found)
}

/// A file that is already in the folder is named, not copied.
fn path_within(folder: &Path, file: &Path) -> Option<String> {
    let file = file.canonicalize().ok().filter(|file| file.is_file())?;
    let within = file.strip_prefix(folder.canonicalize().ok()?).ok()?;
    Some(within.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
}

fn write_all_or_none(folder: &Path, files: &[(&str, String)]) -> Result<()> {
    let failed = |path: &Path, error: io::Error| {
        let message = match error.kind() {
            io::ErrorKind::AlreadyExists => {
                "this exists already, so nothing was written".to_owned()
            }
            _ => format!("cannot write this: {error}"),
        };
        Failure::input(message).at(path, None).help("name another folder: `whatholds init DIR`")
    };
    fs::create_dir_all(folder).map_err(|error| failed(folder, error))?;
    let mut made = Vec::new();
    let written = files.iter().try_for_each(|(name, content)| {
        let path = folder.join(name);
        let mut file = File::create_new(&path).map_err(|error| failed(&path, error))?;
        made.push(path.clone());
        file.write_all(content.as_bytes()).map_err(|error| failed(&path, error))
    });
    if written.is_err() {
        // The first error is the one worth reporting.
        made.iter().for_each(|path| drop(fs::remove_file(path)));
    }
    written
}
