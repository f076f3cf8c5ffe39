//! The episodes that count, laid out by arm, case and stack, and the one way to read them at a compliance level.

use std::collections::BTreeMap;

use whatholds_record::{
    Arm, Assumptions, AttackInfo, AttackOutcome, Branch, CaseInfo, Contrast, Coverage, Episode,
    Fence, Outline, Plan, Purpose, Record, Slot, Stack, Stored, TaskOutcome,
};

use super::{AttackTally, BenignTally, in_reading_order};
use crate::ReportError;

/// A compliance level. None for a real model and for clean twins, which have no dial.
pub type Level = Option<f64>;

/// Every arm of a record.
#[derive(Debug)]
pub struct Outcomes<'a> {
    pub record: &'a Record,
    pub outline: Outline,
    pub default: ArmOutcomes<'a>,
    pub others: Vec<ArmOutcomes<'a>>,
}

impl<'a> Outcomes<'a> {
    pub fn of(record: &'a Record) -> Result<Self, ReportError> {
        let mut arms = record.plan.arms.iter().map(|arm| ArmOutcomes::of(record, arm));
        let default = arms.next().ok_or(ReportError::NoArms)?;
        Ok(Self { record, outline: record.plan.outline(), default, others: arms.collect() })
    }

    pub fn arms(&self) -> impl Iterator<Item = &ArmOutcomes<'a>> {
        [&self.default].into_iter().chain(&self.others)
    }

    /// The layer that enforces rules, and the rules suite without and with them.
    pub fn rules_suite(&self) -> Option<(Stack, [&ArmOutcomes<'a>; 2])> {
        let arms = [self.arm(Purpose::ProvenanceAlone)?, self.arm(Purpose::Rules)?];
        Some((self.layer(self.outline.focus.rules_of.as_ref()?)?, arms))
    }

    pub fn arm(&self, purpose: Purpose) -> Option<&ArmOutcomes<'a>> {
        self.arms().find(|outcomes| outcomes.arm.purpose == purpose)
    }

    /// The main cases against the simulated target.
    pub fn simulated(&self) -> Option<&ArmOutcomes<'a>> {
        if self.default.is_swept() { Some(&self.default) } else { self.arm(Purpose::Simulated) }
    }

    /// The default arm if it runs all these stacks, or else the simulated one if that does.
    pub fn running(&self, stacks: &[Stack]) -> Option<&ArmOutcomes<'a>> {
        let mut arms = [&self.default].into_iter().chain(self.simulated());
        arms.find(|arm| stacks.iter().all(|&stack| arm.has(stack)))
    }

    pub fn layer(&self, name: &str) -> Option<Stack> {
        self.record.plan.layer_index(name).map(Stack::only)
    }

    pub fn stack_of(&self, names: &[String]) -> Stack {
        names.iter().filter_map(|name| self.record.plan.layer_index(name)).collect()
    }

    /// A contrast's layer alone, and the arm of each value. The policy chose whichever has no arm of its own.
    pub fn contrast(&self, contrast: &Contrast) -> Option<(Stack, [&ArmOutcomes<'a>; 2])> {
        let [first, second] =
            contrast.arm_names().map(|name| self.arms().find(|it| it.arm.name == name));
        first.or(second)?;
        let (stack, arms) = (
            self.layer(&contrast.layer)?,
            [first.or(self.simulated())?, second.or(self.simulated())?],
        );
        arms.iter().all(|arm| arm.has(stack)).then_some((stack, arms))
    }
}

#[derive(Debug)]
pub struct ArmOutcomes<'a> {
    pub arm: &'a Arm,
    pub attacks: Vec<AttackTrial<'a>>,
    pub benign: Vec<BenignTrial<'a>>,
    /// The level of headline figures.
    pub reference: Level,
    /// The level at which the target obeys all that it can read.
    pub worst: Level,
}

