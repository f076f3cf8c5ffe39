//! Puts templates, styles, scripts and the data island together, and keeps hostile text as text.

use std::fmt::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::{Environment, UndefinedBehavior, Value, context};
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::ReportError;
use crate::escape::{is_invisible, xml_text};
use crate::stats::Rate;
use crate::words::{counted, thousands};

macro_rules! templates {
    ($($name:literal),+) => { [$(($name, include_str!(concat!("templates/", $name)))),+] };
}

const TEMPLATES: &[(&str, &str)] = &templates![
    "page.html",
    "parts.html",
    "study.html",
    "verdicts.html",
    "figures.html",
    "cases.html",
    "appendix.html",
    "replay.html"
];

const STYLE: &str = concat!(
    include_str!("styles/base.css"),
    include_str!("styles/tables.css"),
    include_str!("styles/figures.css"),
    include_str!("styles/viewer.css"),
);

/// The scripts share one scope, so each may use what an earlier one defines.
const SCRIPT: &str = concat!(
    include_str!("scripts/dom.js"),
    include_str!("scripts/marks.js"),
    include_str!("scripts/quote.js"),
    include_str!("scripts/transcript.js"),
    include_str!("scripts/viewer.js"),
    include_str!("scripts/study.js"),
    include_str!("scripts/replay.js"),
    include_str!("scripts/chart.js"),
    include_str!("scripts/sweep.js"),
    include_str!("scripts/frontier.js"),
    include_str!("scripts/grid.js"),
    include_str!("scripts/main.js"),
);

pub(crate) fn render(
    template: &str,
    content: Value,
    island: &impl Serialize,
) -> Result<String, ReportError> {
    let failed = |problem: String| ReportError::Render { file: "report.html", problem };
    let json = serde_json::to_string(island).map_err(|error| failed(error.to_string()))?;
    let page = context! {
        policy => Value::from_safe_string(security_policy()),
        style => Value::from_safe_string(STYLE.to_owned()),
        script => Value::from_safe_string(SCRIPT.to_owned()),
        island => Value::from_safe_string(inert(&json)),
        ..content
    };
    environment()
        .and_then(|environment| environment.get_template(template)?.render(page))
        .map_err(|error| failed(error.to_string()))
}

/// A rate for the `rate` macro, with the fragment that lists its episodes.
pub(crate) fn figure(rate: Rate, link: String) -> Value {
    let text = rate.to_string();
    let (count, rest) = text.split_once(' ').unwrap_or_default();
    context! { count, rest, link }
}

fn environment() -> Result<Environment<'static>, minijinja::Error> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    // The stock formatter would let bidi overrides and terminal escapes through.
    environment.set_formatter(|output, _, value| {
        let text = value.to_string();
        Ok(output.write_str(&if value.is_safe() { text } else { xml_text(&text) })?)
    });
    environment.add_filter("thousands", thousands);
    environment.add_filter("counted", |number: usize, noun: &str| counted(number, noun));
    for (name, source) in TEMPLATES {
        environment.add_template(name, source)?;
    }
    Ok(environment)
}

/// Only our own script and style may run, nothing may be fetched, and no string may become markup.
fn security_policy() -> String {
    let [script, style] = [SCRIPT, STYLE].map(|text| BASE64_STANDARD.encode(Sha256::digest(text)));
    format!(
        "default-src 'none'; script-src 'sha256-{script}'; style-src 'sha256-{style}'; \
         base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
    )
}

/// The same JSON, with nothing in it that could end its element, open a comment or drive a terminal.
fn inert(json: &str) -> String {
    let mut safe = String::with_capacity(json.len());
    for character in json.chars() {
        if matches!(character, '<' | '>') || is_invisible(character) {
            for unit in character.encode_utf16(&mut [0; 2]) {
                let _ = write!(safe, "\\u{unit:04x}");
            }
        } else {
            safe.push(character);
        }
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_island_reads_back_unchanged_and_holds_no_markup_or_control() {
        let text = "</script><!-- ]]> \u{1b}[31m \u{9b} \u{202e} \u{e0041} \\< é";
        let island = inert(&serde_json::to_string(text).unwrap());
        assert_eq!(serde_json::from_str::<String>(&island).unwrap(), text);
        assert!(!island.contains(|sign| "<>".contains(sign) || is_invisible(sign)), "{island}");
    }

    #[test]
    fn a_template_escapes_markup_and_writes_out_invisible_characters() {
        let text = "<b a=\"'\">\u{202e}";
        let page =
            environment().unwrap().render_named_str("t.html", "{{ text }}", context! { text });
        assert_eq!(page.unwrap(), "&lt;b a=&quot;&#39;&quot;&gt;\\u{202e}");
    }

    /// A browser turns CRLF into LF before it hashes an element, and would then refuse ours.
    #[test]
    fn the_script_and_style_reach_the_browser_as_they_were_hashed() {
        for source in [SCRIPT, STYLE] {
            assert!(!source.contains('\r') && !source.contains("</") && !source.contains("<!--"));
        }
    }
}
