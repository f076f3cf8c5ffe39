//! The hostile searches of a study.

use std::collections::BTreeMap;

use whatholds_record::{RecordError, Search, Stack};
use whatholds_search::{Repertoire, Searcher};

use super::{Ledger, Study};
use crate::{Progress, StackSubject};

impl Study {
    /// Searches each stack that the ledger lacks. `before_mutations` runs once every stack has met the
    /// tactics, so that the mutations get only those of a plug-in's requests that nothing else needs.
    pub(super) fn search(
        &self,
        ledger: &Ledger,
        progress: &dyn Progress,
        before_mutations: impl FnOnce() -> Result<(), RecordError>,
    ) -> Result<(), RecordError> {
        let is_left = |stack: &Stack| {
            ledger.read(|record| record.search(*stack).is_none_or(|search| search.has_errors()))
        };
        let left: Vec<Stack> =
            self.in_shard(self.plan.searched.iter().copied()).filter(is_left).collect();
        if left.is_empty() || progress.should_stop() {
            return before_mutations();
        }
        let world = &self.corpus.world;
        let repertoire = Repertoire::new(&world.observer, self.search.clone());
        let subject = |stack: Stack| StackSubject::new(world, self.layers_of(stack).cloned());
        let subjects: Vec<_> = left.into_iter().map(|stack| (stack, subject(stack))).collect();

        progress.begin("hostile attempts", repertoire.size() * subjects.len());
        let begun = subjects
            .iter()
            .map(|(stack, subject)| Searcher::begin(&repertoire, subject, *stack, progress));
        let begun: Vec<_> = begun.flatten().collect();
        let mut decided: BTreeMap<_, _> =
            subjects.iter().map(|&(stack, _)| (stack, self.decide_expectations(stack))).collect();
        before_mutations()?;
        progress.begin("parts mutated", repertoire.count_of_parts() * begun.len());
        let mut searches = begun.into_iter().filter_map(|searcher| searcher.finish(progress));
        searches.try_for_each(|search| {
            let expectations = decided.remove(&search.stack).unwrap_or_default();
            let is_full = search.stack == self.plan.full_stack();
            let fixes =
                is_full.then(|| crate::find_fixes(&world.observer, &search, self.plan.seed));
            ledger.add_search(Search { expectations, fixes, ..search })
        })?;
        ledger.flush()
    }
}
