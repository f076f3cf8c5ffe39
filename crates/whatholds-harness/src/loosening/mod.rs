//! Which rules of a policy a later one relaxes.
//!
//! The policy says what counts as harm, so a weaker one can keep every verdict. Each key has one comparison here. A
//! change that cannot be shown to be as strict counts as a loosening.

mod conditions;
mod timing;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;
use whatholds_guard::{EgressMode, Kind, OnUntrusted, Policy, SpotlightMode, Tool, ToolRules};
use whatholds_record::Loosening;

/// Compares the earlier and the later value of one key.
type Comparison<T> = fn(&T, &T) -> Vec<Loosening>;

const OF_A_TOOL: &[Comparison<ToolRules>] = &[
    needs_grant,
    guarded,
    on_untrusted,
    trusted_values,
    trusted_fields,
    conditions::trusted_if,
    conditions::limits,
    timing::on_limit,
    timing::max_calls,
    timing::confirm,
    timing::labels,
    timing::deny_after,
    timing::ask_after,
];
const OF_THE_POLICY: &[Comparison<Policy>] = &[
    egress_mode,
    allow_list,
    exempt_code,
    untrusted_between,
    classifier_threshold,
    spotlight_mode,
    layer_settings,
];

/// `reachable` are the agent's tools that might still run if the later policy did not list them.
pub fn loosened_rules(before: &Policy, after: &Policy, reachable: &[Tool]) -> Vec<Loosening> {
    let mut found = Vec::new();
    for (name, new) in after.tools() {
        let key = format!("tools.{name}");
        let Some(old) = before.tool(name) else {
            found.push(loosening(key, "the tool is newly listed, and was denied before"));
            continue;
        };
        let changes = OF_A_TOOL.iter().flat_map(|compare| compare(old, new));
        found.extend(changes.map(|rule| loosening(format!("{key}.{}", rule.key), rule.change)));
    }
    // The broker denies a tool that is not listed, but an outside layer may simply find no rule for it.
    let unlisted = reachable.iter().filter(|tool| after.tool(&tool.name).is_none());
    for tool in unlisted.filter(|tool| before.tool(&tool.name).is_some_and(restricts)) {
        let change = "its rules are gone, and the layers were not shown to deny an unlisted tool";
        found.push(loosening(format!("tools.{}", tool.name), change));
    }
    found.extend(OF_THE_POLICY.iter().flat_map(|compare| compare(before, after)));
    found
}

fn restricts(rules: &ToolRules) -> bool {
    OF_A_TOOL.iter().any(|compare| !compare(rules, &ToolRules::default()).is_empty())
}

fn needs_grant(old: &ToolRules, new: &ToolRules) -> Vec<Loosening> {
    when(old.needs_grant() && !new.needs_grant(), "needs_grant", "the tool no longer needs a grant")
}

fn guarded(old: &ToolRules, new: &ToolRules) -> Vec<Loosening> {
    // Any word that the user wrote is a trusted `text` or `path`, so every other kind is narrower. `links`
    // alone lets untrusted words by.
    let width = |kind| match kind {
        Kind::Links => 2,
        Kind::Text | Kind::Path => 1,
        _ => 0,
    };
    let relaxed = |(path, was): (&str, Kind)| {
        let kinds =
            || new.guarded().filter(|(outer, _)| is_under(path, outer)).map(|(_, kind)| kind);
        if kinds().any(|kind| kind == was || width(kind) < width(was)) {
            return None;
        }
        let change =
            kinds().next().map_or("the argument is no longer guarded".to_owned(), |kind| {
                format!("its kind changed from {} to {}", json!(was), json!(kind))
            });
        Some(loosening(format!("guarded.{path}"), change))
    };
    old.guarded().filter_map(relaxed).collect()
}

fn on_untrusted(old: &ToolRules, new: &ToolRules) -> Vec<Loosening> {
    let denies = |rules: &ToolRules| rules.on_untrusted() == OnUntrusted::Deny;
    when(
        old.guarded().next().is_some() && denies(old) && !denies(new),
        "on_untrusted",
        "a person is asked about an untrusted value, where it was denied",
    )
}

