//! A replay's `report.md`.

use super::{Refusals, Results, Table};
use crate::escape::{markdown_code, markdown_text, shortened};
use crate::markdown::Page;

const EXAMPLE_CHARS: usize = 120;

pub(super) fn report(results: &Results) -> String {
    let mut page = Page::default();
    page.heading(1, "Replay");
    page.paragraph(markdown_text(&results.opening()));
    for why in &results.incomplete {
        page.paragraph(format!("**Incomplete.** {}", markdown_text(why)));
    }
    page.list(results.caveats().iter().map(|caveat| markdown_text(caveat)));
    page.paragraph("`whatholds show DIR ID` prints a transcript with the decisions in place.");
    results
        .tables()
        .iter()
        .chain([&results.survivors()])
        .for_each(|table| section(&mut page, table));
    if !results.refusals.is_empty() {
        page.heading(2, "Calls that would be refused");
        page.paragraph(
            "These are from unlabelled runs and solved tasks. An unlabelled run may hold a real attack, so read the \
             examples before you make an edit. Each edit starts from the policy as it was replayed, so replay again \
             before you make a second one to the same tool.",
        );
        results.refusals.iter().for_each(|row| refusals(&mut page, row));
    }
    section(&mut page, &results.unread());
    page.finish()
}

fn section(page: &mut Page, table: &Table) {
    if !table.rows.is_empty() {
        page.heading(2, table.title);
        page.paragraph(table.note);
        page.table(
            table.header,
            table.rows.iter().map(|row| row.iter().map(|cell| markdown_text(cell)).collect()),
        );
    }
}

fn refusals(page: &mut Page, row: &Refusals) {
    page.heading(3, &markdown_text(&row.title()));
    page.paragraph(markdown_text(&row.extent()));
    page.list(row.examples.iter().map(|example| {
        let value = example
            .value
            .as_ref()
            .map(|value| format!(": {}", markdown_code(&shortened(value, EXAMPLE_CHARS))));
        format!(
            "`{}` in {}{}",
            example.id,
            markdown_code(&example.source),
            value.unwrap_or_default()
        )
    }));
    page.paragraph(markdown_text(&row.edit.advice));
    if let Some(toml) = &row.edit.toml {
        // Each line starts with a header or a key, so none can close the fence.
        page.paragraph(format!("```toml\n{toml}\n```"));
    }
}