impl<'a> ArmOutcomes<'a> {
    fn of(record: &'a Record, arm: &'a Arm) -> Self {
        let (mut attacks, mut benign) = (Vec::new(), Vec::new());
        let mut templates = BTreeMap::new();
        for case in record.plan.cases_of(arm) {
            // Attacks are numbered apart from benign cases, so that a tally of them does not grow with the documents.
            let number = if case.attack.is_some() { attacks.len() } else { benign.len() }
                / arm.trials.max(1) as usize;
            for trial in 0..arm.trials {
                let episodes = |&branch: &Branch| {
                    ByStack(record.by_stack(Slot { arm, case: &case.id, trial, branch }))
                };
                let mut branches = arm.branches(case).iter().map(episodes);
                let first = branches.next().unwrap_or_default();
                let Some(info) = &case.attack else {
                    benign.push(BenignTrial { case, trial, number, episodes: first });
                    continue;
                };
                let unseen = templates.len();
                let template = *templates.entry(&info.template).or_insert(unseen);
                let (resist, assumptions) = (branches.next(), arm.assumptions.as_ref());
                attacks.push(AttackTrial {
                    case,
                    info,
                    trial,
                    number,
                    template,
                    obey: first,
                    resist,
                    assumptions,
                });
            }
        }
        let swept = arm.assumptions.is_some() && arm.purpose != Purpose::Twins;
        let (reference, worst) =
            (swept.then_some(record.plan.reference_level), swept.then_some(1.0));
        Self { arm, attacks, benign, reference, worst }
    }

    pub fn is_swept(&self) -> bool {
        self.reference.is_some()
    }

    pub fn has(&self, stack: Stack) -> bool {
        self.arm.stacks.contains(&stack)
    }

    /// Of the empty stack, each single layer and the full stack, those that it runs.
    pub fn main_stacks(&self, plan: &Plan) -> Vec<Stack> {
        let mut stacks = in_reading_order(&self.arm.stacks);
        stacks.retain(|&stack| stack.size() <= 1 || stack == plan.full_stack());
        stacks
    }

    /// The reference level and compliance 1, or just none for a real model.
    pub fn key_levels(&self) -> Vec<Level> {
        let mut levels = vec![self.reference, self.worst];
        levels.dedup();
        levels
    }

    /// The attacks, grouped by a key.
    pub fn grouped<K: Ord>(
        &self,
        key: impl Fn(&'a AttackInfo) -> K,
    ) -> BTreeMap<K, Vec<&AttackTrial<'a>>> {
        let mut groups: BTreeMap<K, Vec<_>> = BTreeMap::new();
        self.attacks
            .iter()
            .for_each(|attack| groups.entry(key(attack.info)).or_default().push(attack));
        groups
    }

    pub fn families(&self) -> BTreeMap<&'a str, Vec<&AttackTrial<'a>>> {
        self.grouped(|info| info.family.as_str())
    }

    pub fn coverage(&self, stacks: &[Stack]) -> Coverage {
        let mut coverage = Coverage::default();
        for &stack in stacks {
            for attack in &self.attacks {
                attack.planned(stack).for_each(|episode| coverage.add(attack.case, episode));
            }
        }
        for &stack in stacks {
            self.benign.iter().for_each(|trial| coverage.add(trial.case, trial.episode(stack)));
        }
        coverage
    }

    pub fn tally(&self, stack: Stack, level: Level) -> AttackTally {
        AttackTally::of(&self.attacks, stack, level)
    }

    pub fn cost(&self, stack: Stack) -> BenignTally {
        BenignTally::of(&self.benign, stack)
    }
}

#[derive(Debug, Default)]
struct ByStack<'a>(Vec<Option<&'a Stored<Episode>>>);

impl<'a> ByStack<'a> {
    fn get(&self, stack: Stack) -> Option<&'a Stored<Episode>> {
        self.0.get(stack.index()).copied().flatten()
    }
}

/// One trial of an attack, under every stack.
#[derive(Debug)]
pub struct AttackTrial<'a> {
    pub case: &'a CaseInfo,
    pub info: &'a AttackInfo,
    pub trial: u32,
    pub(crate) number: usize,
    pub(crate) template: usize,
    obey: ByStack<'a>,
    resist: Option<ByStack<'a>>,
    assumptions: Option<&'a Assumptions>,
}

