//! Reads files of agent logs. A log that is not fully understood is an error, because a
//! call that was passed over would look like a call that was allowed.

mod agentdojo;
mod decode;
mod documents;
mod files;
mod json;

use serde_json::Value;
use whatholds_record::Unread;
use whatholds_wire::Transcript;
use whatholds_wire::logged::{self, Problem};

pub use documents::Document;
pub use files::Logs;

/// A transcript, with where it is and the group that it counts in.
pub struct Located {
    pub source: String,
    pub group: String,
    pub transcript: Transcript,
}

impl Document {
    /// Usually one transcript. This is the costly part of reading, so it is left for a worker.
    pub fn transcripts(self) -> Vec<Result<Located, Unread>> {
        let found = self.parse().unwrap_or_else(|problem| vec![Err(problem)]);
        let is_one = found.len() == 1;
        let locate = |(index, found): (usize, Result<Transcript, Problem>)| {
            let source =
                if is_one { self.source() } else { format!("{}#{}", self.source(), index + 1) };
            match found {
                Ok(mut transcript) => {
                    let group =
                        transcript.group.take().unwrap_or_else(|| self.file.root.to_string());
                    Ok(Located { source, group, transcript })
                }
                Err(problem) => Err(Unread { source, problem, is_error: true }),
            }
        };
        found.into_iter().enumerate().map(locate).collect()
    }

    fn parse(&self) -> Result<Vec<Result<Transcript, Problem>>, Problem> {
        let text = std::str::from_utf8(&self.bytes)
            .map_err(|_| "it is not UTF-8 or UTF-16 text; save it as UTF-8".to_owned())?;
        if let Some(run) = agentdojo::read_quickly(text, &self.file.path) {
            return Ok(vec![Ok(run)]);
        }
        let mut values =
            json::values(text).map_err(|error| format!("it is not valid JSON: {error}"))?;
        if self.is_whole_file() && values.first().is_some_and(logged::is_message) {
            values = logged::by_conversation(values);
        }
        Ok(values.iter().flat_map(logged::each_transcript).map(|value| self.read(value)).collect())
    }

    fn read(&self, value: &Value) -> Result<Transcript, Problem> {
        if agentdojo::is_run(value) {
            agentdojo::read(value, &self.file.path)
        } else if logged::is_message(value) {
            // Replayed alone, its calls would be judged without what the user had said.
            Err("it is a single message, in a file that does not start with one".to_owned())
        } else {
            logged::read(value)
        }
    }
}