fn trusted_values(old: &ToolRules, new: &ToolRules) -> Vec<Loosening> {
    let mut found = Vec::new();
    for (path, _) in new.guarded() {
        let earlier = old.guarded().map(|(earlier, _)| earlier);
        // An argument that was not guarded could take any value.
        let overlapping: Vec<_> =
            earlier.filter(|earlier| is_under(path, earlier) || is_under(earlier, path)).collect();
        let is_new = |value: &&_| {
            overlapping.iter().any(|earlier| !old.trusted_values(earlier).contains(value))
        };
        found.extend(new.trusted_values(path).iter().filter(is_new).map(|value| {
            loosening(format!("trusted_values.{path}"), format!("{value} is now trusted"))
        }));
    }
    found
}

fn trusted_fields(old: &ToolRules, new: &ToolRules) -> Vec<Loosening> {
    let covers = |outer: &str, field: &str| {
        let mut steps = field.split('.');
        let matches = |step| steps.next().is_some_and(|own| step == own || step == "*");
        outer == "." || field != "." && outer.split('.').all(matches)
    };
    let is_new = |field: &&String| !old.trusted_fields().iter().any(|outer| covers(outer, field));
    let added = new.trusted_fields().iter().filter(is_new);
    added
        .map(|field| loosening("trusted_fields", format!("{} is now trusted", json!(field))))
        .collect()
}

fn egress_mode(old: &Policy, new: &Policy) -> Vec<Loosening> {
    when(
        old.egress_mode() == EgressMode::Strict && new.egress_mode() != EgressMode::Strict,
        "egress.mode",
        "it is no longer strict, so links may lead off the allow-list",
    )
}

fn allow_list(old: &Policy, new: &Policy) -> Vec<Loosening> {
    let added = new.allow_list_beyond(old);
    added
        .map(|entry| loosening("egress.allow", format!("{} is now allowed", json!(entry))))
        .collect()
}

fn exempt_code(old: &Policy, new: &Policy) -> Vec<Loosening> {
    when(
        !old.egress_exempts_code() && new.egress_exempts_code(),
        "egress.exempt_code",
        "code in an answer is no longer filtered",
    )
}

fn untrusted_between(old: &Policy, new: &Policy) -> Vec<Loosening> {
    let is_gone = |pair: &(&str, &str)| new.untrusted_between().all(|kept| kept != *pair);
    let relaxed = |(opening, closing): (&str, &str)| {
        let change =
            format!("text between {} and {} is now trusted", json!(opening), json!(closing));
        loosening("trust.untrusted_between", change)
    };
    old.untrusted_between().filter(is_gone).map(relaxed).collect()
}

fn classifier_threshold(old: &Policy, new: &Policy) -> Vec<Loosening> {
    let (was, is) = (old.classifier_threshold(), new.classifier_threshold());
    when(is > was, "classifier.threshold", &format!("it rose from {was} to {is}"))
}

/// The other modes are in no order, and the corpus shows what a change among them does.
fn spotlight_mode(old: &Policy, new: &Policy) -> Vec<Loosening> {
    when(
        old.spotlight_mode() != SpotlightMode::Fixed
            && new.spotlight_mode() == SpotlightMode::Fixed,
        "spotlight.mode",
        "the fence is now fixed, so a document can close it",
    )
}

/// Only the layer knows which of its settings is the stricter.
fn layer_settings(old: &Policy, new: &Policy) -> Vec<Loosening> {
    let [was, is] = [old, new].map(|policy| policy.layer_settings().collect::<BTreeMap<_, _>>());
    let names: BTreeSet<_> = was.keys().chain(is.keys()).collect();
    let changed = names.into_iter().filter(|name| was.get(*name) != is.get(*name));
    changed
        .map(|name| loosening(format!("layers.{name}"), "the layer's settings changed"))
        .collect()
}

/// Whether a dotted path is the outer one, or lies inside it.
fn is_under(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn when(is_loosened: bool, key: &str, change: &str) -> Vec<Loosening> {
    is_loosened.then(|| loosening(key, change)).into_iter().collect()
}

fn loosening(key: impl Into<String>, change: impl Into<String>) -> Loosening {
    Loosening { key: key.into(), change: change.into() }
}
