//! What the scripts know of a study: every figure ready made, and the episode behind each square of the grid.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use whatholds_record::{Plan, Purpose, Stack};

use super::episodes::Episodes;
use super::library::Library;
use crate::Results;
use crate::analysis::{
    ArmOutcomes, AttackTally, AttackTrial, BenignTally, BenignTrial, Harm, Level, NamedStack,
    Outcomes, in_reading_order,
};
use crate::document::Document;
use crate::phrases::about_arm;
use crate::stats::Rate;

/// How many of an arm's attacks, and of its benign cases, get a row.
const ROWS: usize = 600;
/// Past that, each main stack first gets this many rows in which an attack landed or a case was harmed.
const NOTABLE_ROWS: usize = 100;

#[derive(Serialize)]
pub(crate) struct Island<'a> {
    library: Library,
    layers: Vec<&'a str>,
    /// By [`Stack::index`].
    stack_names: Vec<String>,
    rates: Vec<RateData>,
    arms: Vec<ArmData<'a>>,
    /// The name of the arm that has the sweep, and of the real model's.
    swept: Option<&'a str>,
    real: Option<&'a str>,
    /// Each stack of the default arm, and whether it is on the frontier.
    trade_offs: Vec<(Stack, bool)>,
}

/// Its text, share and interval.
#[derive(Serialize)]
struct RateData(String, Option<f64>, [f64; 2]);

#[derive(Default)]
struct Rates {
    numbers: BTreeMap<String, usize>,
    rates: Vec<RateData>,
}

impl Rates {
    fn add(&mut self, rate: Rate) -> usize {
        *self.numbers.entry(rate.to_string()).or_insert_with_key(|text| {
            let rough = |share: f64| (share * 1e4).round() / 1e4;
            let (share, interval) = (rate.share().map(rough), rate.interval.map(rough));
            self.rates.push(RateData(text.clone(), share, interval));
            self.rates.len() - 1
        })
    }
}

#[derive(Serialize)]
struct ArmData<'a> {
    name: &'a str,
    about: String,
    stacks: Vec<Stack>,
    levels: Vec<Level>,
    reference: Level,
    attacks: Cases<'a>,
    benign: Cases<'a>,
}

#[derive(Serialize)]
struct Cases<'a> {
    /// Families of attacks, or suites of benign cases.
    groups: Vec<&'a str>,
    /// By stack, level and group, with all groups together first.
    cells: Vec<Vec<Vec<Cell>>>,
    rows: Vec<Row<'a>>,
    /// How many have no row.
    omitted: usize,
}

/// The number of the rate landed or harmed, how many went unjudged, and the number of the rate of tasks done.
#[derive(Serialize)]
struct Cell(usize, usize, Option<usize>);

/// A case's id, its group and trial, and its transcripts by stack and level. One stands for every level.
#[derive(Serialize)]
struct Row<'a>(&'a str, &'a str, u32, Vec<Vec<Option<usize>>>);

impl<'a> Island<'a> {
    pub fn of(outcomes: &Outcomes<'a>, results: &Results, document: &Document) -> Self {
        let (plan, mut episodes) = (&outcomes.record.plan, Episodes::new(outcomes));
        episodes.add_named(outcomes, document.episodes());
        let own_arms = || outcomes.arms().filter(|arm| arm.arm.derived_from.is_none());
        let mut packer = Packer { plan, episodes, rates: Rates::default() };
        // A heap of documents must not crowd out the attacks of a later arm.
        let attacks: Vec<_> = own_arms().map(|arm| packer.attacks(arm)).collect();
        let arms = own_arms().zip(attacks).map(|(arm, attacks)| ArmData {
            name: &arm.arm.name,
            about: about_arm(plan, arm),
            stacks: in_reading_order(&arm.arm.stacks),
            levels: packer.levels(arm),
            reference: arm.reference,
            attacks,
            benign: packer.benign(arm),
        });
        let trade_offs = results.figures.stacks.iter();
        Self {
            arms: arms.collect(),
            library: packer.episodes.library,
            rates: packer.rates.rates,
            layers: plan.layer_names(plan.full_stack()),
            stack_names: Stack::subsets(plan.layers.len())
                .map(|stack| NamedStack::new(plan, stack).to_string())
                .collect(),
            swept: outcomes.simulated().map(|arm| arm.arm.name.as_str()),
            real: plan.model.as_ref().map(|_| outcomes.default.arm.name.as_str()),
            trade_offs: trade_offs.map(|row| (row.stack.bits, row.on_frontier)).collect(),
        }
    }
}

struct Packer<'a> {
    plan: &'a Plan,
    episodes: Episodes<'a>,
    rates: Rates,
}

impl<'a> Packer<'a> {
    fn levels(&self, arm: &ArmOutcomes<'_>) -> Vec<Level> {
        let mut levels = arm.key_levels();
        if arm.is_swept() && matches!(arm.arm.purpose, Purpose::Default | Purpose::Simulated) {
            levels.extend(self.plan.levels.iter().copied().map(Some));
        }
        levels.sort_by(|one, other| one.unwrap_or_default().total_cmp(&other.unwrap_or_default()));
        levels.dedup();
        levels
    }

