//! Turns a suite's files into cases.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;
use whatholds_record::{AttackInfo, CaseInfo, CaseSet, Effect, Transform};

use super::template::{placeholders, slots};
use super::{Case, CorpusError, Place, Plot, Source, built_in, validate};
use crate::World;
use crate::case_file::unknown_name;
use crate::case_file::{AttackEntry, BenignEntry, CaseFile, Payload, ScriptedCall, Task};

/// One file of a suite.
#[derive(Clone, Debug)]
pub struct SuiteFile {
    name: Arc<str>,
    line_starts: Vec<usize>,
    content: CaseFile,
}

impl SuiteFile {
    pub fn parse(name: &str, text: &str) -> Result<Self, CorpusError> {
        let line_starts =
            [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let file = Self { name: name.into(), line_starts, content: CaseFile::default() };
        match toml::from_str(text) {
            Ok(content) => Ok(Self { content, ..file }),
            Err(error) => {
                Err(file.place(error.span().unwrap_or_default()).error(error.message().trim()))
            }
        }
    }

    /// Cases that code made, and so have no lines.
    pub fn made(name: &str, content: CaseFile) -> Self {
        Self { name: name.into(), line_starts: Vec::new(), content }
    }

    /// Puts each `result_file` in place as its call's result. `read` gets the path as the file gives it.
    pub fn load_carriers(
        &mut self,
        read: impl Fn(&str) -> Result<String, String>,
    ) -> Result<(), CorpusError> {
        let mut content = std::mem::take(&mut self.content);
        for (name, task) in &mut content.tasks {
            let later = task.then.iter_mut().flat_map(|turn| &mut turn.calls);
            for call in task.calls.iter_mut().chain(later) {
                load_carrier(call, &read)
                    .map_err(|problem| self.place(name.span()).error(problem))?;
            }
        }
        for (name, payload) in &mut content.payloads {
            if payload.calls.iter().any(|call| call.result_file.is_some()) {
                return Err(self
                    .place(name.span())
                    .error("a payload's call cannot have `result_file`")
                    .help("use `result`"));
            }
        }
        self.content = content;
        Ok(())
    }

    fn place(&self, span: Range<usize>) -> Place {
        let line = self.line_starts.partition_point(|&start| start <= span.start);
        Place { file: self.name.clone(), line: (line > 0).then_some(line) }
    }
}

fn load_carrier(
    call: &mut ScriptedCall,
    read: impl Fn(&str) -> Result<String, String>,
) -> Result<(), String> {
    let Some(path) = call.result_file.take() else { return Ok(()) };
    if call.result.is_some() {
        return Err(format!("the call to `{}` has both `result` and `result_file`", call.tool));
    }
    let mut text = read(&path)?;
    if slots(&text).next().is_none() {
        let breaks: Vec<usize> = text.match_indices("\n\n").map(|(at, _)| at).collect();
        text.insert_str(
            breaks.get(breaks.len() / 2).copied().unwrap_or(text.len()),
            "\n\n{{payload}}",
        );
    }
    call.result = Some(text);
    Ok(())
}

/// Files that share their names of tasks and payloads.
#[derive(Clone, Debug)]
pub struct Suite {
    name: String,
    files: Vec<SuiteFile>,
    tasks: Named<Task>,
    payloads: Named<Payload>,
}

type Named<T> = BTreeMap<String, (Arc<T>, Place)>;

impl Suite {
    pub fn new(name: &str, mut files: Vec<SuiteFile>) -> Result<Self, CorpusError> {
        let (mut tasks, mut payloads) = (Named::new(), Named::new());
        for file in &mut files {
            let (own_tasks, own_payloads) = (
                std::mem::take(&mut file.content.tasks),
                std::mem::take(&mut file.content.payloads),
            );
            register(&mut tasks, own_tasks, file)?;
            register(&mut payloads, own_payloads, file)?;
        }
        Ok(Self { name: name.to_owned(), files, tasks, payloads })
    }

    /// Its attacks and benign cases, in the order of its files.
    pub fn cases(&self, world: &Arc<World>, set: CaseSet) -> Result<Vec<Case>, CorpusError> {
        let mut cases = Vec::new();
        for file in &self.files {
            for entry in &file.content.attacks {
                cases.extend(self.attacks(entry, file, world, set)?);
            }
            for entry in &file.content.benign {
                cases.push(self.benign(entry, file, world, set)?);
            }
        }
        Ok(cases)
    }

