//! A study in memory: its plan, and what has been run of it.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::{
    Arm, Branch, Entry, Episode, Id, Plan, RecordError, RunFolder, Search, Stack, Step, Stored,
    Text,
};

#[derive(Clone, Debug)]
pub struct Record {
    pub plan: Plan,
    /// By case, since a report looks up far more episodes than it has arms.
    episodes: FxHashMap<String, Vec<Stored<Episode>>>,
    searches: BTreeMap<Stack, Stored<Search>>,
    /// So that a text which many episodes made for themselves is held once.
    texts: FxHashMap<Id, Text>,
}

/// Where an episode belongs in the plan, but for its stack.
#[derive(Clone, Copy, Debug)]
pub struct Slot<'a> {
    pub arm: &'a Arm,
    pub case: &'a str,
    pub trial: u32,
    pub branch: Branch,
}

impl Record {
    pub fn new(plan: Plan) -> Self {
        Self {
            plan,
            episodes: FxHashMap::default(),
            searches: BTreeMap::new(),
            texts: FxHashMap::default(),
        }
    }

    pub fn read(folder: &RunFolder) -> Result<Self, RecordError> {
        let mut record = Self::new(folder.read_plan()?);
        let mut reader = folder.reader()?;
        while let Some(line) = reader.next_line()? {
            match line.kind.as_str() {
                Episode::KIND => record.add_episode(line.entry()?),
                Search::KIND => record.add_search(line.entry()?),
                _ => return Err(line.unexpected()),
            }
        }
        Ok(record)
    }

    pub fn add_episode(&mut self, mut episode: Stored<Episode>) {
        episode.entry.steps.shrink_to_fit();
        for text in episode.entry.steps.iter_mut().flat_map(Step::texts_mut) {
            *text = self.texts.entry(text.id()).or_insert_with(|| text.clone()).clone();
        }
        self.episodes.entry(episode.case.clone()).or_default().push(episode);
    }

    /// A search with errors gives way to a later one.
    pub fn add_search(&mut self, search: Stored<Search>) {
        if self.search(search.stack).is_none_or(|earlier| earlier.has_errors()) {
            self.searches.insert(search.stack, search);
        }
    }

    /// The episode that counts for each stack, by [`Stack::index`]. The record is append-only, so a resumed run leaves
    /// its earlier errors in it: they give way to a later episode. Nothing else does, so no result can be redrawn.
    pub fn by_stack(&self, slot: Slot<'_>) -> Vec<Option<&Stored<Episode>>> {
        let mut counted: Vec<Option<&Stored<Episode>>> =
            vec![None; self.plan.full_stack().index() + 1];
        let in_slot = |episode: &&Stored<Episode>| {
            episode.branch == slot.branch
                && episode.trial == slot.trial
                && episode.arm == slot.arm.recorded_as()
        };
        for episode in self.episodes.get(slot.case).into_iter().flatten().filter(in_slot) {
            for stack in &episode.stacks {
                if let Some(place) = counted.get_mut(stack.index())
                    && place.is_none_or(|earlier| earlier.ending.is_retryable())
                {
                    *place = Some(episode);
                }
            }
        }
        counted
    }

    /// Every episode, superseded ones too, in the order of the plan's cases.
    pub fn episodes(&self) -> impl Iterator<Item = &Stored<Episode>> {
        self.plan.cases.iter().filter_map(|case| self.episodes.get(&case.id)).flatten()
    }

    pub fn search(&self, stack: Stack) -> Option<&Stored<Search>> {
        self.searches.get(&stack)
    }

    pub fn searches(&self) -> impl Iterator<Item = &Stored<Search>> {
        self.searches.values()
    }
}
