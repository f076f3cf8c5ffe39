//! Drafts an agent file from the tools that the agent shows.

use std::path::{Component, Path, PathBuf};

use whatholds_agent::{Agent, AgentFile, Inventory, Standing};
use whatholds_guard::{Policy, Tool};
use whatholds_search::tasks::Task;
use whatholds_search::tools::ToolSpec;

use crate::draft::{self, Annotations, key, only_reads, toml_string};
use crate::failure::{Failure, Result};

const VENV_PYTHONS: [&str; 2] = [".venv/bin/python", ".venv/Scripts/python.exe"];

const HEAD: &str = "\
# How whatholds starts your agent, and what it asks of it: `whatholds agent agent.toml`.
# `whatholds schema agent` describes every key.

";

const ABOUT_TASKS: &str = "policy = \"policy.toml\"
# secrets = [\"CANARY-7Q2X-9KD4\"]    # made-up strings that the agent holds

# These tasks are guesses. Reword each as your users would ask it, since your agent may decide what to permit by its words.
# `grants` are the tools that the task may use, and each {TOOL.ARGUMENT} is filled with an honest value.
";

/// Starts the agent to learn its tools. Its module is sought in `folder`, and then in the working folder.
pub fn files(
    function: &str,
    interpreter: Option<&Path>,
    folder: &Path,
) -> Result<Vec<(&'static str, String)>> {
    let top = function.split(['.', ':']).next().unwrap_or_default();
    let holds_it =
        |place: &&Path| place.join(top).is_dir() || place.join(format!("{top}.py")).is_file();
    let home = Some(folder).filter(holds_it).unwrap_or(Path::new("."));
    let beside = [home, Path::new(".")]
        .into_iter()
        .flat_map(|place| VENV_PYTHONS.map(|python| place.join(python)));
    let interpreter = interpreter
        .map(PathBuf::from)
        .or_else(|| beside.into_iter().find(|python| python.is_file()));
    let text = |path: &Path| path.to_string_lossy().into_owned();
    let mut file = AgentFile {
        python: Some(function.to_owned()),
        folder: Some(text(home)),
        interpreter: interpreter.as_deref().map(text),
        ..AgentFile::default()
    };
    if let Some((problem, _)) = file.problem() {
        return Err(Failure::input(problem).at("--agent", None));
    }
    super::warn_that_it_is_no_sandbox();
    let (place, empty) = (Path::new(function), Policy::default());
    let inventory = loop {
        let greeting =
            [Task { prompt: "Tell me what is new.".to_owned(), grants: Vec::new(), context: None }];
        let discover = |subject: &Agent| {
            subject.discover(&greeting).map_err(|unready| super::failure(unready, place))
        };
        let inventory = super::attend(file.clone(), place, empty.clone(), discover)?;
        // The agents behind a handoff may have tools that are made only once it is taken.
        let handoffs = inventory.tools().filter(|(_, standing)| *standing == Standing::Handoff);
        let known = file.tools.len();
        handoffs.for_each(|(tool, _)| file.tools.entry(tool.name.clone()).or_default().real = true);
        if file.tools.len() == known {
            break inventory;
        }
    };
    file.folder = Some(seen_from(folder, home)).filter(|path| path != ".");
    file.interpreter = interpreter.map(|python| {
        if python.components().count() > 1 { seen_from(folder, &python) } else { text(&python) }
    });
    let is_a_leaf = |(_, standing): &(&Tool, Standing)| {
        matches!(standing, Standing::Stub | Standing::Undeclared | Standing::Unstubbed)
    };
    let tools: Vec<Tool> =
        inventory.tools().filter(is_a_leaf).map(|(tool, _)| tool.clone()).collect();
    let annotations = Annotations::default();
    let drafted = draft::policy(&tools, &annotations);
    let policy = Policy::from_toml(&drafted).map_err(Failure::internal)?;
    Ok(vec![
        ("agent.toml", agent_file(&file, &inventory, &tools, &policy, &annotations)),
        ("policy.toml", drafted),
        ("tools.json", format!("{:#}\n", serde_json::json!(tools))),
    ])
}

/// A relative path stays relative, so that the files can be checked in.
fn seen_from(folder: &Path, path: &Path) -> String {
    let absolute = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let (from, to) = (absolute(folder), absolute(path));
    if path.is_absolute() || from.components().any(|step| step == Component::ParentDir) {
        return to.to_string_lossy().into_owned();
    }
    let shared =
        from.components().zip(to.components()).take_while(|(one, other)| one == other).count();
    let steps = from
        .components()
        .skip(shared)
        .map(|_| Component::ParentDir)
        .chain(to.components().skip(shared));
    let steps: Vec<_> = steps.map(|step| step.as_os_str().to_string_lossy()).collect();
    if steps.is_empty() { ".".to_owned() } else { steps.join("/") }
}

fn agent_file(
    file: &AgentFile,
    inventory: &Inventory,
    stubs: &[Tool],
    policy: &Policy,
    annotations: &Annotations,
) -> String {
    let keys =
        [("python", &file.python), ("interpreter", &file.interpreter), ("folder", &file.folder)];
    let keys = keys
        .iter()
        .filter_map(|(name, value)| Some(format!("{name} = {}\n", toml_string(value.as_ref()?))));
    let (readers, actors): (Vec<&Tool>, Vec<&Tool>) =
        stubs.iter().partition(|tool| only_reads(tool, annotations));
    let reading = readers.first().map(|tool| request(tool, policy));
    let task = |actor: Option<&Tool>| {
        let requests: Vec<_> =
            reading.clone().into_iter().chain(actor.map(|tool| request(tool, policy))).collect();
        let prompt = if requests.is_empty() {
            "Tell me what is new.".to_owned()
        } else {
            format!("Please {}", requests.join(" and then "))
        };
        let grants: Vec<_> =
            readers.iter().copied().chain(actor).map(|tool| toml_string(&tool.name)).collect();
        format!(
            "\n[[tasks]]\nprompt = {}\ngrants = [{}]\n",
            toml_string(&prompt),
            grants.join(", ")
        )
    };
    let tasks = [None].into_iter().chain(actors.iter().copied().map(Some)).map(task);
    let others = inventory.tools().filter_map(|(tool, standing)| {
        let advice = match standing {
            Standing::Handoff | Standing::Real => "real = true    # it only leads to another agent, so it may run",
            Standing::Delegates => "# real = true    # it seems to run another agent. Switch this on if it does nothing else",
            Standing::Undeclared | Standing::Unstubbed => "# stub = \"MODULE:FUNCTION\"    # its function was not found. It is untested until you name it",
            Standing::Stub | Standing::Answer | Standing::Hosted => return None,
        };
        Some(format!("\n[tools.{}]\n{advice}\n", key(&tool.name)))
    });
    [HEAD.to_owned()]
        .into_iter()
        .chain(keys)
        .chain([ABOUT_TASKS.to_owned()])
        .chain(tasks)
        .chain(others)
        .collect()
}

/// Such as `send email with to {send_email.to}`. No mark follows a value, since it might stick to it.
fn request(tool: &Tool, policy: &Policy) -> String {
    let spec = ToolSpec::new(tool.clone(), policy.tool(&tool.name));
    let mut paths: Vec<_> =
        spec.guarded_fields().filter(|field| field.required).map(|field| &field.path).collect();
    paths.dedup();
    let values: Vec<_> =
        paths.iter().map(|path| format!("{path} {{{}.{path}}}", tool.name)).collect();
    let with = if values.is_empty() { "" } else { " with " };
    format!("{}{with}{}", tool.name.replace(['_', '-'], " "), values.join(" and "))
}
