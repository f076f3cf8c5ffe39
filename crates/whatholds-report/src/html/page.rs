//! Puts a document, styles, scripts and the data island together, and keeps hostile text as text.

use std::fmt::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::ReportError;
use crate::document::Document;
use crate::escape::{is_invisible, xml_text};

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

pub(crate) fn page(document: &Document, island: &impl Serialize) -> Result<String, ReportError> {
    let json = serde_json::to_string(island)
        .map_err(|error| ReportError::Render { file: "report.html", problem: error.to_string() })?;
    Ok(format!(
        include_str!("page.html"),
        policy = security_policy(),
        title = xml_text(&document.title),
        style = STYLE,
        content = document.as_html(),
        island = inert(&json),
        script = SCRIPT,
    ))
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

    /// A browser turns CRLF into LF before it hashes an element, and would then refuse ours.
    #[test]
    fn the_script_and_style_reach_the_browser_as_they_were_hashed() {
        for source in [SCRIPT, STYLE] {
            assert!(!source.contains('\r') && !source.contains("</") && !source.contains("<!--"));
        }
    }
}