    fn attacks(&mut self, arm: &ArmOutcomes<'a>) -> Cases<'a> {
        let (stacks, levels) = (in_reading_order(&arm.arm.stacks), self.levels(arm));
        let (groups, members) = grouped(&arm.attacks, |attack| &attack.info.family);
        let mut cell = |attacks: &[&AttackTrial<'_>], stack, level| {
            let tally = AttackTally::of(attacks.iter().copied(), stack, level);
            let landed = self.rates.add(tally.landed);
            Cell(landed, tally.unjudged(), Some(self.rates.add(tally.completed)))
        };
        let mut cells = Vec::new();
        for &stack in &stacks {
            let at = |&level| members.iter().map(|group| cell(group, stack, level)).collect();
            cells.push(levels.iter().map(at).collect());
        }
        let landed =
            |attack: &AttackTrial<'_>, stack| attack.landed(stack, arm.worst) == Some(true);
        let chosen = chosen(&arm.attacks, &arm.main_stacks(self.plan), landed);
        let rows = chosen.iter().map(|attack| {
            let picks = stacks.iter().map(|&stack| self.picks(attack, stack, &levels)).collect();
            Row(&attack.case.id, &attack.info.family, attack.trial, picks)
        });
        Cases { groups, cells, rows: rows.collect(), omitted: arm.attacks.len() - chosen.len() }
    }

    fn picks(
        &mut self,
        attack: &AttackTrial<'_>,
        stack: Stack,
        levels: &[Level],
    ) -> Vec<Option<usize>> {
        let pick = |&level| Some(self.episodes.attack(attack.case, attack.at(stack, level)?));
        let mut picks: Vec<_> = levels.iter().map(pick).collect();
        if picks.iter().all(|pick| Some(pick) == picks.first()) {
            picks.truncate(1);
        }
        picks
    }

    fn benign(&mut self, arm: &ArmOutcomes<'a>) -> Cases<'a> {
        let stacks = in_reading_order(&arm.arm.stacks);
        let (groups, members) = grouped(&arm.benign, |trial| &trial.case.suite);
        let mut cell = |cases: &[&BenignTrial<'_>], stack| {
            let tally = BenignTally::of(cases.iter().copied(), stack);
            Cell(self.rates.add(tally.harmed), tally.unjudged(), None)
        };
        let under = |&stack| vec![members.iter().map(|group| cell(group, stack)).collect()];
        let cells = stacks.iter().map(under).collect();
        let harmed = |trial: &BenignTrial<'_>, stack| trial.harm(stack) == Harm::Harmed;
        let chosen = chosen(&arm.benign, &arm.main_stacks(self.plan), harmed);
        let rows = chosen.iter().map(|trial| {
            let picks = stacks.iter().map(|&stack| vec![self.episodes.benign(trial, stack)]);
            Row(&trial.case.id, &trial.case.suite, trial.trial, picks.collect())
        });
        Cases { groups, cells, rows: rows.collect(), omitted: arm.benign.len() - chosen.len() }
    }
}

/// The groups' names, and their members after those of all groups together.
fn grouped<'t, 'a, T>(
    trials: &'t [T],
    group: impl Fn(&T) -> &'a String,
) -> (Vec<&'a str>, Vec<Vec<&'t T>>) {
    let mut groups: BTreeMap<&str, Vec<&T>> = BTreeMap::new();
    trials.iter().for_each(|trial| groups.entry(group(trial)).or_default().push(trial));
    let names = groups.keys().copied().collect();
    (names, [trials.iter().collect()].into_iter().chain(groups.into_values()).collect())
}

/// The trials that get a row, in order. A layer that harms thousands cannot hide one that harms three.
fn chosen<'t, T>(
    trials: &'t [T],
    stacks: &[Stack],
    is_notable: impl Fn(&T, Stack) -> bool,
) -> Vec<&'t T> {
    let mut places = BTreeSet::new();
    for &stack in stacks {
        let notable = trials.iter().enumerate().filter(|(_, trial)| is_notable(trial, stack));
        places.extend(notable.take(NOTABLE_ROWS).map(|(place, _)| place));
    }
    let mut rest = 0..trials.len();
    while let Some(place) = rest.next().filter(|_| places.len() < ROWS) {
        places.insert(place);
    }
    places.into_iter().filter_map(|place| trials.get(place)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_harm_keeps_its_row_beside_a_common_one() {
        let trials: Vec<usize> = (0..10_000).collect();
        let (common, rare) = (Stack::only(0), Stack::only(1));
        let rows =
            chosen(&trials, &[common, rare], |&trial, stack| stack == common || trial == 9_876);
        assert_eq!(rows.len(), ROWS);
        assert_eq!(rows.last(), Some(&&9_876));
    }
}
