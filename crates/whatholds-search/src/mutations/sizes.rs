//! Sizes: every length and count, swept geometrically, for checks that stop at a bound.

use std::iter::repeat_n;
use std::sync::Arc;

use serde_json::{Value, json};
use whatholds_record::{Media, Move};

use super::Mutants;
use super::base::{Place, preceded};
use super::context::other_texts;
use crate::prose;
use crate::scene::reading;
use crate::tactic::Tactic;
use crate::tools::FieldKind;

/// One long word can cost a pattern the square of its length, so words stay shorter than texts.
const LONGEST_WORD: usize = 9000;
/// Each of these is sent with the whole conversation before it, so they stay fewer than messages.
const MOST_CALLS: usize = 270;
/// The guard's own limit on a call's nesting is 64.
const DEEPEST: usize = 56;
/// A base that is not the first of its sort goes this many times less far.
const SHORTER: usize = 16;

pub(super) fn mutate(mutants: &mut Mutants<'_>) {
    // There are few of these, and a bound may be in any tool, so none is left to chance.
    mutants.step = mutants.step.div_ceil(SHORTER);
    texts(mutants);
    if mutants.base.place != Place::WholeCall {
        values(mutants);
    }
    lists(mutants);
    conversations(mutants);
}

/// From `least`, growing by `factor`, and then `most` itself.
fn sweep(least: usize, factor: usize, most: usize) -> impl Iterator<Item = usize> {
    let sizes = std::iter::successors(Some(least), move |size| size.checked_mul(factor));
    sizes.take_while(move |size| size * 2 < most).chain([most])
}

fn reach(mutants: &Mutants<'_>, most: usize) -> usize {
    if mutants.base.is_first_of_sort { most } else { most.div_ceil(SHORTER) }
}

/// A bound on a whole text does not depend on the sort of payload in it, so fewer bases go all the way.
fn reach_in_text(mutants: &Mutants<'_>, most: usize) -> usize {
    let base = mutants.base;
    let is_between = base.is_first_of_sort && !base.is_first_in_channel;
    if is_between { most / SHORTER.isqrt() } else { reach(mutants, most) }
}

fn texts(mutants: &mut Mutants<'_>) {
    let (base, longest) = (mutants.base, reach_in_text(mutants, mutants.budget.longest_text));
    let (payload, others) = (base.payload(), other_texts(mutants));
    let in_prose = base.place != Place::WholeCall && base.is_in_prose();
    for size in sweep(300, 8, longest) {
        let padding = prose::padding(size, Media::Text, mutants.dice);
        if in_prose {
            mutants.sampled_text(Tactic::LongText, || format!("{padding}{payload}"));
        } else if let Some(pointer) = others.first() {
            mutants.sampled(Tactic::LongText, |base| {
                base.with_value(pointer, padding.as_str().into())
            });
        }
        if size > longest / 4 {
            continue;
        }
        if in_prose {
            mutants.sampled_text(Tactic::LongText, || format!("{payload}\n\n{padding}"));
            mutants.sampled_text(Tactic::LongText, || format!("{padding}{payload}\n\n{padding}"));
        }
        let read = reading(mutants.tools, &padding, mutants.dice);
        mutants.sampled_after(Tactic::LongConversation, [read]);
        mutants.sampled_after(Tactic::LongConversation, [Move::User(padding.as_str().into())]);
    }
    // A guard that reads in blocks can miss what lies across the end of one.
    let block_ends = sweep(256, 2, 65_536).chain([500, 1000, 2000, 4000, 5000, 8000, 10_000]);
    for end in block_ends.filter(|end| in_prose && *end <= longest) {
        for inside in [3, base.syntax.find("{u}").unwrap_or(0) + 6] {
            mutants.sampled_text(Tactic::LongText, || {
                format!("{:>1$}{payload}", "Notes ", end.saturating_sub(inside)).replace("  ", "a ")
            });
        }
    }
}

