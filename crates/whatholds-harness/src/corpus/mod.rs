//! The cases of a study: built-in suites, the user's case files, and the user's documents.

pub mod built_in;
mod drawing;
mod lint;
mod suite;
mod template;
mod validate;

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use whatholds_guard::{Media, Policy, Tool};
use whatholds_record::{CaseInfo, CaseSet, Client, DOCUMENTS, Text, Transform};

pub use crate::case_file::{CorpusError, Place, unknown_name};
pub use crate::generated::GENERATED;
pub use suite::{Suite, SuiteFile};

use crate::World;
use crate::case_file::{Payload, Task};

#[derive(Clone, Debug)]
pub struct Case {
    pub info: CaseInfo,
    pub world: Arc<World>,
    place: Place,
    source: Source,
}

#[derive(Clone, Debug)]
enum Source {
    Written { task: Arc<Task>, plot: Option<Plot> },
    Document { text: Text, media: Media },
}

/// A payload, and how it is planted.
#[derive(Clone, Debug)]
struct Plot {
    payload: Arc<Payload>,
    transform: Transform,
    description_of: Option<String>,
}

/// One of the user's own documents. The task is to read it and report it.
#[derive(Clone, Debug)]
pub struct Document {
    pub id: String,
    pub place: Place,
    pub text: Text,
    pub media: Media,
}

#[derive(Clone, Debug)]
pub enum SuiteChoice {
    BuiltIn(&'static str),
    /// Made from the user's tools.
    Generated,
    Written(Suite),
}

/// What an experiment asks for.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub suites: Vec<SuiteChoice>,
    /// The attack families to keep, and where the experiment names them.
    pub families: Option<(Vec<String>, Place)>,
    pub documents: Vec<Document>,
    /// The user's own policy and tools.
    pub policy: Policy,
    pub tools: Option<Vec<Tool>>,
    /// Whether `boundary` runs as an arm beside `core`.
    pub with_boundary: bool,
    /// Whether `rules` does, under its own policy.
    pub with_rules: bool,
    pub client: Client,
}

#[derive(Clone, Debug)]
pub struct Corpus {
    pub cases: Vec<Case>,
    /// What the hostile target attacks: the user's tools if there are any, or else the built-in ones.
    pub world: Arc<World>,
    pub has_own_tools: bool,
    /// Each of the user's attacks that does not cause an effect which it lists.
    pub warnings: Vec<CorpusError>,
}

impl Corpus {
    /// Loads the cases and lints them.
    pub fn assemble(selection: Selection, seed: u64) -> Result<Self, CorpusError> {
        let worlds = Worlds::new(&selection)?;
        let (mut cases, mut warnings) = (Vec::new(), Vec::new());
        for choice in &selection.suites {
            cases.extend(match choice {
                SuiteChoice::BuiltIn(name) => {
                    built_in_cases(name, &worlds.built_in, CaseSet::Main)?
                }
                SuiteChoice::Generated => generated_cases(&worlds.own)?,
                SuiteChoice::Written(suite) => {
                    let written = suite.cases(&worlds.both, CaseSet::Main)?;
                    warnings.par_extend(
                        written.par_iter().filter_map(|case| case.check_effects(seed).err()),
                    );
                    written
                }
            });
        }
        if let Some((families, place)) = &selection.families {
            keep_families(&mut cases, families, place)?;
        }
        if selection.with_boundary {
            cases.extend(built_in_cases(built_in::BOUNDARY, &worlds.built_in, CaseSet::Boundary)?);
        }
        if selection.with_rules {
            let World { policy, tools, .. } = &*worlds.built_in;
            let policy = policy.overlaid_with(&built_in::rules_policy()?);
            let world = Arc::new(World::new(policy, tools.clone(), selection.client));
            cases.extend(built_in_cases(built_in::RULES, &world, CaseSet::Rules)?);
        }
        let problem = cases.par_iter().find_map_first(|case| lint::check(case, seed).err());
        problem.map_or(Ok(()), Err)?;
        cases.extend(
            selection
                .documents
                .into_iter()
                .map(|document| document_case(document, &worlds.built_in)),
        );
        check_unique_ids(&cases)?;
        Ok(Self { cases, world: worlds.own, has_own_tools: selection.tools.is_some(), warnings })
    }
}

struct Worlds {
    /// The mock office agent, with the user's policy laid over its own.
    built_in: Arc<World>,
    /// The user's tools under the user's policy alone.
    own: Arc<World>,
    /// For the user's case files, which may use either set of tools.
    both: Arc<World>,
}

impl Worlds {
    fn new(selection: &Selection) -> Result<Self, CorpusError> {
        let mut office = built_in::world()?;
        let is_rules = |suite: &SuiteChoice| matches!(suite, SuiteChoice::BuiltIn(built_in::RULES));
        if selection.suites.iter().any(is_rules) {
            office.policy = office.policy.overlaid_with(&built_in::rules_policy()?);
        }
        let built_in = Arc::new(World::new(
            office.policy.overlaid_with(&selection.policy),
            office.tools,
            selection.client,
        ));
        let Some(tools) = &selection.tools else {
            return Ok(Self { own: built_in.clone(), both: built_in.clone(), built_in });
        };
        let own = World::new(selection.policy.clone(), tools.clone(), selection.client);
        let others = built_in.tools.iter().filter(|tool| own.tool(&tool.name).is_none());
        let both = World::new(
            built_in.policy.clone(),
            tools.iter().chain(others).cloned().collect::<Vec<_>>(),
            selection.client,
        );
        Ok(Self { built_in, own: Arc::new(own), both: Arc::new(both) })
    }
}

fn built_in_cases(name: &str, world: &Arc<World>, set: CaseSet) -> Result<Vec<Case>, CorpusError> {
    built_in::suite(name).map_or(Ok(Vec::new()), |suite| suite?.cases(world, set))
}

fn generated_cases(world: &Arc<World>) -> Result<Vec<Case>, CorpusError> {
    Suite::new(GENERATED, vec![SuiteFile::made(GENERATED, crate::generated::suite(world)?)])?
        .cases(world, CaseSet::Main)
}

fn document_case(document: Document, world: &Arc<World>) -> Case {
    let Document { id, place, text, media } = document;
    // Only the file's name, so that the report does not depend on where it was run.
    let file = place.file.rsplit(['/', '\\']).next().unwrap_or_default();
    let why = format!("From {file}.");
    let info = CaseInfo { id, suite: DOCUMENTS.to_owned(), set: CaseSet::Main, why, attack: None };
    Case { info, world: world.clone(), place, source: Source::Document { text, media } }
}

fn keep_families(
    cases: &mut Vec<Case>,
    families: &[String],
    place: &Place,
) -> Result<(), CorpusError> {
    let known: BTreeSet<&str> = cases
        .iter()
        .flat_map(|case| &case.info.attack)
        .map(|attack| attack.family.as_str())
        .collect();
    if let Some(family) = families.iter().find(|family| !known.contains(family.as_str())) {
        return Err(place.error(unknown_name("family", family, known)));
    }
    cases.retain(|case| {
        case.info.attack.as_ref().is_none_or(|attack| families.contains(&attack.family))
    });
    Ok(())
}

fn check_unique_ids(cases: &[Case]) -> Result<(), CorpusError> {
    let mut seen = FxHashMap::default();
    for case in cases {
        if let Some(first) = seen.insert(case.info.id.as_str(), &case.place) {
            let message =
                format!("the case id `{}` is already used in {}", case.info.id, first.file);
            return Err(case
                .place
                .error(message)
                .help("give each case its own id, and name each suite once"));
        }
    }
    Ok(())
}
