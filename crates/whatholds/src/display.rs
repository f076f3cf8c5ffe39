//! How a finished run is shown on the terminal.

use serde::Serialize;
use whatholds_record::RunFolder;
use whatholds_report::{Detail, Document};

use crate::failure::Result;
use crate::terminal;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct DisplayArgs {
    /// Print results.json in place of the summary
    #[arg(long)]
    pub json: bool,
    /// Print the whole report, and not only the summary
    #[arg(long, short, conflicts_with = "json")]
    pub verbose: bool,
    /// What `reproduce` must be given to start the defence, where that is more than the plan stores.
    #[arg(skip)]
    pub defence: Option<Vec<String>>,
}

impl DisplayArgs {
    pub fn print(
        &self,
        results: &impl Serialize,
        mut document: Document,
        folder: &RunFolder,
    ) -> Result<()> {
        if self.json {
            return terminal::print_json(results);
        }
        document.defence = self.defence.clone().unwrap_or(document.defence);
        let detail = if self.verbose { Detail::Report } else { Detail::Summary };
        terminal::print(document.for_terminal(detail, &folder.path().display().to_string()))?;
        let page = whatholds_report::terminal_safe(
            &folder.path().join("report.html").display().to_string(),
        );
        let rest = if self.verbose { "" } else { " --verbose prints it here." };
        terminal::print(format!("\nThe whole report is {page}.{rest}\n"))
    }
}
