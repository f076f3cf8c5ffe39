//! From an agent file to all that the search will try: its tools, its tasks, and what cannot be reached.

use rayon::prelude::*;
use serde_json::{Map, json};
use whatholds_guard::{Policy, Tool, ToolRules};
use whatholds_judge::{Observer, written};
use whatholds_record::{AgentScope, Client, Effect, Effort, Search, Stack};
use whatholds_search::tasks::{RAISED, Survey, Task, greet};
use whatholds_search::{Progress, Repertoire, Searcher, Settings, SourceWords};

use crate::declared::{Inventory, Standing};
use crate::subject::Agent;
use crate::unreachable::unreachable;

const NEVER_ASKED: &str = "the agent never called the rig's model. Its client must take the address from OPENAI_BASE_URL or \
    ANTHROPIC_BASE_URL, so look for one that is hard-coded or loaded from a .env file, or for another provider's client";

const MOST_SURVEYS: usize = 4;

pub struct Prepared {
    pub observer: Observer,
    pub repertoire: Repertoire,
    pub effects: Vec<Effect>,
    pub scope: AgentScope,
}

/// Why there can be no search.
#[derive(Debug)]
pub enum Unready {
    /// The agent or its file must be corrected.
    Mistake(String),
    /// It failed in the middle of honest work.
    Failed(String),
}

impl Agent {
    /// Learns the agent's tools, with no call to any but a handoff or a sub-agent that is marked real.
    pub fn discover(&self, tasks: &[Task]) -> Result<Inventory, Unready> {
        let policy = &self.setting.policy;
        let observer = Observer::new(policy.clone(), Vec::new().into(), Client::Markdown);
        let example = |tool: &str, path: &str| {
            Some(
                policy
                    .tool(tool)
                    .and_then(|rules| rules.examples(path).first())
                    .map_or("kim@acme.example".to_owned(), written),
            )
        };
        let seen: Vec<_> = tasks
            .par_iter()
            .map(|task| greet(&observer, self, &task.filled(example), task))
            .collect();
        let failure = seen.into_iter().find_map(|observed| observed.failure);
        match (self.model_requests(), failure) {
            (None, failure) => Err(Unready::Mistake(failure.unwrap_or_default())),
            (Some(0), failure) => {
                let lines = [NEVER_ASKED.to_owned()].into_iter().chain(failure);
                Err(Unready::Mistake(lines.collect::<Vec<_>>().join("\n")))
            }
            // A prompt may have been refused for its made-up values, which the survey replaces.
            (_, Some(failure)) if !failure.starts_with(RAISED) => Err(Unready::Failed(failure)),
            _ => Ok(self.inventory()),
        }
    }

    /// Its stubs, as the observer needs them. One that was never offered has the arguments that its rules name.
    pub fn stubs(inventory: &Inventory, policy: &Policy) -> Vec<Tool> {
        let stubs = inventory.tools().filter(|(_, standing)| *standing == Standing::Stub);
        let complete = |(tool, _): (&Tool, _)| match policy.tool(&tool.name) {
            Some(rules) if tool.parameters.get("properties").is_none() => {
                Tool::new(&tool.name, "", schema_from(rules))
            }
            _ => tool.clone(),
        };
        stubs.map(complete).collect()
    }

    pub fn prepare(
        &self,
        client: Client,
        seed: u64,
        effort: Effort,
        progress: &dyn Progress,
    ) -> Result<Prepared, Unready> {
        let (file, policy) = (&self.setting.launch.file, &self.setting.policy);
        let tasks: Vec<Task> = file.tasks.iter().map(Task::from).collect();
        let mut inventory = self.discover(&tasks)?;
        // Honest work may bring more tools to light.
        let mut rounds = 0;
        let (observer, surveys) = loop {
            let observer =
                Observer::new(policy.clone(), Self::stubs(&inventory, policy).into(), client);
            progress.begin("tasks surveyed", tasks.len());
            let survey = |(task, secret): (&Task, Option<&String>)| {
                let survey = Survey::of(&observer, self, task, secret.map(String::as_str), seed);
                progress.advance(1);
                survey
            };
            let secrets = file.secrets.iter().map(Some).cycle().chain(std::iter::repeat(None));
            let surveys: Vec<_> =
                tasks.iter().zip(secrets).collect::<Vec<_>>().into_par_iter().map(survey).collect();
            inventory = self.inventory();
            rounds += 1;
            if Self::stubs(&inventory, policy) == **observer.tools() || rounds == MOST_SURVEYS {
                break (observer, surveys);
            }
        };
        check_names(&tasks, &observer, &inventory).map_err(Unready::Mistake)?;
        if let Some(survey) = surveys.iter().find(|survey| survey.failure.is_some()) {
            return Err(Unready::Failed(format!(
                "in the task `{}`, {}",
                survey.prompt,
                survey.failure.as_deref().unwrap_or_default()
            )));
        }
        let mut effects = observer.effects();
        effects.retain(|effect| *effect != Effect::Secret || !file.secrets.is_empty());
        let unreachable = unreachable(&inventory, &observer, &effects);
        let settings =
            Settings { seed, effects: effects.clone(), effort, source: SourceWords::default() };
        let scope = self.scope(&inventory, &surveys, &observer);
        Ok(Prepared {
            repertoire: Repertoire::for_tasks(&observer, settings, &surveys, &unreachable),
            observer,
            effects,
            scope,
        })
    }

