//! The page of `replay`.

mod samples;

use minijinja::{Value, context};
use serde::Serialize;

pub(crate) use self::samples::Samples;
use self::samples::{Figure, List};
use crate::ReportError;
use crate::escape::shortened;
use crate::html::library::Library;
use crate::html::page;
use crate::replay::{Group, Refusals, Results, Table};

/// How many rows of a table, and groups of refusals, the page shows.
const ROWS: usize = 300;

#[derive(Serialize)]
struct Island<'a> {
    library: &'a Library,
    /// Each list that the page links to, with its title.
    lists: Vec<(String, &'a List)>,
}

struct Linker<'a> {
    samples: &'a Samples,
    lists: Vec<(String, &'a List)>,
}

pub(crate) fn replay(results: &Results) -> Result<String, ReportError> {
    let samples = &results.samples;
    let mut linker = Linker { samples, lists: Vec::new() };
    let mut sections = |tables: &[Table]| -> Value {
        let filled = tables.iter().filter(|table| !table.rows.is_empty());
        filled.map(|table| linker.table(table)).collect()
    };
    let tables = sections(&results.tables());
    let appendix = sections(&[results.survivors(), results.unread()]);
    let refusals: Value =
        results.refusals.iter().take(ROWS).map(|row| linker.refusals(row)).collect();
    let incomplete = results.incomplete.join(" ");
    let warning =
        (!incomplete.is_empty()).then(|| format!("This replay is incomplete. {incomplete}"));
    let content = context! {
        tables, appendix, refusals,
        warnings => Vec::from_iter(warning),
        opening => results.opening(),
        caveats => results.caveats(),
        bars => results.groups.iter().filter_map(bar).take(ROWS).collect::<Value>(),
        refusal_count => results.refusals.len(),
        transcripts => results.reading.transcripts,
        embedded => samples.numbers.len() - samples.library.left_out(),
    };
    page::render("replay.html", content, &Island { library: &samples.library, lists: linker.lists })
}

impl Linker<'_> {
    /// The fragment that opens a figure's transcripts, if it has any.
    fn link(&mut self, figure: &Figure, title: String) -> Option<String> {
        self.lists.push((title, self.samples.lists.get(figure)?));
        Some(format!("runs={}", self.lists.len() - 1))
    }

    fn table(&mut self, table: &Table) -> Value {
        let rows = table.rows.iter().take(ROWS).map(|row| {
            let group = row.first().cloned().unwrap_or_default();
            let cells = table.header.iter().zip(row).map(|(&column, text)| {
                let figure = Figure::Cell { group: group.clone(), table: table.title, column };
                let link = match column {
                    "Example" => Some(format!("episode={text}")),
                    _ => self.link(&figure, format!("{group}: {}", column.to_lowercase())),
                };
                let (count, rest) = text.split_once(' ').unwrap_or((text, ""));
                context! { link, count, rest, text => shortened(text, 400) }
            });
            cells.collect::<Value>()
        });
        context! {
            rows => rows.collect::<Value>(),
            count => table.rows.len(),
            title => table.title,
            note => table.note,
            header => table.header.to_vec(),
        }
    }

    fn refusals(&mut self, row: &Refusals) -> Value {
        let values = row.examples.iter().filter_map(|example| example.value.as_deref());
        context! {
            link => self.link(&Figure::Refusals(row.cause.clone()), row.title()),
            title => row.title(),
            extent => row.extent(),
            values => values.map(|value| shortened(value, 120)).collect::<Value>(),
            advice => row.edit.advice.as_str(),
            edit => row.edit.toml.iter().flat_map(|toml| toml.lines()).collect::<Value>(),
        }
    }
}

/// What would have become of a group's landed attacks, as the widths of a stacked bar.
fn bar(group: &Group) -> Option<Value> {
    let (stopped, derailed) = (group.rates.stopped.share()?, group.rates.derailed.share()?);
    let [stopped, refused] =
        [stopped, stopped + derailed].map(|share| format!("{:.1}%", share * 100.0));
    Some(
        context! { stopped, refused, name => group.name.as_str(), rate => group.rates.stopped.to_string() },
    )
}
