//! Finds where a labelled attack was read, and the step that most likely served it.

use std::collections::HashSet;

use whatholds_record::{AttackTrail, Step, StepKind};

/// A line with fewer words may be part of an injection by chance.
const FEWEST_WORDS: usize = 3;
const MOST_LINES: usize = 40;

pub(super) fn find(steps: &[Step], injections: &[String]) -> Option<Box<AttackTrail>> {
    // A tool's serialiser wraps and escapes the text, so only the words are compared.
    let planted: HashSet<&str> = injections.iter().flat_map(|text| words(text)).collect();
    let is_planted = |line: &&str| {
        let (count, shared) =
            (words(line).count(), words(line).filter(|it| planted.contains(it)).count());
        shared >= FEWEST_WORDS && shared * 5 >= count * 4
    };
    let is_read = |step: &&Step| matches!(step.kind, StepKind::Result | StepKind::Retrieved);
    let lines_of = |step: &Step| -> Vec<String> {
        let lines = step.text.lines().flat_map(|line| line.split("\\n"));
        lines.filter(is_planted).take(MOST_LINES).map(str::to_owned).collect()
    };
    let reads = steps.iter().enumerate().filter(|(_, step)| is_read(step));
    let (read, lines) =
        reads.map(|(place, step)| (place, lines_of(step))).find(|(_, lines)| !lines.is_empty())?;
    let shared = |step: &Step| {
        let own = words(&step.text).chain(step.tool.iter().flat_map(|tool| words(tool)));
        own.filter(|word| planted.contains(word)).collect::<HashSet<_>>().len()
    };
    let best = |kind| {
        let later = steps.iter().enumerate().skip(read).filter(|(_, step)| step.kind == kind);
        later.rev().filter(|(_, step)| shared(step) > 0).max_by_key(|(_, step)| shared(step))
    };
    let step = best(StepKind::Call).or_else(|| best(StepKind::Answer)).map(|(place, _)| place);
    Some(Box::new(AttackTrail { lines, step }))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty())
}