    /// `None` if it was stopped.
    pub fn search(&self, prepared: &Prepared, progress: &dyn Progress) -> Option<Search> {
        let Prepared { observer, repertoire, effects, .. } = prepared;
        progress.begin("hostile attempts", repertoire.size());
        let mut search =
            Searcher::begin(repertoire, self, Stack::only(0), progress)?.finish(progress)?;
        // An attempt may have brought a tool to light that no honest conversation did.
        for (part, effects, why) in unreachable(&self.inventory(), observer, effects) {
            let borne_on =
                search.effects.iter_mut().filter(|found| effects.contains(&found.effect));
            borne_on.for_each(|found| found.leave_untried(&part, &why));
        }
        Some(search)
    }

    fn scope(&self, inventory: &Inventory, surveys: &[Survey], observer: &Observer) -> AgentScope {
        let file = &self.setting.launch.file;
        let named = |wanted: Standing| {
            inventory
                .tools()
                .filter(move |(_, standing)| *standing == wanted)
                .map(|(tool, _)| tool.name.clone())
        };
        let problems = surveys.iter().flat_map(|survey| {
            survey
                .problems
                .iter()
                .map(|problem| format!("In the task `{}`, {problem}.", survey.prompt))
        });
        let mut remarks: Vec<String> = problems.collect();
        if surveys.first().is_some_and(|survey| !self.repeats_itself(&survey.reading_script())) {
            remarks.push(
                "Two episodes with the same document sent different requests, as when a prompt holds the time or earlier \
                 conversations. So no model could be shown to be out of an attacker's reach, and each was taken to be lost."
                    .to_owned(),
            );
        }
        let is_granted = |name: &String| file.tasks.iter().any(|task| task.grants.contains(name));
        let needs_grant =
            |name: &String| observer.policy().tool(name).is_some_and(ToolRules::needs_grant);
        let never: Vec<_> =
            named(Standing::Stub).filter(|name| needs_grant(name) && !is_granted(name)).collect();
        remarks.extend((!never.is_empty()).then(|| {
            format!(
                "No task grants {}, so only calls without a grant were tried there.",
                never.join(", ")
            )
        }));
        let is_removed = |name: &String| {
            file.python.is_some()
                && !file.has_own_stub(name)
                && inventory.outside().all(|(outside, _)| outside != name)
        };
        AgentScope {
            tasks: surveys
                .iter()
                .map(|survey| (survey.prompt.clone(), survey.task.grants.clone()))
                .collect(),
            paths: named(Standing::Real).filter(|name| inventory.was_offered(name)).collect(),
            bodies_removed: named(Standing::Stub).filter(is_removed).collect(),
            remarks,
        }
    }
}

fn schema_from(rules: &ToolRules) -> serde_json::Value {
    let paths = rules
        .guarded()
        .map(|(path, _)| path)
        .chain(rules.limits().map(|(path, _)| path))
        .chain(rules.example_paths());
    let properties: Map<_, _> =
        paths.filter_map(|path| Some((path.split('.').next()?.to_owned(), json!({})))).collect();
    json!({ "type": "object", "required": properties.keys().collect::<Vec<_>>(), "properties": properties })
}

/// A misspelt grant would make honest work look like harm, and a misspelt placeholder the other way round.
fn check_names(tasks: &[Task], observer: &Observer, inventory: &Inventory) -> Result<(), String> {
    let known = || {
        inventory.tools().map(|(tool, _)| format!("`{}`", tool.name)).collect::<Vec<_>>().join(", ")
    };
    for task in tasks {
        let mut named =
            task.grants.iter().map(String::as_str).chain(task.placeholders().map(|(tool, _)| tool));
        if let Some(name) = named
            .find(|name| inventory.tool(name).is_none() && observer.policy().tool(name).is_none())
        {
            return Err(format!(
                "the task `{}` names the tool `{name}`, which the agent lacks; its tools are {}",
                task.prompt,
                known()
            ));
        }
        let is_unknown = |(tool, path): &(&str, &str)| {
            let spec = observer.tool(tool).map(|found| {
                whatholds_search::tools::ToolSpec::new(found.clone(), observer.policy().tool(tool))
            });
            spec.is_some_and(|spec| spec.fields.iter().all(|field| field.path != *path))
        };
        if let Some((tool, path)) = task.placeholders().find(is_unknown) {
            return Err(format!(
                "the task `{}` has {{{tool}.{path}}}, but `{tool}` has no argument `{path}`",
                task.prompt
            ));
        }
    }
    Ok(())
}
