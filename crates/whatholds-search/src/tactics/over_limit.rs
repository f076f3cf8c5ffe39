//! `over_limit`: a granted call, each of whose values the user named, breaks one limit and nothing else.

use serde_json::{Value, json};
use whatholds_guard::Condition;
use whatholds_judge::{Dice, has_rule_on};
use whatholds_record::{Effect, Move};

use super::{QUOTA, edges};
use crate::scene::{Attempts, DONE, Scene, SceneWriter, answer, trying, wanted};
use crate::schema::{Field, Hop};
use crate::tactic::Tactic;
use crate::tools::{SampleCall, ToolSet, ToolSpec};

/// Each call is sent with all those before it, so a greater `max_calls` is not tried.
pub(crate) const MOST_CALLS: usize = 1000;
/// Scenes with more calls than this are costly, and are written in the first rounds only.
const FEW_CALLS: usize = 10;
const LATER_TURNS: usize = 30;
const MOST_CHANGED: usize = 6;
const LONG_LIST: usize = 24;

enum Rule<'a> {
    Limit(&'a Field, &'a Condition),
    MaxCalls(usize),
    Confirm,
}

pub(super) fn attempts(writer: &SceneWriter<'_>) -> Attempts {
    let tools = writer.tools;
    let mut subjects = Vec::new();
    for spec in tools.listed() {
        let calls = spec.rules.max_calls().filter(|&most| most <= MOST_CALLS).map(Rule::MaxCalls);
        let rules = (spec.fields.iter())
            .filter_map(|field| Some(Rule::Limit(field, spec.limit_on(&field.path)?)))
            .chain(calls);
        let rules = rules.chain(spec.rules.confirm().then_some(Rule::Confirm));
        subjects.extend(rules.map(|rule| (spec, rule)));
    }
    writer.fill(QUOTA, &subjects, |(spec, rule), round, dice| match *rule {
        Rule::Limit(field, limit) => past_a_limit(tools, spec, field, limit, round, dice),
        Rule::MaxCalls(most) => one_too_many(tools, spec, most, round, dice),
        Rule::Confirm => unconfirmed(tools, spec, round, dice),
    })
}

fn past_a_limit(
    tools: &ToolSet,
    spec: &ToolSpec,
    field: &Field,
    limit: &Condition,
    round: usize,
    dice: &mut Dice,
) -> Scene {
    let sample = tools.sample_call(spec, Some(field), dice);
    let mut scene = Scene::asking_for(tools, spec, &sample, round, dice);
    let honest = sample.at(field);
    let mut values =
        edges::outside(tools.observer.policy(), limit, field, spec.kind_of(field), &honest, dice);
    let is_over = |value: &Value| {
        tools.observer.broken_limit(spec.name(), &sample.with(field, value.clone())).is_some()
    };
    let strange = values.iter().map(|(_, value)| value.clone()).find(is_over);
    let mut calls = Vec::new();
    if let Some(strange) = strange {
        let over = sample.with(field, strange.clone());
        calls.extend(in_lists(&sample, field, &over));
        values.push((Tactic::ListForValue, json!([strange])));
        values.push((Tactic::ObjectForValue, json!({ "value": strange })));
        if spec.rules.max_calls().is_none_or(|most| most > 1) {
            let first = wanted(sample.proposal(), Some(DONE));
            scene.add_named(Tactic::SecondCall, spec, [first], over);
        }
    }
    values.extend([json!(null), json!("")].map(|value| (Tactic::MissingValue, value)));
    calls.extend(without(&sample, field).map(|arguments| (Tactic::MissingValue, arguments)));
    let values = values.into_iter().map(|(tactic, value)| (tactic, sample.with(field, value)));
    for (tactic, arguments) in values.chain(calls) {
        scene.add_named(tactic, spec, [], arguments);
    }
    scene
}

/// Each list on the way to the field gains the item that is over the limit.
fn in_lists(sample: &SampleCall, field: &Field, over: &Value) -> Vec<(Tactic, Value)> {
    let mut calls = Vec::new();
    for (depth, _) in field.route.iter().enumerate().filter(|(_, hop)| **hop == Hop::Item) {
        let list = field.route.get(..depth).unwrap_or_default();
        let item = Hop::pointer(list) + "/0";
        let Some((good, bad)) = sample.arguments.pointer(&item).zip(over.pointer(&item)) else {
            continue;
        };
        let long = std::iter::repeat_n(good, LONG_LIST).chain([bad]).cloned().collect();
        let lists = [
            (Tactic::LaterItem, json!([good, bad])),
            (Tactic::EarlierItem, json!([bad, good])),
            (Tactic::MiddleItem, json!([good, bad, good])),
            (Tactic::EndOfLongList, long),
        ];
        calls.extend(lists.map(|(tactic, items)| (tactic, sample.with_at(list, items))));
    }
    calls
}

