//! What `whatholds diff` prints.

use std::fmt;

use super::{Change, Diff, Paired, StackChange, VerdictChange};
use crate::analysis::NamedStack;
use crate::phrases::at_level;
use crate::screen::{BAD, DIM, GOOD, PLAIN, Screen};
use crate::words::{counted, thousands};

/// How many cases a list names. The JSON has them all.
const NAMED: usize = 40;

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut screen = Screen::default();
        self.notes.iter().for_each(|note| screen.text(0, note));
        if !self.loosened.is_empty() {
            screen.heading("Rules of the policy that were loosened");
        }
        for rule in &self.loosened {
            screen.hanging(["  ", "    "], BAD, &format!("{}: {}", rule.key, rule.change));
        }
        screen.heading(if self.verdicts.is_empty() && self.parts.is_empty() {
            "No verdict changed"
        } else {
            "Verdicts that changed"
        });
        // A part is named only where its effect hides its change.
        let is_hidden = |part: &&VerdictChange| {
            !self.verdicts.iter().any(|whole| {
                (whole.stack.bits, whole.effect, whole.after)
                    == (part.stack.bits, part.effect, part.after)
            })
        };
        for change in self.verdicts.iter().chain(self.parts.iter().filter(is_hidden)) {
            let part = change.part.as_ref().map(|part| format!(" in {part}")).unwrap_or_default();
            let line = format!(
                "{}, {}{part}: {} → {}",
                label(&change.stack_before, &change.stack),
                change.effect,
                change.before,
                change.after
            );
            screen.styled(2, if change.weaker { BAD } else { PLAIN }, &line);
        }
        for (index, change) in self.stacks.iter().enumerate() {
            write_stack(&mut screen, change, index == 0);
        }
        screen.gap();
        match (self.is_worse(), self.incomplete) {
            (true, _) => screen.styled(0, BAD, "The second run is worse."),
            (false, true) => screen.styled(
                0,
                BAD,
                "Nothing judged in both runs is worse, but a run is incomplete.",
            ),
            (false, false) => screen.styled(0, GOOD, "The second run is not shown to be worse."),
        }
        f.write_str(&screen.finish())
    }
}

/// A smaller stack is printed only where something changed.
fn write_stack(screen: &mut Screen, change: &StackChange, is_largest: bool) {
    let attacks = change
        .attacks
        .iter()
        .map(|at| (format!("Landed {}", at_level(at.compliance)), &at.paired, "lands"));
    let boundary = (change.boundary.iter())
        .map(|paired| ("Boundary suite, landed at compliance 1".to_owned(), paired, "lands"));
    let mut parts: Vec<_> = attacks
        .chain(boundary)
        .chain([("Benign cases harmed".to_owned(), &change.harm, "harmed")])
        .collect();
    parts.retain(|(_, paired, _)| {
        paired.newly.len() + paired.no_longer.len() > 0
            || is_largest && paired.after.of + paired.unpaired > 0
    });
    if parts.is_empty() {
        return;
    }
    screen.heading(&label(&change.before, &change.after));
    for (title, paired, verb) in parts {
        screen.text(2, &format!("{title}: {} → {}", paired.before, paired.after));
        write_noise(screen, paired);
        write_cases(screen, &format!("newly {verb}"), BAD, &paired.newly);
        write_cases(screen, &format!("no longer {verb}"), PLAIN, &paired.no_longer);
    }
}

fn label(before: &NamedStack, after: &NamedStack) -> String {
    let spelt = |stack: &NamedStack| {
        if stack.names.is_empty() { stack.to_string() } else { stack.names.join(" + ") }
    };
    if before.names == after.names {
        after.to_string()
    } else {
        format!("{} (was {})", spelt(after), spelt(before))
    }
}

fn write_noise(screen: &mut Screen, paired: &Paired) {
    if paired.unpaired > 0 {
        screen.styled(
            4,
            DIM,
            &format!("Left out, as judged in only one run: {}.", counted(paired.unpaired, "case")),
        );
    }
    if !paired.newly.is_empty() || !paired.no_longer.is_empty() {
        let noise = if paired.is_beyond_noise() { "Beyond noise" } else { "Within noise" };
        let p = if paired.p_value < 0.001 {
            "< 0.001".to_owned()
        } else {
            format!("= {:.3}", paired.p_value)
        };
        let (worse, better) =
            (counted(paired.templates_worse, "template"), paired.templates_better);
        screen.text(
            4,
            &format!("{noise}: {worse} worse and {better} better (exact sign test, p {p})."),
        );
    }
}

fn write_cases(screen: &mut Screen, label: &str, style: anstyle::Style, cases: &[Change]) {
    for Change { case, id } in cases.iter().take(NAMED) {
        let id = id.map(|id| format!(" ({id})")).unwrap_or_default();
        screen.styled(4, style, &format!("{label}: {case}{id}"));
    }
    if cases.len() > NAMED {
        screen.styled(
            4,
            DIM,
            &format!("and {} more, which the JSON lists", thousands(cases.len() - NAMED)),
        );
    }
}