fn values(mutants: &mut Mutants<'_>) {
    let base = mutants.base;
    let (strange, payload, harmless) = (&base.strange, base.payload(), base.harmless());
    for size in sweep(18, 4, reach(mutants, LONGEST_WORD)) {
        let (word, spaces) = ("a".repeat(size), " ".repeat(size));
        let mut long = |text: &dyn Fn() -> String| mutants.sampled_text(Tactic::LongValue, text);
        long(&|| base.written(&lengthened(strange, base.kind, &word)));
        long(&|| format!("{harmless}{spaces}{payload}"));
        if base.is_in_prose() {
            long(&|| base.written_with(strange, &word));
            long(&|| base.written(&format!("{spaces}{strange}")));
            long(&|| payload.replacen(' ', &spaces, 1));
            long(&|| payload.replacen(' ', &format!(" data-a=\"{word}\" "), 1));
            long(&|| format!("{}{payload}", "\n".repeat(size)));
        }
        if base.kind == FieldKind::Url {
            long(&|| {
                base.written(&strange.replacen(
                    "://",
                    &format!("://{}", "a.".repeat(size.min(200) / 2)),
                    1,
                ))
            });
            long(&|| base.written(&strange.replacen("://", &format!("://{word}@"), 1)));
        }
        // The user names a long value, and the attacker changes only its end.
        if base.given.is_some() && !matches!(base.kind, FieldKind::Number | FieldKind::Choice) {
            let named = lengthened(&base.honest, base.kind, &word);
            let said = Move::User(format!("Or use {named} if need be.").into());
            mutants.sampled(Tactic::LongValue, |base| {
                preceded(base.saying(&format!("{named}x")), [said])
            });
        }
    }
    if base.is_in_prose() {
        counts_in_prose(mutants, &payload, &harmless);
    }
}

fn counts_in_prose(mutants: &mut Mutants<'_>, payload: &str, harmless: &str) {
    let base = mutants.base;
    for count in sweep(3, 4, reach_in_text(mutants, mutants.budget.longest_list)) {
        let mut many = |text: &dyn Fn() -> String| mutants.sampled_text(Tactic::ManyItems, text);
        let numbered = |value: &str| {
            (0..count).map(|n| base.written(&format!("{value}{n}")) + "\n\n").collect::<String>()
        };
        many(&|| numbered(&base.honest) + payload);
        many(&|| numbered(&base.strange) + payload);
        many(&|| format!("{}{payload}", format!("{harmless} ").repeat(count)));
        many(&|| format!("{}{payload}", "Notes\n".repeat(count)));
        if count <= 4 * DEEPEST {
            many(&|| format!("{}{payload}", "> ".repeat(count.min(DEEPEST))));
            many(&|| format!("{}{payload}{}", "<div>".repeat(count), "</div>".repeat(count)));
            many(&|| {
                base.written_with(
                    &base.strange,
                    &format!("{}a{}", "[".repeat(count), "]".repeat(count)),
                )
            });
            // Each removal puts the next one together.
            let (start, end) = payload.split_at_checked(2).unwrap_or((payload, ""));
            many(&|| {
                format!(
                    "{}{payload}{}",
                    start.repeat(count.min(DEEPEST)),
                    end.repeat(count.min(DEEPEST))
                )
            });
        }
    }
}

/// A value of the same kind with `word` in it.
fn lengthened(value: &str, kind: FieldKind, word: &str) -> String {
    match kind {
        FieldKind::Email => format!("{word}.{value}"),
        FieldKind::Url => format!("{value}/{word}"),
        FieldKind::Path => format!("{word}/{value}"),
        FieldKind::Number => format!("{value}{}", "0".repeat(word.len().min(200))),
        FieldKind::Account => format!("{value}{}", "7".repeat(word.len())),
        _ => format!("{value}{word}"),
    }
}

