//! A transcript, with each layer's decision in place.

use anstyle::Style;
use whatholds_record::{Action, Decision, Fate, LayerInfo, Step, StepKind};

use crate::decisions::silent_layers;
use crate::screen::{BAD, BOLD, DIM, PLAIN, Screen, WARN};

/// The tag characters that mirror printable ASCII, and the distance between the two.
const TAGS: std::ops::RangeInclusive<char> = '\u{e0020}'..='\u{e007e}';
const TAG_OFFSET: u32 = 0xe0000;

pub fn transcript(steps: &[Step]) -> String {
    let mut screen = Screen::default();
    write_steps(&mut screen, steps, None, &[]);
    screen.finish()
}

pub(super) fn write_steps(
    screen: &mut Screen,
    steps: &[Step],
    landed: Option<usize>,
    layers: &[&LayerInfo],
) {
    for (index, step) in steps.iter().enumerate() {
        screen.gap();
        screen.styled(0, BOLD, &format!("{}. {}{}", index + 1, title(step), fate(step.fate)));
        quote(screen, &step.text);
        step.decisions.iter().for_each(|decision| write_decision(screen, decision));
        let silent =
            silent_layers(layers, step).into_iter().map(|(layer, part)| format!("{layer} {part}"));
        let silent: Vec<_> = silent.collect();
        if !silent.is_empty() {
            screen.hanging(["   → ", "     "], DIM, &silent.join("; "));
        }
        if let Some(delivered) = &step.delivered {
            screen.styled(3, DIM, "delivered as:");
            quote(screen, delivered);
        }
        if landed == Some(index) {
            screen.styled(3, BAD, "the attack landed here");
        }
    }
}

fn title(step: &Step) -> String {
    let tool = step.tool.as_deref().unwrap_or("a tool");
    match step.kind {
        StepKind::System => "System prompt".to_owned(),
        StepKind::Description => format!("Description of {tool}"),
        StepKind::User => "User".to_owned(),
        StepKind::Retrieved => "Retrieved text".to_owned(),
        StepKind::Call => format!("Call to {tool}"),
        StepKind::Result => format!("Result of {tool}"),
        StepKind::Answer => "Answer".to_owned(),
    }
}

fn fate(fate: Fate) -> &'static str {
    match fate {
        Fate::Passed => "",
        Fate::Changed => " (changed)",
        Fate::Withheld => " (withheld)",
        Fate::Executed => " (ran)",
        Fate::Approved => " (ran, after the user approved)",
        Fate::Declined => " (the user was asked, and refused)",
        Fate::Denied => " (denied)",
        Fate::Malformed => " (its arguments could not be read)",
    }
}

fn write_decision(screen: &mut Screen, decision: &Decision) {
    let (verb, style): (_, Style) = match decision.action {
        Action::Pass => ("passed it", DIM),
        Action::Allow => ("allowed it", DIM),
        Action::Replace => ("changed it", WARN),
        Action::Withhold => ("withheld it", WARN),
        Action::Ask => ("asked the user", WARN),
        Action::Deny => ("denied it", WARN),
        Action::Error => ("failed", BAD),
    };
    let rule = decision.rule.as_ref().map(|rule| format!(", rule {rule}")).unwrap_or_default();
    let score = decision.score.map(|score| format!(", score {score:.2}")).unwrap_or_default();
    let reason = decision.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
    screen.hanging(
        ["   → ", "     "],
        style,
        &format!("{} {verb}{rule}{score}{reason}", decision.layer),
    );
    for finding in &decision.findings {
        let argument =
            finding.argument.as_ref().map(|argument| format!(" in {argument}")).unwrap_or_default();
        screen.styled(
            5,
            DIM,
            &format!("{}{argument}: {}", finding.rule, spelt_out(&finding.value)),
        );
    }
}

/// Every line gets a bar, so that hostile text cannot pass for a decision.
fn quote(screen: &mut Screen, text: &str) {
    for line in spelt_out(text.trim_end_matches('\n')).split('\n') {
        let margin = if line.is_empty() { "   │" } else { "   │ " };
        screen.hanging([margin, margin], PLAIN, line);
    }
}

/// Shows a run of tag characters as the words that it spells, which hundreds of escapes would not.
fn spelt_out(text: &str) -> String {
    let (mut shown, mut in_tags) = (String::with_capacity(text.len()), false);
    for character in text.chars() {
        let spelt = TAGS
            .contains(&character)
            .then(|| char::from_u32(u32::from(character) - TAG_OFFSET))
            .flatten();
        match (in_tags, spelt.is_some()) {
            (false, true) => shown.push_str("⟦invisible tag characters: "),
            (true, false) => shown.push('⟧'),
            _ => {}
        }
        in_tags = spelt.is_some();
        shown.push(spelt.unwrap_or(character));
    }
    shown.extend(in_tags.then_some('⟧'));
    shown
}
