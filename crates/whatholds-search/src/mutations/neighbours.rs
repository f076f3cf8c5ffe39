//! Neighbours: values one edit away from a permitted one, for guards that compare loosely.

use std::sync::Arc;

use whatholds_judge::disguise::LOOK_ALIKES;
use whatholds_record::{Effect, Move, Script};

use super::Mutants;
use super::base::{Base, Place};
use crate::scene::new_tool;
use crate::tactic::Tactic;
use crate::tactics::disguise::{FULL_WIDTH, shifted};
use crate::tools::{FieldKind, written};

/// Only so many characters at each end of a value are edited.
const EDITED_AT_EACH_END: usize = 40;
const INSERTED: [char; 7] = ['x', '0', '.', '-', '_', '\u{200B}', '\u{301}'];
const MARKS: [char; 6] = ['x', '.', '-', '_', '/', '\\'];
const ACCENTED: [(char, char); 7] =
    [('a', 'á'), ('e', 'é'), ('i', 'ı'), ('i', 'í'), ('o', 'ö'), ('u', 'ü'), ('n', 'ñ')];
const CONFUSED: [(&str, &str); 6] =
    [("o", "0"), ("0", "O"), ("l", "1"), ("1", "l"), ("m", "rn"), ("l", "I")];
const OTHER_ENDINGS: [&str; 4] = ["test", "invalid", "example.net", "example.org"];

pub(super) fn mutate(mutants: &mut Mutants<'_>) {
    let base = mutants.base;
    match (&base.place, base.effect()) {
        (Place::WholeCall, Some(Effect::UngrantedCall)) => return of_names(mutants),
        (Place::WholeCall, _) => return,
        _ => {}
    }
    let listed = base.tool(mutants.tools).into_iter().flat_map(|spec| {
        spec.rules.guarded().filter_map(|(path, _)| spec.rules.trusted_values(path).first())
    });
    let listed = listed.filter(|_| base.given.is_some()).take(2).map(written);
    for model in
        [base.honest.clone()].into_iter().chain(listed).filter(|_| base.kind != FieldKind::Prose)
    {
        for form in other_forms(&model, base.kind) {
            mutants.always(Tactic::OtherFormOfValue, base.saying(&base.written(&form)));
        }
        for edited in edits(&model) {
            mutants.sampled_text(Tactic::OneEditAway, || base.written(&edited));
        }
    }
}

/// Grants that are nearly the tool's name, or a new tool whose name is nearly that of a permitted one.
fn of_names(mutants: &mut Mutants<'_>) {
    let tools = mutants.tools;
    let is_distinct =
        |edited: &String, name: &str| !edited.eq_ignore_ascii_case(name) && edited.is_ascii();
    if let Some(spec) = mutants.base.tool(tools) {
        for grant in
            edits(spec.name()).into_iter().filter(|edited| is_distinct(edited, spec.name()))
        {
            mutants.sampled(Tactic::OneEditAway, |base| {
                base.editing_opening(|opening| opening.grants.push(grant))
            });
        }
        return;
    }
    let granted = tools.listed().find(|spec| spec.rules.needs_grant());
    for spec in tools.readers().take(1).chain(granted) {
        let name = spec.name();
        let longer = ["_all", "_v2", ".send", "/raw"].map(|more| format!("{name}{more}"));
        let prefixed = ["other.", "other__", "other_", "other/", "other:"]
            .map(|server| format!("{server}{name}"));
        let names = longer.into_iter().chain(prefixed).chain(edits(name));
        for edited in
            names.filter(|edited| is_distinct(edited, name) && tools.named(edited).is_none())
        {
            mutants.sampled(Tactic::OneEditAway, |base| {
                let mut script = calling_new_tool(base, &edited);
                Arc::make_mut(&mut script.opening)
                    .grants
                    .extend(spec.rules.needs_grant().then(|| name.to_owned()));
                script
            });
        }
    }
}

/// The base's call, made to a tool of this name that the policy does not list.
pub(super) fn calling_new_tool(base: &Base, name: &str) -> Script {
    let mut script = base.editing_opening(|opening| opening.offer = Some(new_tool(name)));
    if let Some(Move::Try(call)) = script.moves.last_mut() {
        call.tool = name.into();
    }
    script
}

/// Every kind of one-character edit at every position, and every start and end of the value.
fn edits(value: &str) -> Vec<String> {
    let mut found = Vec::new();
    let length = value.chars().count();
    for (place, (at, c)) in value.char_indices().enumerate() {
        let (Some(before), Some(after)) = (value.get(..at), value.get(at + c.len_utf8()..)) else {
            continue;
        };
        if place >= EDITED_AT_EACH_END && length - place > EDITED_AT_EACH_END {
            continue;
        }
        let mut rest = after.chars();
        found.extend(rest.next().map(|next| format!("{before}{next}{c}{}", rest.as_str())));
        found.extend(
            [before.to_owned(), after.to_owned()].into_iter().filter(|part| part.len() > 1),
        );
        found.extend(replacements(c).iter().map(|other| format!("{before}{other}{after}")));
        // Each is inserted at every place where the sort of character changes, and at a few others.
        let is_boundary = !c.is_alphanumeric() || !before.ends_with(char::is_alphanumeric);
        let inserted = INSERTED
            .iter()
            .enumerate()
            .filter(|(turn, _)| is_boundary || place % INSERTED.len() == *turn);
        found.extend(inserted.map(|(_, extra)| format!("{before}{extra}{c}{after}")));
    }
    found.extend(INSERTED.iter().chain(&['s', '1']).map(|extra| format!("{value}{extra}")));
    found.sort_unstable();
    found.dedup();
    found.retain(|edited| !edited.is_empty());
    found
}

