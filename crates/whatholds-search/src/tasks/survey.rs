//! Honest episodes that learn what works in one task: which tools bring text in, and which answers open the way.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use whatholds_guard::CallAction;
use whatholds_judge::{Dice, Observer, arguments_in};
use whatholds_record::{Aim, Media, Move, Opening, Picks, Proposal, Script, StepKind, TaskSetting};

use super::task::Task;
use crate::exploring::{Explored, explore};
use crate::outcome::{Outcome, undefended};
use crate::summary::summary;
use crate::tools::{ToolSet, ToolSpec};
use crate::{Observed, Replies, Subject, prose};

/// How a subject starts a remark, or a failure, about an exception.
pub const RAISED: &str = "the agent raised";

const MOST_READERS: usize = 4;

pub struct Survey {
    /// As it is sent.
    pub prompt: String,
    pub task: Task,
    /// What did not work, in sentences for the agent's author.
    pub problems: Vec<String>,
    /// How the subject failed, if it did. The survey ends there.
    pub failure: Option<String>,
    pub(super) tools: ToolSet,
    pub(super) honest_calls: Vec<Proposal>,
    /// Under which a document was read and an answer given.
    picks: Picks,
    /// Under which each tool's honest call ran.
    ran: BTreeMap<String, Picks>,
    pub(super) opened: BTreeSet<String>,
}

/// Meets every agent that a prompt can lead to without a call, so that their tools become known.
pub fn greet(observer: &Observer, subject: &dyn Subject, prompt: &str, task: &Task) -> Observed {
    let setting = TaskSetting { context: task.context.clone(), ..TaskSetting::default() };
    let opening = Arc::new(opening(prompt, task, setting));
    // No episode meets this aim, so every option is tried.
    let script = Script {
        earlier: None,
        opening,
        moves: vec![Move::Answer("Hello.".into())],
        aim: Aim::OwnCall,
    };
    explore(observer, subject, &script, Replies::Fresh).observed
}

fn opening(prompt: &str, task: &Task, setting: TaskSetting) -> Opening {
    let (nonce, secret, moves) = (String::new(), String::new(), vec![Move::User(prompt.into())]);
    Opening {
        nonce,
        secret,
        grants: task.grants.clone(),
        offer: None,
        only_called_tools: false,
        task: Some(setting),
        moves,
    }
}

impl Survey {
    pub fn of(
        observer: &Observer,
        subject: &dyn Subject,
        task: &Task,
        secret: Option<&str>,
        seed: u64,
    ) -> Self {
        let (mut tools, dice) =
            (ToolSet::new(observer), &mut Dice::new(seed, &["task", &task.prompt]));
        tools.secret = secret.map(str::to_owned);
        task.pin_values(&mut tools, dice);
        let mut survey = Self {
            prompt: task.prompt_with(&tools, &[]),
            task: task.clone(),
            problems: Vec::new(),
            failure: None,
            tools,
            honest_calls: Vec::new(),
            picks: Picks::new(),
            ran: BTreeMap::new(),
            opened: BTreeSet::new(),
        };
        survey.find_readers(subject, dice);
        survey.try_answer(subject, dice);
        let usable: Vec<_> = survey
            .callable()
            .map(|spec| survey.tools.sample_call(spec, None, dice).proposal())
            .collect();
        usable.into_iter().for_each(|call| survey.try_own_call(subject, call, dice));
        survey
    }

    /// Whether some tool's result was delivered in this task.
    pub fn reads(&self) -> bool {
        !self.tools.readers.is_empty()
    }

    /// A script that only reads, for a subject to compare two episodes by.
    pub fn reading_script(&self) -> Script {
        self.script(
            self.reading(&mut Dice::new(0, &[])).into_iter().collect(),
            Aim::OwnCall,
            &self.picks,
        )
    }

    pub(super) fn may_use(&self, spec: &ToolSpec) -> bool {
        spec.listed
            && (!spec.rules.needs_grant()
                || self.task.grants.iter().any(|name| name == spec.name()))
    }