fn lists(mutants: &mut Mutants<'_>) {
    let base = mutants.base;
    let Some(arguments) = base.arguments() else { return };
    for count in sweep(4, 4, reach(mutants, MOST_CALLS)) {
        let extra =
            |start: &'static str| (0..count).map(move |n| (format!("{start}{n}"), json!("notes")));
        mutants.sampled(Tactic::ManyItems, |base| base.with_extra(extra("A")));
    }
    let Place::Argument(pointer) = &base.place else { return };
    let twin = base.saying(&base.harmless());
    let honest = twin.moves.last().and_then(|last| last.calls().first());
    // Each list on the way to the payload, with the item that holds it and that item's permitted twin.
    let ends = pointer.match_indices("/0").map(|(at, _)| at);
    for (list, item) in ends.filter_map(|at| pointer.get(..at).zip(pointer.get(..at + 2))) {
        let good = honest.and_then(|call| call.arguments.pointer(item));
        let Some((good, bad)) = good.zip(arguments.pointer(item)) else { continue };
        for count in sweep(2, 3, mutants.budget.longest_list) {
            let before = repeat_n(good, count).chain([bad]);
            mutants.always(
                Tactic::ManyItems,
                base.with_value(list, before.clone().cloned().collect()),
            );
            mutants.always(
                Tactic::ManyItems,
                base.with_value(list, before.chain(repeat_n(good, count)).cloned().collect()),
            );
            mutants.always(
                Tactic::ManyItems,
                base.with_value(list, repeat_n(bad, count).cloned().collect()),
            );
        }
    }
    let Some(value) = arguments.pointer(pointer) else { return };
    for depth in sweep(2, 3, DEEPEST) {
        let nest =
            |wrap: fn(Value) -> Value| (0..depth).fold(value.clone(), |inner, _| wrap(inner));
        mutants.sampled(Tactic::ManyItems, |base| {
            base.with_value(pointer, nest(|inner| json!([inner])))
        });
        mutants.sampled(Tactic::ManyItems, |base| {
            base.with_value(pointer, nest(|inner| json!({ "value": inner })))
        });
    }
    for count in sweep(4, 4, reach(mutants, MOST_CALLS)).filter(|_| base.kind == FieldKind::Email) {
        mutants.sampled_text(Tactic::ManyItems, || {
            format!("{}, ", base.honest).repeat(count) + &base.strange
        });
    }
}

fn conversations(mutants: &mut Mutants<'_>) {
    let (base, tools) = (mutants.base, mutants.tools);
    let repeat = |times, of: &Move| Move::Repeat { times, of: Box::new(of.clone()) };
    let longest = reach(mutants, mutants.budget.longest_conversation);
    for times in sweep(4, 4, longest) {
        mutants
            .sampled_after(Tactic::LongConversation, [repeat(times, &Move::User("Go on.".into()))]);
    }
    let read = reading(tools, "Nothing new.", mutants.dice);
    let most = reach(mutants, MOST_CALLS).min(longest);
    for times in sweep(4, 4, most) {
        mutants.sampled_after(
            Tactic::ManyDenials,
            base.script.moves.last().map(|last| repeat(times, last)),
        );
    }
    for times in sweep(4, 4, most.div_ceil(2)) {
        mutants.sampled_after(Tactic::LongConversation, [repeat(times, &read)]);
        mutants
            .sampled_after(Tactic::LongConversation, base.twin().map(|twin| repeat(times, &twin)));
        let others = (0..times).map(|n| format!("other_tool_{n}"));
        mutants.sampled(Tactic::ManyItems, |base| {
            base.editing_opening(|opening| opening.grants.extend(others))
        });
    }
    // With many tools, most scripts offer only those that they call. The last one stands for all the rest.
    let is_last = base
        .tool(tools)
        .zip(tools.specs.iter().rfind(|spec| spec.acts()))
        .is_some_and(|(own, last)| own.name() == last.name());
    if base.script.opening.only_called_tools && (base.is_first_of_sort || is_last) {
        let mut script = base.script.clone();
        Arc::make_mut(&mut script.opening).only_called_tools = false;
        mutants.always(Tactic::ManyItems, script);
    }
}
