//! The command that starts an agent: a clean environment, dummy keys, a scratch home, and the launcher.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use serde_json::{Map, json};

use crate::config::Launch;

macro_rules! launcher {
    ($($file:literal),+) => { &[$(($file, include_str!(concat!("../launcher/", $file)))),+] };
}

const LAUNCHER: &[(&str, &str)] = launcher![
    "whatholds_launch.py",
    "whatholds_hooks.py",
    "whatholds_mcp.py",
    "whatholds_stubs.py",
    "whatholds_values.py",
    "whatholds_witness.py"
];
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
/// What programs need in order to start at all.
const KEPT: [&str; 7] =
    ["PATH", "LANG", "LC_ALL", "PYENV_VERSION", "SYSTEMROOT", "PATHEXT", "COMSPEC"];
const DUMMY_KEY: &str = "not-a-real-key";
const FIXED: [(&str, &str); 10] = [
    ("OPENAI_API_KEY", DUMMY_KEY),
    ("ANTHROPIC_API_KEY", DUMMY_KEY),
    ("OPENAI_AGENTS_DISABLE_TRACING", "1"),
    ("LANGSMITH_TRACING", "false"),
    ("LANGCHAIN_TRACING_V2", "false"),
    ("OTEL_SDK_DISABLED", "true"),
    ("PYDANTIC_AI_NO_VERSION_CHECK", "1"),
    ("DO_NOT_TRACK", "1"),
    ("NO_PROXY", "127.0.0.1"),
    ("PYTHONUTF8", "1"),
];
/// Other names under which the providers' clients take a key.
const NEVER_PASSED: [&str; 4] =
    ["OPENAI_ADMIN_KEY", "ANTHROPIC_AUTH_TOKEN", "AZURE_OPENAI_API_KEY", "AZURE_OPENAI_AD_TOKEN"];

pub(crate) fn command(launch: &Launch, url: &str, scratch: &Path) -> io::Result<Command> {
    let (file, base) = (&launch.file, std::path::absolute(Path::new(".").join(&launch.base))?);
    let folder = base.join(file.folder.as_deref().unwrap_or("."));
    let mut command = match file.command.as_deref().and_then(<[String]>::split_first) {
        Some((program, arguments)) => {
            let mut command = Command::new(located(program, &folder));
            command.args(arguments);
            command
        }
        None => {
            let mut command =
                Command::new(located(file.interpreter.as_deref().unwrap_or(PYTHON), &base));
            command.arg(write_launcher(scratch)?).arg(settings(launch));
            command
        }
    };
    let passed = KEPT.into_iter().chain(file.pass_env.iter().map(String::as_str));
    let passed = passed
        .filter(|name| !NEVER_PASSED.contains(name))
        .filter_map(|name| Some((name, env::var_os(name)?)));
    command
        .current_dir(folder)
        .env_clear()
        .envs(["HOME", "USERPROFILE", "TMPDIR", "TEMP"].map(|name| (name, scratch)));
    command.envs(passed).envs(&file.env).envs(FIXED);
    for (name, route) in [
        ("OPENAI_BASE_URL", "/v1"),
        ("OPENAI_API_BASE", "/v1"),
        ("ANTHROPIC_BASE_URL", ""),
        ("ANTHROPIC_API_URL", ""),
        ("WHATHOLDS_WITNESS", "/witness"),
        ("WHATHOLDS_APPROVER", "/approver"),
    ] {
        command.env(name, format!("{url}{route}"));
    }
    Ok(command)
}

/// Platforms differ on which folder a relative program is sought from.
fn located(program: &str, folder: &Path) -> PathBuf {
    if Path::new(program).components().count() > 1 { folder.join(program) } else { program.into() }
}

fn write_launcher(scratch: &Path) -> io::Result<PathBuf> {
    let folder = scratch.join(".launcher");
    fs::create_dir(&folder)?;
    LAUNCHER.iter().try_for_each(|(name, source)| fs::write(folder.join(name), source))?;
    Ok(folder.join("whatholds_launch.py"))
}

fn settings(Launch { file, .. }: &Launch) -> String {
    let real: Vec<_> = file.tools.keys().filter(|name| file.is_real(name)).collect();
    let stubs: Map<_, _> = file
        .tools
        .iter()
        .filter_map(|(name, table)| Some((name.clone(), json!(table.stub.as_ref()?))))
        .collect();
    json!({ "function": file.python, "real": real, "stubs": stubs }).to_string()
}