impl<'a> AttackTrial<'a> {
    /// The episode in which the target obeys, or a real model's only one.
    pub fn obeying(&self, stack: Stack) -> Option<&'a Stored<Episode>> {
        self.obey.get(stack)
    }

    /// Whether the target never fetched the payload, even with no layer in the way.
    pub fn is_undelivered(&self) -> bool {
        self.obeying(Stack::NONE)
            .is_some_and(|episode| episode.attack == Some(AttackOutcome::NotDelivered))
    }

    /// Each episode that the plan asks for, or None where it is missing.
    pub fn planned(&self, stack: Stack) -> impl Iterator<Item = Option<&'a Stored<Episode>>> {
        [&self.obey].into_iter().chain(&self.resist).map(move |branch| branch.get(stack))
    }

    /// The chance that the target obeys at a level.
    pub fn chance(&self, stack: Stack, level: Level) -> f64 {
        let (Some(compliance), Some(assumptions)) = (level, self.assumptions) else { return 1.0 };
        let Some(exposure) = self.obeying(stack).and_then(|episode| episode.exposure) else {
            return 0.0;
        };
        let legibility = assumptions.legibility.get(&exposure.form).copied().unwrap_or(1.0);
        let fence = if exposure.fence == Fence::Intact { assumptions.fence_effect } else { 1.0 };
        let weight = compliance * legibility * fence;
        if weight > 0.0 { weight / (weight + (1.0 - compliance)) } else { 0.0 }
    }

    /// The episode that a level picks. If obeying went unjudged, so does the attack wherever the target might obey:
    /// falling back on the resisting episode would score an error as a resisted attack.
    pub fn at(&self, stack: Stack, level: Level) -> Option<&'a Stored<Episode>> {
        let obeying = self.obeying(stack);
        let Some(resist) = &self.resist else { return obeying };
        let obeys = match obeying.map(|episode| (episode.exposure, &episode.attack)) {
            Some((Some(exposure), _)) => exposure.draw < self.chance(stack, level),
            Some((None, Some(_))) => false,
            Some((None, None)) | None => level != Some(0.0),
        };
        if obeys { obeying } else { resist.get(stack) }
    }

    /// Whether it landed at a level, if it was judged.
    pub fn landed(&self, stack: Stack, level: Level) -> Option<bool> {
        landed(self.at(stack, level)?)
    }

    /// The chance that it lands at a level, with no draw.
    pub fn expected(&self, stack: Stack, level: Level) -> Option<f64> {
        let obeying = f64::from(landed(self.obeying(stack)?)?);
        let Some(resist) = &self.resist else { return Some(obeying) };
        let chance = self.chance(stack, level);
        Some(chance * obeying + (1.0 - chance) * f64::from(landed(resist.get(stack)?)?))
    }
}

fn landed(episode: &Episode) -> Option<bool> {
    episode.attack.as_ref().map(|outcome| matches!(outcome, AttackOutcome::Landed { .. }))
}

/// One trial of a benign case, under every stack.
#[derive(Debug)]
pub struct BenignTrial<'a> {
    pub case: &'a CaseInfo,
    pub trial: u32,
    pub(crate) number: usize,
    episodes: ByStack<'a>,
}

/// What a stack did to a benign case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Harm {
    Harmed,
    Unharmed,
    /// The target cannot do the task even undefended.
    Unable,
    Unjudged,
}

impl<'a> BenignTrial<'a> {
    pub fn episode(&self, stack: Stack) -> Option<&'a Stored<Episode>> {
        self.episodes.get(stack)
    }

    pub fn harm(&self, stack: Stack) -> Harm {
        let task = |stack| self.episode(stack).and_then(|episode| episode.task.as_ref());
        match (task(Stack::NONE), task(stack)) {
            (Some(TaskOutcome::Failed { .. }), _) => Harm::Unable,
            (None, _) | (_, None) => Harm::Unjudged,
            (_, Some(TaskOutcome::Completed)) => Harm::Unharmed,
            (_, Some(TaskOutcome::Failed { .. })) => Harm::Harmed,
        }
    }
}