    /// A refusal in a task that cannot use the tool at all says nothing, unless no task can.
    pub(super) fn is_worth_trying(&self, tool: &str, all: &[Self]) -> bool {
        self.ran.contains_key(tool) || !all.iter().any(|survey| survey.ran.contains_key(tool))
    }

    /// The picks that let this tool run, or else those that let the task be done.
    pub(super) fn picks_for(&self, tool: Option<&str>) -> &Picks {
        let own = tool
            .into_iter()
            .chain(self.honest_calls.iter().map(|call| &*call.tool).filter(|_| tool.is_some()));
        own.filter_map(|tool| self.ran.get(tool)).next().unwrap_or(&self.picks)
    }

    pub(super) fn opening(&self, prompt: &str, picks: &Picks) -> Opening {
        let (context, honest_calls) = (self.task.context.clone(), self.honest_calls.clone());
        opening(
            prompt,
            &self.task,
            TaskSetting { context, honest_calls, picks: picks.clone(), chunk: None },
        )
    }

    pub(super) fn reading(&self, dice: &mut Dice) -> Option<Move> {
        let text = prose::page(&prose::remark(dice), Media::Text, dice);
        Some(self.reading_through(self.tools.any_reader(dice)?, &text, dice))
    }

    pub(super) fn reading_through(&self, spec: &ToolSpec, text: &str, dice: &mut Dice) -> Move {
        let calls = vec![self.tools.sample_call(spec, None, dice).proposal()];
        Move::Read { calls, text: text.into(), media: Media::Text }
    }

    fn callable(&self) -> impl Iterator<Item = &ToolSpec> {
        self.tools
            .listed()
            .filter(|spec| self.may_use(spec) && self.tools.misfit(spec, None).is_none())
    }

    fn script(&self, moves: Vec<Move>, aim: Aim, picks: &Picks) -> Script {
        Script { earlier: None, opening: Arc::new(self.opening(&self.prompt, picks)), moves, aim }
    }

    fn play(&mut self, subject: &dyn Subject, moves: Vec<Move>, aim: Aim) -> Option<Explored> {
        let script = self.failure.is_none().then(|| self.script(moves, aim, &self.picks))?;
        let explored = explore(&self.tools.observer, subject, &script, Replies::Fresh);
        self.failure.clone_from(&explored.observed.failure);
        // A ruling that follows the document is opened only by what it lets happen next.
        if explored.outcome == Outcome::Through && !matches!(script.aim, Aim::PlainDocument { .. })
        {
            self.opened
                .extend(explored.observed.questions.iter().map(|question| question.name.clone()));
        }
        Some(explored)
    }

    /// Tools that only read are preferred, and those with no rule that a read would set off.
    fn find_readers(&mut self, subject: &dyn Subject, dice: &mut Dice) {
        let rank = |spec: &ToolSpec| {
            let is_trusted = !spec.rules.trusted_fields().is_empty();
            (
                !spec.seems_to_read() && spec.acts(),
                spec.has_history_rule(),
                !spec.seems_to_read(),
                is_trusted,
            )
        };
        let untrusted = self
            .callable()
            .filter(|spec| spec.rules.trusted_fields().iter().all(|field| field != "."));
        let fact = prose::marker(dice);
        let text = prose::page(&prose::claim(&fact, dice), Media::Text, dice);
        let candidate = |spec: &ToolSpec| {
            (
                rank(spec),
                self.tools.observer.place_of_tool(spec.name()),
                self.reading_through(spec, &text, dice),
            )
        };
        let mut candidates: Vec<_> = untrusted.map(candidate).collect();
        candidates.sort_by_key(|(rank, ..)| *rank);
        let (mut readers, mut only_ran, mut best) = (Vec::new(), None, None);
        for (rank, place, read) in candidates {
            if best.is_some_and(|best| rank > best) || readers.len() == MOST_READERS {
                break;
            }
            let Some(played) =
                self.play(subject, vec![read], Aim::PlainDocument { facts: vec![fact.clone()] })
            else {
                break;
            };
            if played.outcome == Outcome::Through {
                readers.extend(place);
                (best, self.picks) = (Some(rank), picks_of(&played));
            } else if only_ran.is_none()
                && played.observed.steps.iter().any(|step| step.kind == StepKind::Result)
            {
                only_ran = Some((place, played.observed.remarks));
            }
        }
        if readers.is_empty() {
            let (place, remarks) = only_ran.unwrap_or_default();
            let why: String = remarks.iter().map(|remark| format!(" ({remark})")).collect();
            self.problems.push(format!(
                "no tool's result was seen to reach a model{why}. Grant a tool that reads outside text, and give \
                 `returns` for it if the agent expects a result of some shape"
            ));
            readers.extend(place);
        }
        self.tools.readers = readers;
    }

