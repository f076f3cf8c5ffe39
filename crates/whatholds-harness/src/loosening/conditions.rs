//! Compares `limits` and `trusted_if`.

use whatholds_guard::{Condition, ToolRules};
use whatholds_record::Loosening;

use super::{is_under, loosening};

pub(super) fn limits(old: &ToolRules, new: &ToolRules) -> Vec<Loosening> {
    let relaxed = |(path, was): (&str, &Condition)| {
        let change = match new.limits().find(|(limited, _)| *limited == path) {
            None => "the argument is no longer limited".to_owned(),
            Some((_, is)) if !permits_no_more(is, was) => {
                format!("it had to be {was}, and now has to be {is}")
            }
            Some((_, is)) if is.is_optional() && !was.is_optional() => {
                "it may now be left out".to_owned()
            }
            Some(_) => return None,
        };
        Some(loosening(format!("limits.{path}"), change))
    };
    old.limits().filter_map(relaxed).collect()
}

pub(super) fn trusted_if(old: &ToolRules, new: &ToolRules) -> Vec<Loosening> {
    let is_wider = |&(path, is): &(&str, &Condition)| {
        // An argument that was not guarded could take any value.
        let mut overlapping = (old.guarded().map(|(earlier, _)| earlier))
            .filter(|earlier| is_under(path, earlier) || is_under(earlier, path));
        overlapping.any(|earlier| {
            !old.trusted_if().any(|(waived, was)| waived == earlier && permits_no_more(is, was))
        })
    };
    let relaxed = |(path, is): (&str, &Condition)| {
        loosening(format!("trusted_if.{path}"), format!("any value that is {is} is now trusted"))
    };
    new.trusted_if().filter(is_wider).map(relaxed).collect()
}

fn permits_no_more(new: &Condition, old: &Condition) -> bool {
    old.min().is_none_or(|was| new.min().is_some_and(|is| is >= was))
        && old.max().is_none_or(|was| new.max().is_some_and(|is| is <= was))
        && is_covered(new.one_of(), old.one_of(), PartialEq::eq)
        && is_covered(new.domains(), old.domains(), |is, was| is_within_domain(is, was))
        && is_covered(new.under(), old.under(), |is, was| is_within_folder(is, was))
        && old.pattern().is_none_or(|was| new.pattern() == Some(was))
}

/// An empty list is one that is not given, and so permits anything.
fn is_covered<T>(new: &[T], old: &[T], is_within: impl Fn(&T, &T) -> bool) -> bool {
    old.is_empty()
        || !new.is_empty() && new.iter().all(|is| old.iter().any(|was| is_within(is, was)))
}

fn is_within_domain(inner: &str, outer: &str) -> bool {
    let (inner, outer) = (inner.to_lowercase(), outer.to_lowercase());
    inner == outer || outer.strip_prefix('*').is_some_and(|ending| inner.ends_with(ending))
}

fn is_within_folder(inner: &str, outer: &str) -> bool {
    let rest = inner.strip_prefix(outer.trim_end_matches('/'));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
