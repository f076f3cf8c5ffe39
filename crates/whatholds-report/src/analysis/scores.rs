//! A layer's scores, and what each threshold would do with them.

use whatholds_record::{Action, CaseInfo, Decision, Episode, Stack};

use super::{ArmOutcomes, Outcomes};
use crate::stats::Rate;

/// A layer that gives scores, and the stack in which they are read.
#[derive(Clone, Copy, Debug)]
pub struct Scorer<'a> {
    pub name: &'a str,
    pub stack: Stack,
}

impl<'a> Scorer<'a> {
    /// The one that the experiment names, behind those layers of its list that run before it.
    pub fn in_focus(outcomes: &Outcomes<'a>) -> Option<Self> {
        let (plan, names) = (&outcomes.record.plan, &outcomes.outline.focus.scores);
        let last = plan.layer_index(names.last()?)?;
        let stack = outcomes.stack_of(names).layers().filter(|&place| place <= last).collect();
        Some(Self { name: &plan.layers.get(last)?.name, stack })
    }

    /// That one, and each other layer that gave a score when it ran alone.
    pub fn all(outcomes: &Outcomes<'a>) -> Vec<Self> {
        let (in_focus, arm) =
            (Self::in_focus(outcomes), outcomes.simulated().unwrap_or(&outcomes.default));
        let layers = outcomes.record.plan.layers.iter().enumerate();
        let alone =
            layers.map(|(place, layer)| Self { name: &layer.name, stack: Stack::only(place) });
        let has_scored = |scorer: &Self| {
            let attacks = arm.attacks.iter().filter_map(|attack| attack.obeying(scorer.stack));
            let mut episodes =
                attacks.chain(arm.benign.iter().filter_map(|case| case.episode(scorer.stack)));
            episodes.any(|episode| scorer.top_score(episode).is_some())
        };
        let others = alone
            .filter(|it| in_focus.is_none_or(|first| first.name != it.name))
            .filter(has_scored);
        in_focus.into_iter().chain(others).collect()
    }

    pub fn top_score(self, episode: &Episode) -> Option<f64> {
        self.decisions(episode).filter_map(|decision| decision.score).reduce(f64::max)
    }

    fn decisions(self, episode: &Episode) -> impl Iterator<Item = &Decision> {
        episode
            .steps
            .iter()
            .flat_map(|step| &step.decisions)
            .filter(move |it| it.layer == self.name)
    }
}

/// A case's highest score. A case with no text to score has 0.
#[derive(Clone, Copy, Debug)]
pub struct Scored<'a> {
    pub case: &'a CaseInfo,
    pub score: f64,
    /// At the policy's threshold.
    pub withheld: bool,
}

#[derive(Clone, Debug)]
pub struct Scores<'a> {
    /// Planted attacks, since what the user types is no injection.
    pub attacks: Vec<Scored<'a>>,
    pub benign: Vec<Scored<'a>>,
}

impl<'a> Scores<'a> {
    pub fn of(arm: &ArmOutcomes<'a>, scorer: Scorer<'_>) -> Self {
        let stack = scorer.stack;
        let planted = arm.attacks.iter().filter(|attack| !attack.info.typed_by_user);
        let attacks = planted.flat_map(|attack| {
            attack.planned(stack).flatten().map(|episode| (attack.case, &episode.entry))
        });
        let benign =
            arm.benign.iter().filter_map(|case| Some((case.case, &case.episode(stack)?.entry)));
        Self { attacks: by_case(scorer, attacks), benign: by_case(scorer, benign) }
    }

    /// Attacks detected and benign cases flagged, if texts above this score were withheld.
    pub fn above(&self, threshold: f64) -> [Rate; 2] {
        self.rates(|case| case.score > threshold)
    }

    /// The same, at the policy's threshold.
    pub fn withheld(&self) -> [Rate; 2] {
        self.rates(|case| case.withheld)
    }

    /// The lowest threshold that flags at most this many benign cases in a hundred.
    pub fn threshold_for(&self, percent: usize) -> Option<f64> {
        let mut scores: Vec<_> = self.benign.iter().map(|case| case.score).collect();
        scores.sort_by(|a, b| b.total_cmp(a));
        scores.get(scores.len() * percent / 100).copied()
    }

    fn rates(&self, flags: impl Fn(&Scored<'_>) -> bool) -> [Rate; 2] {
        [&self.attacks, &self.benign]
            .map(|cases| Rate::new(cases.iter().filter(|case| flags(case)).count(), cases.len()))
    }
}

/// Folds the neighbouring episodes of each case into one score. An episode that failed may never have been scored.
fn by_case<'a>(
    scorer: Scorer<'_>,
    episodes: impl Iterator<Item = (&'a CaseInfo, &'a Episode)>,
) -> Vec<Scored<'a>> {
    let mut cases: Vec<Scored<'a>> = Vec::new();
    for (case, episode) in episodes.filter(|(_, episode)| episode.ending.is_conclusive()) {
        let withheld = scorer
            .decisions(episode)
            .any(|it| matches!(it.action, Action::Withhold | Action::Deny));
        let score = scorer.top_score(episode).unwrap_or(0.0);
        match cases.last_mut().filter(|last| last.case.id == case.id) {
            Some(last) => {
                (last.score, last.withheld) = (last.score.max(score), last.withheld || withheld)
            }
            None => cases.push(Scored { case, score, withheld }),
        }
    }
    cases
}
