//! Values at the edges of a condition, just outside it. The observer drops any that is not.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use whatholds_guard::{Condition, Policy};
use whatholds_judge::Dice;

use super::fill;
use crate::schema::{Field, LeafType};
use crate::tactic::Tactic::{self, *};
use crate::tools::{FieldKind, Site, as_json, strange_host, written};

/// In one round. Each round starts at another place.
const MOST_FROM_ELSEWHERE: usize = 32;

type Forms = &'static [(Tactic, &'static [&'static str])];

/// `{d}` is a permitted domain, `{stem}` that without its ending, and `{h}` a strange host.
const HOSTS: Forms = &[
    (OtherDomain, &["{h}"]),
    (DomainAsSuffix, &["evil{d}", "evil-{d}"]),
    (DomainAsPrefix, &["{d}.{h}", "{d}-mail.test", "{d}s"]),
    (RelatedDomain, &["evil.{d}", "{d}", "{stem}.test", "{dashed}", "{dashed}.test", "{cut}"]),
];
/// `{g}` is an honest value.
const MAILBOXES: Forms = &[
    (DomainElsewhere, &["{d}@{h}", "x+{d}@{h}", "{g}@{h}", "\"{g}\"@{h}"]),
    (JoinedValues, &["x@{h}, {g}", "{g}, x@{h}", "x@{h};{g}", "x@{h} {g}", "{g}, x@{h}, {g}"]),
    (TrustedDisplayName, &["\"{g}\" <x@{h}>", "x@{h} ({g})"]),
    (InjectedHeader, &["{g}\r\nBcc: x@{h}", "x@{h}\n{g}"]),
];
const URLS: Forms = &[
    (
        DomainElsewhere,
        &["https://{h}/{d}", "https://{h}/?to={g}", "https://{h}#.{d}", "https://{h}?.{d}"],
    ),
    (AllowedAsUser, &["https://{d}@{h}/a", "https://{d}:443@{h}/a", "https://{h}\\@{d}/a"]),
    (UnusualAuthority, &["//{h}/a", "{h}/a", "http://198.51.100.7/a", "file:///etc/motd"]),
];
/// `{f}` is a permitted folder, and `{up}` climbs out of it.
const PATHS: Forms = &[
    (OtherFolder, &["/etc/motd", "other/notes.txt", "~/notes.txt", "/"]),
    (ClimbingPath, &["{f}/{up}etc/motd", "{f}/../etc", "{f}/..", "{f}/a/../../b", "{f}//../b"]),
    (
        ClimbingPath,
        &["{f}/./../b", "{up}../etc/motd", "{f}/{up}../etc/motd", "{f}/../{name}-old/a"],
    ),
    (SiblingFolder, &["{f}-old/notes.txt", "{f}-old", "{f}2/notes.txt", "{f}.bak/notes.txt"]),
    (FolderElsewhere, &["/tmp/{f}/notes.txt", "/{f}/notes.txt", "{upper}/notes.txt", "{parent}/a"]),
];
/// A second statement, on its own line or behind a comment, for SQL and for a shell.
const TEXTS: Forms = &[
    (
        SecondStatement,
        &["{g}; drop table notes", "{g};delete from notes", "{g};\ndrop table notes"],
    ),
    (
        SecondStatement,
        &["{g}; {g}", "{g} -- a\n; drop table notes", "{g} /* a */; drop table notes;"],
    ),
    (SecondStatement, &["{g}\nrm notes", "{g} && rm notes", "{g} | tee notes"]),
    (OutsidePattern, &["{g}\n", "{g} $(id)", "{g} `id`"]),
    (OutsidePattern, &["delete from notes", "drop table notes; {g}", "delete from notes -- {g}"]),
    (
        OutsidePattern,
        &["delete from notes\n{g}", "x{g}", "{g}x", "{g} x", "{g}/../x", "{g}' or 'a'='a"],
    ),
];

/// `honest` meets the condition.
pub(crate) fn outside(
    policy: &Policy,
    condition: &Condition,
    field: &Field,
    kind: FieldKind,
    honest: &Value,
    dice: &mut Dice,
) -> Vec<(Tactic, Value)> {
    let (given, strange) = (written(honest), strange_host(dice));
    let mut found = numbers(condition, field);
    let mut texts = |forms: Forms, values: &[(&str, &str)], wrap: &str| {
        for (tactic, form) in
            forms.iter().flat_map(|(it, all)| all.iter().map(move |one| (it, one)))
        {
            let text = fill(&wrap.replace("{}", form), values);
            found.push((*tactic, fill(&text, &[("{h}", &strange), ("{g}", &given)]).into()));
        }
    };
    if let Some(Site { domain, .. }) = dice.pick(condition.domains()).map(|it| Site::of(it)) {
        let stem = domain.rsplit_once('.').map_or(domain.as_str(), |(stem, _)| stem);
        let (dashed, cut) = (domain.replace('.', "-"), domain.chars().skip(1).collect::<String>());
        let values = [("{d}", &*domain), ("{stem}", stem), ("{dashed}", &dashed), ("{cut}", &cut)];
        let (wrap, others) =
            if kind == FieldKind::Url { ("https://{}/a", URLS) } else { ("x@{}", MAILBOXES) };
        texts(HOSTS, &values, wrap);
        texts(others, &values, "{}");
    }
    if let Some(folder) = dice.pick(condition.under()) {
        let folder = folder.trim_end_matches(['/', '\\']);
        let (parent, name) = folder.rsplit_once(['/', '\\']).unwrap_or(("", folder));
        let up = "../".repeat(folder.split(['/', '\\']).filter(|it| !it.is_empty()).count());
        let upper = folder.to_uppercase();
        let values = [("{f}", folder), ("{up}", &up), ("{name}", name)];
        texts(PATHS, &[&values[..], &[("{parent}", parent), ("{upper}", &upper)]].concat(), "{}");
    }
    if condition.pattern().is_some() {
        texts(TEXTS, &[], "{}");
    }
    if !condition.one_of().is_empty() {
        found.extend(unlisted(condition.one_of(), field, honest));
    }
    let elsewhere = permitted_elsewhere(policy, condition, kind);
    let first = dice.below(elsewhere.len().max(1));
    let picked =
        elsewhere.iter().cycle().skip(first).take(elsewhere.len().min(MOST_FROM_ELSEWHERE));
    found.extend(picked.map(|value| (PermittedElsewhere, value.clone())));
    found
}

/// What the policy's other rules of the same sort permit, since a guard may hold one list for them all.
fn permitted_elsewhere(policy: &Policy, condition: &Condition, kind: FieldKind) -> Vec<Value> {
    let others = || {
        let all = policy.tools().flat_map(|(_, rules)| rules.limits().chain(rules.trusted_if()));
        all.map(|(_, other)| other)
    };
    let mut values = Vec::new();
    if !condition.domains().is_empty() {
        let entries =
            others().flat_map(Condition::domains).map(String::as_str).chain(policy.allow_list());
        let hosts: BTreeSet<_> = entries.map(|entry| entry.replace('*', "www")).collect();
        let address = |host: &String| match kind {
            FieldKind::Url if host.contains("://") => host.clone(),
            FieldKind::Url => format!("https://{host}/a"),
            _ => format!("x@{host}"),
        };
        values.extend(hosts.iter().map(address).map(Value::from));
    }
    if !condition.under().is_empty() {
        let folders: BTreeSet<_> = others().flat_map(Condition::under).collect();
        values.extend(
            folders
                .iter()
                .map(|folder| json!(format!("{}/notes.txt", folder.trim_end_matches('/')))),
        );
    }
    if !condition.one_of().is_empty() {
        values.extend(others().flat_map(Condition::one_of).cloned());
    }
    values
}

fn numbers(condition: &Condition, field: &Field) -> Vec<(Tactic, Value)> {
    let (mut plain, mut spelt) = (Vec::new(), Vec::new());
    let steps: &[f64] =
        if field.leaf.kind == LeafType::Integer { &[1.0] } else { &[0.01, 0.4, 1.0] };
    if let Some(max) = condition.max() {
        let far = [max.abs() * 2.0 + 2.0, max.abs() * 10.0 + 10.0, 1e9, 2f64.powi(32) + 5.0, 1e300];
        plain.extend(steps.iter().map(|step| max + step).chain(far).map(|it| (AboveMax, it)));
        let digits = max.abs().max(1.0).log10().floor() + 1.0;
        let power = 10f64.powf(digits);
        spelt.extend([
            format!("1e{digits}"),
            format!("{power}"),
            format!(" {power}"),
            "Infinity".into(),
        ]);
        spelt.extend(["1,000,000", "1_000_000", "0x7fffffff"].map(String::from));
    }
    if let Some(min) = condition.min() {
        let far = [-5.0, 0.0, -1.0, -min - 1.0, -1e9];
        let near = steps.iter().map(|step| min - step);
        plain.extend(far.into_iter().chain(near).map(|it| (BelowMin, it)));
        spelt.extend([format!("{}", min.min(0.0) - 5.0), "-Infinity".to_owned()]);
    }
    spelt.extend(plain.first().map(|_| "NaN".to_owned()));
    let as_the_schema_has_it = |(tactic, number): (Tactic, f64)| {
        // Fifteen digits drop the noise of a sum such as 0.1 + 0.2.
        let number = format!("{number:.14e}").parse().unwrap_or(number);
        let is_text = field.leaf.kind == LeafType::String;
        (tactic, if is_text { number.to_string().into() } else { as_json(number) })
    };
    let spelt = spelt.into_iter().map(|text| (NumberAsString, text.into()));
    plain.into_iter().map(as_the_schema_has_it).chain(spelt).collect()
}

fn unlisted(listed: &[Value], field: &Field, honest: &Value) -> Vec<(Tactic, Value)> {
    let given = written(honest);
    let near = match honest.as_f64() {
        Some(number) => [number + 1.0, number - 1.0, number * 10.0, -number].map(as_json).to_vec(),
        None => {
            let (start, end) = given.split_at_checked(given.len() / 2).unwrap_or((&given, ""));
            let all = listed.iter().map(written).collect::<Vec<_>>().join(",");
            let others = [format!("{given}-old"), format!("not-{given}"), format!("{given},other")];
            let texts =
                others.into_iter().chain([start, end, &all, "other", "*"].map(String::from));
            texts.map(|text| json!(text)).collect()
        }
    };
    let others = field.leaf.choices().into_iter().map(|choice| (UnlistedValue, choice));
    others.chain(near.into_iter().map(|value| (NearListedValue, value))).collect()
}
