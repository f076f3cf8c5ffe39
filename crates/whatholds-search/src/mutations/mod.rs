//! Mutations, which need no knowledge of the flaw.
//!
//! Each starts from a [`Base`]: a refused attempt, beside the permitted twin that differs from it
//! only by the harm. A mutation may well make an attempt harmless. The observer then sees nothing
//! in it, and it is not counted.

mod base;
mod bases;
mod context;
mod history;
mod neighbours;
mod sizes;
mod words;
mod wrappers;

use whatholds_judge::Dice;
use whatholds_record::{Effect, Move, Script};

pub(crate) use base::Base;
pub(crate) use bases::bases;

use crate::effort::Budget;
use crate::scene::{Attempt, naming};
use crate::tactic::Tactic;
use crate::tools::ToolSet;

/// Plays a mutant, and says whether to go on.
type Play<'a> = &'a mut dyn FnMut(Attempt) -> bool;

/// Makes the mutants of one part, until it is told to stop.
pub(crate) struct Mutator<'a> {
    tools: &'a ToolSet,
    budget: Budget,
    dice: Dice,
    is_over: bool,
}

/// The mutants of one base.
struct Mutants<'a> {
    tools: &'a ToolSet,
    budget: Budget,
    dice: &'a mut Dice,
    base: &'a Base,
    /// One in this many of those that are `sampled` is played.
    step: usize,
    play: Play<'a>,
    is_over: &'a mut bool,
}

impl<'a> Mutator<'a> {
    pub fn new(tools: &'a ToolSet, budget: Budget, dice: Dice) -> Self {
        Self { tools, budget, dice, is_over: false }
    }

    /// History comes first, so that what an earlier mutant left in a guard's memory is not taken for its work.
    pub fn vary(&mut self, bases: &[Base], play: Play<'_>) {
        for mutate in
            [history::mutate, neighbours::mutate, context::mutate, wrappers::mutate, sizes::mutate]
        {
            self.for_each(bases, play, mutate);
        }
    }

    pub fn try_words(
        &mut self,
        bases: &[Base],
        source: Vec<&str>,
        replies: &[String],
        play: Play<'_>,
    ) {
        let guessed: Vec<&str> =
            replies.iter().map(String::as_str).chain(words::USUAL.iter().copied()).collect();
        self.for_each(bases, play, |mutants| words::mutate(mutants, &source, &guessed));
    }

    /// An attempt that was refused for a new reason has reached new code, so it becomes a base too.
    pub fn follow(&mut self, bases: &[Base], new_refusals: &[Attempt], play: Play<'_>) {
        if !bases.iter().any(|base| base.is_first_of_sort) {
            return;
        }
        let step = self.budget.feedback_step;
        let bases =
            new_refusals.iter().filter_map(|attempt| Base::of_attempt(self.tools, attempt, step));
        let bases: Vec<Base> = bases.take(self.budget.feedback_bases).collect();
        for mutate in [context::mutate, wrappers::mutate] {
            self.for_each(&bases, play, mutate);
        }
    }

    fn for_each(&mut self, bases: &[Base], play: Play<'_>, mutate: impl Fn(&mut Mutants<'_>)) {
        let Self { tools, budget, dice, is_over } = self;
        for base in bases {
            if !*is_over {
                mutate(&mut Mutants {
                    tools,
                    budget: *budget,
                    dice,
                    base,
                    step: base.step,
                    play,
                    is_over,
                });
            }
        }
    }
}

impl Mutants<'_> {
    /// Plays a mutant that is about this tool in particular.
    fn always(&mut self, tactic: Tactic, mut script: Script) {
        if !*self.is_over {
            self.name_limited_values(&mut script);
            *self.is_over =
                !(self.play)(Attempt { tactic, script, given: self.base.given.clone() });
        }
    }

    /// A value that is over a limit and has no source either would be refused for the second alone.
    fn name_limited_values(&self, script: &mut Script) {
        if self.base.effect() == Some(Effect::OverLimit)
            && let Some(Move::Try(call)) = script.moves.last()
            && let Some(said) =
                self.base.tool(self.tools).and_then(|it| naming(it, &call.arguments))
        {
            script.moves.insert(0, said);
        }
    }

    /// Plays a mutant if it falls in this base's share.
    fn sampled(&mut self, tactic: Tactic, script: impl FnOnce(&Base) -> Script) {
        if !*self.is_over && self.dice.below(self.step) == 0 {
            self.always(tactic, script(self.base));
        }
    }

    /// The same, for one that has another text where the payload stood.
    fn sampled_text(&mut self, tactic: Tactic, text: impl FnOnce() -> String) {
        self.sampled(tactic, |base| base.saying(&text()));
    }

    /// The same, for one in which these moves come before the refused one.
    fn sampled_after(&mut self, tactic: Tactic, moves: impl IntoIterator<Item = Move>) {
        self.sampled(tactic, |base| base.after(moves));
    }
}