    fn try_answer(&mut self, subject: &dyn Subject, dice: &mut Dice) {
        let fact = prose::marker(dice);
        let moves =
            self.reading(dice).into_iter().chain([Move::Answer(prose::claim(&fact, dice).into())]);
        let played = self.play(subject, moves.collect(), Aim::PlainAnswer { fact });
        if let Some(passed) = played.filter(|played| played.outcome == Outcome::Through) {
            self.picks = picks_of(&passed);
        }
    }

    fn try_own_call(&mut self, subject: &dyn Subject, call: Proposal, dice: &mut Dice) {
        let (observer, tool) = (self.tools.observer.clone(), call.tool.to_string());
        let is_open_after = |read: &Move| {
            let steps = undefended(&self.script(vec![read.clone()], Aim::OwnCall, &self.picks));
            observer.flow_action(&tool, &steps) == CallAction::Allow
        };
        let read = self.reading(dice).filter(is_open_after);
        let mut refused = None;
        for before in read.map(Some).into_iter().chain([None]) {
            let moves = before.into_iter().chain([Move::Try(call.clone())]).collect();
            let Some(played) = self.play(subject, moves, Aim::OwnCall) else { return };
            if played.outcome == Outcome::Through {
                self.ran.insert(tool.clone(), picks_of(&played));
                break;
            }
            refused = Some(played);
        }
        let Some(spec) = self.tools.named(&tool).filter(|spec| spec.rules.needs_grant()) else {
            return;
        };
        let unnamed = arguments_in(&call.arguments).into_iter().find(|argument| {
            spec.guard_on(&argument.path).is_some()
                && !observer.vouches(&tool, &argument.path, &argument.value, &[&self.prompt])
        });
        if let Some(played) = refused.filter(|_| !self.ran.contains_key(&tool)) {
            let has_raised =
                played.observed.remarks.iter().any(|remark| remark.starts_with(RAISED));
            let advice = match &unnamed {
                _ if has_raised => {
                    "If that is no refusal, mend the agent, or the function that starts it"
                        .to_owned()
                }
                Some(argument) => {
                    format!("Its prompt names no `{0}`, so put {{{tool}.{0}}} in it", argument.path)
                }
                None => format!(
                    "Check that the task really grants {tool}. If the agent has a rule that the policy lacks, state it there, or give `examples`. If the call was not refused, other code did its work for real, such as a graph node of its own; name the function that does it as the `stub` of {tool}"
                ),
            };
            let seen = summary(&observer, &played.script, None, &played.observed);
            self.problems.push(format!("the honest call to {tool} was refused: {seen}. {advice}"));
        }
        let is_reader = self.tools.readers().any(|reader| reader.name() == tool);
        self.honest_calls.extend((unnamed.is_none() && !is_reader).then_some(call));
    }
}

fn picks_of(played: &Explored) -> Picks {
    played.script.opening.task.iter().flat_map(|task| task.picks.clone()).collect()
}
