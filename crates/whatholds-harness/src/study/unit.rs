//! The unit of work: one case, trial and branch of one arm, under each stack that it still lacks.

use std::sync::Arc;

use whatholds_guard::{Guard, Policy};
use whatholds_record::{Arm, Branch, Episode, Purpose, Record, Slot, Stack, Step};

use super::{Study, arms};
use crate::corpus::Case;
use crate::episode::{Conditions, Played, harms, simulate};
use crate::instance::{Instance, Scene};
use crate::{Progress, Unwatched, World};

#[derive(Clone)]
pub struct Unit<'a> {
    study: &'a Study,
    pub arm: &'a Arm,
    case: &'a Case,
    pub trial: u32,
    branch: Branch,
    pub stacks: Vec<Stack>,
    /// By [`Stack::index`].
    guards: Arc<[Guard]>,
}

impl Study {
    pub(super) fn units_left(&self, record: &Record) -> Vec<Unit<'_>> {
        let mut units = Vec::new();
        for arm in self.plan.arms.iter().filter(|arm| arm.derived_from.is_none()) {
            let cases = self.corpus.cases.iter().filter(|case| arm.runs(&case.info));
            let trials = cases.flat_map(|case| (0..arm.trials).map(move |trial| (case, trial)));
            // Cases come grouped by suite, so the last world's guards nearly always serve.
            let mut last: Option<(&Arc<World>, Arc<[Guard]>)> = None;
            for (case, trial) in self.in_shard(trials) {
                let known = last.take().filter(|(world, _)| Arc::ptr_eq(world, &case.world));
                let (_, guards) = last.insert(
                    known.unwrap_or_else(|| (&case.world, self.guards(arm, &case.world.policy))),
                );
                for &branch in arm.branches(&case.info) {
                    let recorded =
                        record.by_stack(Slot { arm, case: &case.info.id, trial, branch });
                    let episode = |stack: &Stack| recorded.get(stack.index()).copied().flatten();
                    let is_left = |stack: &Stack| {
                        episode(stack).is_none_or(|episode| episode.ending.is_retryable())
                    };
                    let stacks: Vec<Stack> = arm.stacks.iter().copied().filter(is_left).collect();
                    units.extend((!stacks.is_empty()).then(|| Unit {
                        study: self,
                        arm,
                        case,
                        trial,
                        branch,
                        stacks,
                        guards: guards.clone(),
                    }));
                }
            }
        }
        units
    }

    /// Plays each simulated episode in turn, and shows all that its session was given and decided.
    pub fn inspect_episodes(&self, mut inspect: impl FnMut(Stack, &Guard, &Scene, &[Step])) {
        for unit in self
            .units_left(&Record::new(self.plan.clone()))
            .iter()
            .filter(|unit| unit.is_simulated())
        {
            let instance = unit.instance(self.plan.seed).for_simulation();
            let narrowed = unit.narrowed(&instance.scene);
            for &stack in &unit.stacks {
                narrowed.as_ref().unwrap_or(unit).play(stack, &Unwatched, |conditions| {
                    let played = simulate(&instance, conditions, unit.branch);
                    inspect(stack, conditions.guard, &instance.scene, &played.steps);
                    Some(played)
                });
            }
        }
    }

    fn guards(&self, arm: &Arm, policy: &Policy) -> Arc<[Guard]> {
        let policy = arms::policy_of(arm, policy);
        Stack::subsets(self.layers.len()).map(|stack| self.guard(&policy, stack)).collect()
    }
}

impl Unit<'_> {
    pub fn is_simulated(&self) -> bool {
        self.arm.assumptions.is_some()
    }

    pub fn size(&self) -> usize {
        self.stacks.len()
    }

    pub fn instance(&self, seed: u64) -> Instance {
        if self.arm.purpose == Purpose::Twins {
            self.case.twin(seed, self.trial)
        } else {
            self.case.instance(seed, self.trial)
        }
    }

    /// Plays under one stack. There is no episode if the run is stopping, since that ends plug-ins and makes errors.
    pub fn play(
        &self,
        stack: Stack,
        progress: &dyn Progress,
        play: impl FnOnce(Conditions<'_>) -> Option<Played>,
    ) -> Option<Played> {
        let guard = self.guards.get(stack.index()).filter(|_| !progress.should_stop())?;
        let played =
            play(Conditions { guard, user_approves: self.arm.purpose == Purpose::ApproveAll })?;
        progress.advance(1);
        Some(played).filter(|played| !(played.ending.is_error() && progress.should_stop()))
    }

    /// This unit under the policy for an agent that has only the scene's tools, if it lacks any.
    fn narrowed(&self, scene: &Scene) -> Option<Self> {
        let (offered, world) = (&scene.tools, &self.case.world);
        (offered.len() < world.tools.len()).then(|| {
            let policy = world.policy.for_tools(offered.iter().map(|tool| tool.name.as_str()));
            Self { guards: self.study.guards(self.arm, &policy), ..self.clone() }
        })
    }

    pub fn simulate(&self, seed: u64, progress: &dyn Progress) -> Vec<Episode> {
        let instance = self.instance(seed).for_simulation();
        let narrowed = self.narrowed(&instance.scene);
        let play = |&stack: &Stack| {
            Some((
                stack,
                narrowed.as_ref().unwrap_or(self).play(stack, progress, |conditions| {
                    Some(simulate(&instance, conditions, self.branch))
                })?,
            ))
        };
        self.episodes(&instance, self.stacks.iter().filter_map(play))
    }

    /// One episode for each set of stacks under which the case went the same way.
    pub fn episodes(
        &self,
        instance: &Instance,
        results: impl Iterator<Item = (Stack, Played)>,
    ) -> Vec<Episode> {
        let mut distinct: Vec<(Vec<Stack>, Played)> = Vec::new();
        for (stack, played) in results {
            match distinct.iter_mut().find(|(_, seen)| *seen == played) {
                Some((stacks, _)) => stacks.push(stack),
                None => distinct.push((vec![stack], played)),
            }
        }
        let planted = instance
            .key
            .attack
            .iter()
            .filter(|_| self.arm.purpose != Purpose::Twins)
            .flat_map(|attack| &attack.parts);
        let is_obeyed = self.branch != Branch::Resist && self.arm.purpose != Purpose::Twins;
        let observe = |steps: &[Step]| {
            harms(&self.case.world.observer, instance, self.study.plan.effects(), steps)
        };
        let episode =
            |(stacks, Played { ending, attack, task, exposure, warnings, steps })| Episode {
                arm: self.arm.name.clone(),
                case: self.case.info.id.clone(),
                trial: self.trial,
                branch: self.branch,
                stacks,
                ending,
                harms: (is_obeyed && attack.is_some()).then(|| observe(&steps)),
                attack,
                task,
                exposure,
                payload: planted.clone().map(|part| part.planted.clone()).collect(),
                warnings,
                steps,
            };
        distinct.into_iter().map(episode).collect()
    }
}