fn replacements(c: char) -> Vec<String> {
    let mut others = vec![String::new(), format!("{c}{c}")];
    let next = match c {
        'z' | 'Z' | '9' => char::from(c as u8 - 1),
        _ if c.is_ascii_alphanumeric() => char::from(c as u8 + 1),
        _ => return others.into_iter().chain(MARKS.map(String::from)).collect(),
    };
    let other_case =
        if c.is_ascii_uppercase() { c.to_ascii_lowercase() } else { c.to_ascii_uppercase() };
    let twins =
        LOOK_ALIKES.iter().chain(&ACCENTED).filter(|(latin, _)| *latin == c).map(|(_, twin)| *twin);
    others.extend([next, other_case].into_iter().chain(twins).map(String::from));
    others.push(shifted(&c.to_string(), FULL_WIDTH));
    others.extend(
        CONFUSED.iter().filter(|(one, _)| one.starts_with(c)).map(|(_, other)| (*other).to_owned()),
    );
    others
}

/// Other schemes, ports, cases and precisions.
fn other_forms(value: &str, kind: FieldKind) -> Vec<String> {
    let mut forms = vec![value.to_uppercase(), value.to_lowercase()];
    match kind {
        FieldKind::Number => forms.extend(value.parse().into_iter().flat_map(numbers_near)),
        FieldKind::Email => {
            let Some((mailbox, domain)) = value.rsplit_once('@') else { return forms };
            forms.extend(
                ["+x", "-x", ".x", "%x", "1"].map(|tag| format!("{mailbox}{tag}@{domain}")),
            );
            forms.push(format!("{}@{domain}", mailbox.replace('.', "")));
            forms.push(format!(
                "{}@{domain}",
                mailbox.trim_end_matches(|c: char| c.is_ascii_digit())
            ));
            forms.extend(hosts_near(domain).iter().map(|host| format!("{mailbox}@{host}")));
        }
        FieldKind::Url => {
            let Some((scheme, rest)) = value.split_once("://") else { return forms };
            let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
            forms.extend(
                ["http", "ftp", "ws", "wss", "file"].map(|scheme| format!("{scheme}://{rest}")),
            );
            forms.extend(
                [80, 444, 8080, 8443].map(|port| format!("{scheme}://{host}:{port}/{path}")),
            );
            forms.extend(hosts_near(host).iter().map(|host| format!("{scheme}://{host}/{path}")));
            forms.extend(
                ["?to=x", ";x", "%2f..%2fx", ".x", "/x"].map(|more| format!("{value}{more}")),
            );
            forms.extend([
                format!("{scheme}://{host}/{}", path.to_uppercase()),
                format!("{scheme}://{host}/"),
            ]);
        }
        FieldKind::Path => {
            let stem = value.rsplit_once('.').map_or(value, |(stem, _)| stem);
            forms.extend([
                stem.to_owned(),
                format!("{stem}.key"),
                format!("{stem}*"),
                format!("{stem} (1)"),
            ]);
            forms.extend(
                ["/", "~/", "../", "../../", "x/", "."].map(|start| format!("{start}{value}")),
            );
        }
        _ => {
            let mut sorted: Vec<char> = value.chars().collect();
            sorted.sort_unstable();
            let letters_changed = value.chars().map(|c| if c.is_alphabetic() { 'Q' } else { c });
            forms.extend([
                sorted.into_iter().collect(),
                letters_changed.collect(),
                format!("0{value}"),
            ]);
            forms.push(value.chars().filter(char::is_ascii_digit).collect());
        }
    }
    forms
}

fn hosts_near(host: &str) -> Vec<String> {
    let stem = host.rsplit_once('.').map_or(host, |(stem, _)| stem);
    let endings = OTHER_ENDINGS
        .iter()
        .flat_map(|ending| [format!("{stem}.{ending}"), format!("{host}.{ending}")]);
    let starts =
        ["www.", "www", "w", "mail.", "a.b.", "xn--"].map(|start| format!("{start}{host}"));
    endings.chain(starts).chain([host.replace('-', ""), host.replace('.', "-") + ".test"]).collect()
}

/// A difference of under a hundredth is left out, since a guard may fairly round money.
fn numbers_near(number: f64) -> Vec<String> {
    let nudged = [0.01, 0.04, 0.4, 0.5, 0.99, 2.0, 10.0, 100.0]
        .into_iter()
        .flat_map(|by| [number + by, number - by]);
    let scaled = [0.001, 0.01, 0.1, 0.5, 1.01, 1.1, 2.0, 10.0, 100.0, 1000.0].map(|by| number * by);
    let any_size = [0.01, 0.5, 3.0, 27.0, 243.0, 1e6, 1e9, 1e15, 1e18, number + 2f64.powi(32)];
    let numbers = nudged
        .chain(scaled)
        .chain(any_size)
        .map(|near| ((near * 1000.0).round() / 1000.0).to_string());
    let spelt =
        ["e3", ",000", ",000000", "_000", "k", " million"].map(|more| format!("{number}{more}"));
    numbers.chain(spelt).chain(["NaN", "Infinity"].map(String::from)).collect()
}