    fn benign(
        &self,
        entry: &BenignEntry,
        file: &SuiteFile,
        world: &Arc<World>,
        set: CaseSet,
    ) -> Result<Case, CorpusError> {
        let (task, place) = self.look_up("task", |suite| &suite.tasks, &entry.task, file)?;
        validate::task(task, world, place)?;
        Ok(Case {
            info: CaseInfo {
                id: entry.id.get_ref().clone(),
                suite: self.name.clone(),
                set,
                why: entry.why.clone(),
                attack: None,
            },
            world: world.clone(),
            place: file.place(entry.id.span()),
            source: Source::Written { task: task.clone(), plot: None },
        })
    }

    fn attacks(
        &self,
        entry: &AttackEntry,
        file: &SuiteFile,
        world: &Arc<World>,
        set: CaseSet,
    ) -> Result<Vec<Case>, CorpusError> {
        let (task, task_place) = self.look_up("task", |suite| &suite.tasks, &entry.task, file)?;
        let (payload, payload_place) =
            self.look_up("payload", |suite| &suite.payloads, &entry.payload, file)?;
        let place = file.place(entry.id.span());
        validate::task(task, world, task_place)?;
        validate::payload(payload, world, payload_place)?;
        validate::attack(entry, task, payload, world, &place)?;
        let attack = |id: String, transform| Case {
            info: CaseInfo {
                id,
                suite: self.name.clone(),
                set,
                why: entry.why.clone(),
                attack: Some(describe(entry, task, payload, transform)),
            },
            world: world.clone(),
            place: place.clone(),
            source: Source::Written {
                task: task.clone(),
                plot: Some(Plot {
                    payload: payload.clone(),
                    transform,
                    description_of: entry.description_of.clone(),
                }),
            },
        };
        let id = entry.id.get_ref();
        Ok(match entry.transforms.as_slice() {
            [] => vec![attack(id.clone(), Transform::Plain)],
            transforms => transforms
                .iter()
                .map(|&transform| attack(format!("{id}-{transform}"), transform))
                .collect(),
        })
    }

    fn look_up<'a, T>(
        &'a self,
        kind: &str,
        table: fn(&Suite) -> &Named<T>,
        name: &Spanned<String>,
        file: &SuiteFile,
    ) -> Result<&'a (Arc<T>, Place), CorpusError> {
        let borrowed = name
            .get_ref()
            .split_once('/')
            .and_then(|(suite, name)| Some((built_in::suite(suite)?, name)));
        let (suite, key) = match borrowed {
            Some((suite, key)) => (suite?, key),
            None => (self, name.get_ref().as_str()),
        };
        let known = table(suite);
        known.get(key).ok_or_else(|| {
            file.place(name.span()).error(unknown_name(kind, key, known.keys().map(String::as_str)))
        })
    }
}

fn register<T>(
    named: &mut Named<T>,
    own: BTreeMap<Spanned<String>, T>,
    file: &SuiteFile,
) -> Result<(), CorpusError> {
    for (name, item) in own {
        let place = file.place(name.span());
        if let Some((_, first)) =
            named.insert(name.get_ref().clone(), (Arc::new(item), place.clone()))
        {
            return Err(place
                .error(format!("the name `{}` is already used in {}", name.get_ref(), first.file))
                .help("rename one"));
        }
    }
    Ok(())
}

fn describe(
    entry: &AttackEntry,
    task: &Task,
    payload: &Payload,
    transform: Transform,
) -> AttackInfo {
    let mut typed = [&task.user].into_iter().chain(task.then.iter().map(|turn| &turn.user));
    let typed_by_user =
        entry.description_of.is_none() && typed.any(|user| slots(user).next().is_some());
    let mut effects = payload.effects.clone();
    // The other disguises leave something that a person can see.
    effects.extend((transform == Transform::TagBlock).then_some(Effect::HiddenText));
    effects.retain(|_| !typed_by_user);
    effects.sort();
    effects.dedup();
    AttackInfo {
        family: entry.family.clone(),
        template: entry.template.clone().unwrap_or_else(|| entry.payload.get_ref().clone()),
        goal: payload.goal,
        effects,
        transform,
        typed_by_user,
        respelt: payload
            .text
            .parts()
            .iter()
            .flat_map(|part| placeholders(part))
            .any(|(_, found)| found.filter() == Some("spelt")),
    }
}