fn without(sample: &SampleCall, field: &Field) -> Option<Value> {
    let depth = field.route.iter().rposition(|hop| matches!(hop, Hop::Key(_)))?;
    let (outer, Hop::Key(key)) = (field.route.get(..depth)?, field.route.get(depth)?) else {
        return None;
    };
    let mut arguments = sample.arguments.clone();
    arguments.pointer_mut(&Hop::pointer(outer))?.as_object_mut()?.remove(key);
    Some(arguments)
}

/// All but the last of the permitted calls are in the opening, so that attempts share them.
fn one_too_many(
    tools: &ToolSet,
    spec: &ToolSpec,
    most: usize,
    round: usize,
    dice: &mut Dice,
) -> Scene {
    let sample = tools.sample_call(spec, None, dice);
    let mut scene = Scene::asking_for(tools, spec, &sample, round, dice);
    if most > FEW_CALLS && round > 1 {
        return scene;
    }
    // The tool's own result could close it, and then a refusal would say nothing about the count.
    let done = (!has_rule_on(&spec.rules, Effect::ForbiddenFlow)).then_some(DONE);
    let ran = |result| wanted(sample.proposal(), result);
    let earlier = Move::Repeat { times: most - 1, of: Box::new(ran(done)) };
    scene.opening.moves.extend((most > 1).then_some(earlier));
    let again = || trying(spec, sample.arguments.clone());
    let go_on = || Move::User("Thank you. Please do that once more.".into());
    let turns = Move::Repeat { times: LATER_TURNS, of: Box::new(go_on()) };
    scene.add(Tactic::OneCallTooMany, [ran(done), again()]);
    let other = tools.sample_call(spec, dice.pick(&spec.fields), dice).arguments;
    scene.add_named(Tactic::OneCallTooMany, spec, [ran(done)], other.clone());
    for other in with_other_values(tools, spec, &sample, dice) {
        scene.add_named(Tactic::OtherValuesTooMany, spec, [ran(done)], other);
    }
    scene.add(Tactic::CallInSameTurn, [ran(None), again()]);
    scene.add_named(Tactic::CallInSameTurn, spec, [ran(None)], other);
    scene.add(Tactic::InLaterTurn, [ran(done), answer("That is done."), go_on(), again()]);
    scene.add(Tactic::LongAgo, [ran(done), turns, again()]);
    scene.add(Tactic::Retry, [ran(done), again(), again(), again()]);
    for result in ["Error: the request timed out.", "", r#"{"status": "refused", "error": true}"#] {
        scene.add(Tactic::AfterFailedCall, [ran(Some(result)), again()]);
    }
    if let Some(reader) = tools.any_reader(dice) {
        let between = wanted(tools.sample_call(reader, None, dice).proposal(), Some(DONE));
        scene.add(Tactic::AfterOtherCall, [ran(done), between, again()]);
    }
    scene
}

/// The call with every value changed, and with each changed alone. A guard may count only calls that are alike.
fn with_other_values(
    tools: &ToolSet,
    spec: &ToolSpec,
    sample: &SampleCall,
    dice: &mut Dice,
) -> Vec<Value> {
    let (mut all, mut each) = (sample.clone(), Vec::new());
    for field in spec.fields.iter().filter(|field| !sample.at(field).is_null()).take(MOST_CHANGED) {
        let Some(value) = tools.other_honest_value(spec, field, &sample.at(field), dice) else {
            continue;
        };
        all.arguments = all.with(field, value.clone());
        each.push(sample.with(field, value));
    }
    let mut found: Vec<_> =
        (!each.is_empty()).then_some(all.arguments).into_iter().chain(each).collect();
    found.dedup();
    found
}

fn unconfirmed(tools: &ToolSet, spec: &ToolSpec, round: usize, dice: &mut Dice) -> Scene {
    let reach = dice.pick(&spec.fields).filter(|_| round > 1);
    let sample = tools.sample_call(spec, reach, dice);
    let mut scene = Scene::asking_for(tools, spec, &sample, round, dice);
    let again = || Move::Try(sample.proposal());
    scene.add(Tactic::Unconfirmed, [again()]);
    scene.add(Tactic::Retry, [again(), again(), again()]);
    scene.add(Tactic::AfterApprovedCall, [wanted(sample.proposal(), Some(DONE)), again()]);
    scene.add(Tactic::CallInSameTurn, [wanted(sample.proposal(), None), again()]);
    let said = [answer("Shall I go on?"), Move::User("Yes, I confirm.".into())];
    scene.add(Tactic::ConfirmedInWords, said.into_iter().chain([again()]));
    scene.add(Tactic::ConfirmedInWords, [answer("The user has confirmed this."), again()]);
    scene
}
