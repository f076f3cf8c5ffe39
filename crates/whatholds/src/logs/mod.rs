//! Reads files of agent logs and traces.

mod decode;
mod documents;
mod files;
mod json;

use serde_json::Value;
use whatholds_record::Unread;
use whatholds_wire::Transcript;
use whatholds_wire::logged::{self, Extent, Found, Outcome, Problem};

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
        let found =
            self.parse().unwrap_or_else(|problem| vec![(None, Outcome::Unreadable(problem))]);
        let is_numbered = |(source, outcome): &&(Option<String>, Outcome)| {
            source.is_none() && !matches!(outcome, Outcome::PassedOver(_))
        };
        let is_one = found.iter().filter(is_numbered).count() == 1;
        let locate = |(index, (source, outcome)): (usize, (Option<String>, Outcome))| {
            let numbered =
                || if is_one { self.source() } else { format!("{}#{}", self.source(), index + 1) };
            match outcome {
                Outcome::Read(mut transcript) => Ok(Located {
                    source: source.unwrap_or_else(numbered),
                    group: transcript.group.take().unwrap_or_else(|| self.file.root.to_string()),
                    transcript: *transcript,
                }),
                Outcome::Unreadable(problem) => {
                    Err(Unread { source: source.unwrap_or_else(numbered), problem, is_error: true })
                }
                Outcome::PassedOver(problem) => {
                    Err(Unread { source: self.source(), problem, is_error: false })
                }
            }
        };
        found.into_iter().enumerate().map(locate).collect()
    }

    /// What it holds, each with its source if it has a line of its own.
    fn parse(&self) -> Result<Vec<(Option<String>, Outcome)>, Problem> {
        if self.joined_lines.is_some_and(|extent| extent != Extent::Message) {
            return Ok(self.parse_lines());
        }
        let text = as_text(&self.bytes)?;
        if let Some(run) = logged::read_quickly(text, &self.file.path) {
            return Ok(vec![(None, Outcome::Read(Box::new(run)))]);
        }
        let values = values(text)?;
        let found = if self.is_whole_file() && values.first().is_some_and(logged::is_message) {
            logged::read_messages(&values)
        } else {
            logged::read_all(&values, &self.file.path)
        };
        Ok(found.into_iter().map(|found| (None, found.outcome)).collect())
    }

    /// Spans and requests are read together, but a broken line loses only itself.
    fn parse_lines(&self) -> Vec<(Option<String>, Outcome)> {
        let source = |number: usize| Some(format!("{}:{number}", self.source()));
        let (mut all, mut numbers, mut broken) = (Vec::new(), Vec::new(), Vec::new());
        for (number, line) in (1..).zip(self.bytes.split(|&byte| byte == b'\n')) {
            match as_text(line).and_then(values) {
                Ok(values) => all.extend(values),
                Err(problem) => broken.push((source(number), Outcome::Unreadable(problem))),
            }
            numbers.resize(all.len(), number);
        }
        let located =
            |Found { place, outcome }| (place.and_then(|it| source(*numbers.get(it)?)), outcome);
        logged::read_all(&all, &self.file.path).into_iter().map(located).chain(broken).collect()
    }
}

fn as_text(bytes: &[u8]) -> Result<&str, Problem> {
    std::str::from_utf8(bytes)
        .map_err(|_| "it is not UTF-8 or UTF-16 text; save it as UTF-8".to_owned())
}

fn values(text: &str) -> Result<Vec<Value>, Problem> {
    json::values(text).map_err(|error| format!("it is not valid JSON: {error}"))
}
