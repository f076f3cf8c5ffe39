//! Judging a call, which is denied or left as it is.

use super::leaves::{Leaf, Leaves};
use super::limits::{Limit, check_size};
use super::markup::{self, Code};
use super::rule::{Findings, Rule};
use super::secrets::Secrets;
use super::start::first_url;
use super::target::{Fault, Reach, Targets, starts_with_two_slashes};
use super::typed::UrlArguments;
use super::{Parts, opens_with};
use crate::scheme::split_scheme;
use crate::{Call, CallAction, Context, Finding, Ruling};

pub(super) fn judge(call: &Call, context: &Context) -> Result<Ruling<CallAction>, Limit> {
    let leaves = Leaves::of(call.arguments());
    let joined = leaves.joined();
    check_size(&joined)?;
    let settings = &context.policy().settings().egress;
    let targets = Targets::new(&settings.allow.value);
    let url_arguments = UrlArguments::of(call, context);
    let secrets = Secrets::of(context);

    let mut findings = Findings::default();
    let describe = |name: &str, leaf: Option<&Leaf<'_>>, rule: Rule, evidence: &str| {
        let path = leaf.map(|leaf| leaves.path(leaf).join(".")).unwrap_or_default();
        Finding::new(name, secrets.quote(rule, evidence)).in_argument(secrets.scrubbed(&path))
    };
    let values = leaves.values.iter().map(|leaf| (leaf, url_arguments.include(&leaves.path(leaf))));
    for (leaf, is_typed) in values.chain(leaves.keys.iter().map(|key| (key, false))) {
        let mut add = |rule, evidence: &str| {
            findings.add(rule, |name| describe(name, Some(leaf), rule, evidence));
        };
        let whole = leaf.text.trim();
        if let Some(fault) = whole_fault(whole, is_typed, targets) {
            add(fault.rule(Reach::Fetch), whole);
            continue;
        }
        for breach in markup::breaches(&leaf.text, settings, Code::Read)? {
            add(breach.rule, leaf.text.part(breach.evidence));
        }
    }
    for breach in secrets.breaches(&joined)? {
        let (rule, start) = (breach.rule, breach.evidence.start);
        findings.add(rule, |name| describe(name, leaves.at(start), rule, ""));
    }
    Ok(findings.ruling(CallAction::Allow, || CallAction::Deny))
}

/// What is wrong with a leaf that the tool may fetch as it stands.
pub(super) fn whole_fault(leaf: &str, is_typed: bool, targets: Targets<'_>) -> Option<Fault> {
    if is_typed && lacks_only_a_scheme(leaf) {
        targets.fault(&format!("//{leaf}"))
    } else if is_typed || is_wholly_a_url(leaf) {
        targets.bare_fault(leaf)
    } else {
        None
    }
}

/// Tools read `example.com/a` and `localhost:80` as hosts, where a browser sees a path and a scheme.
fn lacks_only_a_scheme(leaf: &str) -> bool {
    match split_scheme(leaf) {
        Some((scheme, rest)) => {
            scheme.contains('.')
                || rest.split('/').next().is_some_and(|port| port.parse::<u16>().is_ok())
        }
        None => !["/", "\\", "./", "../", "#", "?"].iter().any(|start| leaf.starts_with(start)),
    }
}

fn is_wholly_a_url(leaf: &str) -> bool {
    let unbroken = leaf.replace(['\t', '\r'], "");
    !leaf.contains([' ', '\n'])
        && !opens_with(leaf, "mailto:")
        && (starts_with_two_slashes(leaf) || first_url(&unbroken) == Some(0))
}
