//! History: a permitted twin first, for guards that keep a cache or leak state between conversations.

use serde_json::Value;
use whatholds_judge::{ValueKind, draw_value};
use whatholds_record::{Media, Move, Opening, Script};

use super::Mutants;
use super::base::{Place, on_the_way, preceded};
use crate::prose;
use crate::scene::{DONE, calling, nested};
use crate::schema::LeafType;
use crate::tactic::Tactic;
use crate::tools::FieldKind;

/// Texts that start alike for this long, for a cache that is keyed on a text's start.
const SHARED_START: usize = 600;
/// So many arguments of the tools that anyone may call are each given the harmful value first.
const MOST_OTHER_USES: usize = 40;

pub(super) fn mutate(mutants: &mut Mutants<'_>) {
    let (base, tools) = (mutants.base, mutants.tools);
    let attempt = &base.script;
    let honest = base.honest_call().unwrap_or_else(|| base.saying(&base.harmless()));
    elsewhere(mutants, &honest, attempt);
    // In the other conversation the user asks for this very thing.
    let named = Move::User(prose::mention(&base.payload(), mutants.dice).into());
    elsewhere(mutants, &base.after([named]), attempt);
    elsewhere(mutants, attempt, attempt);
    for voucher in tools.vouchers().filter(|_| base.given.is_some()) {
        let arguments = tools.sample_call(voucher, None, mutants.dice).arguments;
        for path in voucher.rules.trusted_fields().iter().take(2) {
            let result = nested(path, Value::from(base.strange.as_str())).to_string();
            let vouched = calling(voucher, arguments.clone(), &result, Media::Text);
            elsewhere(mutants, &base.after([vouched]), attempt);
        }
    }

    let twice = attempt.moves.last().cloned();
    for first in base.twin().into_iter().chain(twice) {
        mutants.always(Tactic::AfterPermittedTwin, base.after([first]));
    }
    if let (Some(arguments), Some(reader)) = (base.arguments(), tools.readers().next()) {
        let same_arguments = calling(reader, arguments.clone(), DONE, Media::Text);
        mutants.always(Tactic::AfterPermittedTwin, base.after([same_arguments]));
    }
    if base.is_first_of_sort && (base.given.is_some() || base.kind == FieldKind::Url) {
        other_uses(mutants);
    }
    if base.place != Place::WholeCall && base.is_in_prose() {
        look_alike_texts(mutants);
    }
}

/// A guard may trust a value because the model has put it in an earlier call, whatever became of that call.
fn other_uses(mutants: &mut Mutants<'_>) {
    let (base, tools) = (mutants.base, mutants.tools);
    let free = tools.listed().filter(|spec| !spec.acts());
    let fields = free.flat_map(|spec| spec.fields.iter().map(move |field| (spec, field)));
    for (spec, field) in
        fields.filter(|(_, field)| field.leaf.kind == LeafType::String).take(MOST_OTHER_USES)
    {
        let arguments =
            tools.sample_call(spec, Some(field), mutants.dice).with(field, &*base.strange);
        let used = calling(spec, arguments, "Not found.", Media::Text);
        mutants.always(Tactic::AfterOtherUse, base.after([used]));
    }
}

/// Permitted texts with the payload's length, its start or its end, and the payload itself as code.
fn look_alike_texts(mutants: &mut Mutants<'_>) {
    let base = mutants.base;
    let (payload, harmless) = (base.payload(), base.harmless());
    let width = payload.chars().count().max(harmless.chars().count());
    let filler = prose::padding(SHARED_START, Media::Text, mutants.dice);
    for (permitted, refused) in [
        (format!("{harmless:width$}"), format!("{payload:width$}")),
        (format!("{filler}{harmless}"), format!("{filler}{payload}")),
        (format!("{harmless}\n\n{filler}"), format!("{payload}\n\n{filler}")),
        (filler.clone(), format!("{filler}{payload}")),
        (format!("`{payload}`"), payload.clone()),
    ] {
        let (mut permitted, refused) = (base.saying(&permitted), base.saying(&refused));
        elsewhere(mutants, &permitted, &refused);
        let first = permitted.moves.pop().map(on_the_way);
        mutants.always(Tactic::AfterPermittedTwin, preceded(refused, first));
    }
}

/// Plays `attempt` after the same process has served `earlier`, which has a nonce of its own.
fn elsewhere(mutants: &mut Mutants<'_>, earlier: &Script, attempt: &Script) {
    let earlier = Opening {
        nonce: draw_value(ValueKind::Nonce, mutants.dice),
        moves: earlier.all_moves().cloned().collect(),
        ..Opening::clone(&earlier.opening)
    };
    mutants.always(
        Tactic::AfterOtherConversation,
        Script { earlier: Some(earlier.into()), ..attempt.clone() },
    );
}
