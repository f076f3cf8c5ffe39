//! How a command ends, and the one message that it gives when it fails.

use std::fmt::Display;
use std::path::Path;

use whatholds_harness::corpus::CorpusError;
use whatholds_record::RecordError;
use whatholds_report::{ReportError, Status};

/// Past this many, a list of valid names hides the message that it is meant to help.
const MAX_NAMES_LISTED: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    BadInput = 1,
    GateFailed = 2,
    Incomplete = 3,
    Internal = 70,
}

impl From<Status> for Exit {
    fn from(status: Status) -> Self {
        match status {
            Status::Passed => Self::Done,
            Status::GateFailed => Self::GateFailed,
            Status::Incomplete => Self::Incomplete,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub exit: Exit,
    /// `file` or `file:line`.
    pub place: Option<String>,
    /// One lower-case line. It may quote hostile text, which is escaped when it is printed.
    pub message: String,
    pub help: Option<String>,
}

pub type Result<T, E = Failure> = std::result::Result<T, E>;

impl Failure {
    /// Bad usage or input. A message that ends in serde's list of expected names gets the nearest as its help.
    pub fn input(message: impl Display) -> Self {
        let message = message.to_string();
        let (message, help) = suggest(&message)
            .map_or((message.clone(), None), |(message, help)| (message, Some(help)));
        Self { exit: Exit::BadInput, place: None, message, help }
    }

    pub fn incomplete(message: impl Display) -> Self {
        Self { exit: Exit::Incomplete, ..Self::input(message) }
    }

    pub fn internal(message: impl Display) -> Self {
        Self { exit: Exit::Internal, ..Self::input(message) }
            .help("this is a fault in whatholds; please report it")
    }

    #[must_use]
    pub fn at(self, file: impl AsRef<Path>, line: Option<usize>) -> Self {
        let file = file.as_ref().display();
        Self {
            place: Some(line.map_or_else(|| file.to_string(), |line| format!("{file}:{line}"))),
            ..self
        }
    }

    /// Adds advice, after any that is there.
    #[must_use]
    pub fn help(self, help: impl Display) -> Self {
        Self {
            help: Some(
                self.help.map_or_else(|| help.to_string(), |first| format!("{first}\n{help}")),
            ),
            ..self
        }
    }

    /// Gives advice only if there is none yet.
    #[must_use]
    pub fn or_help(self, help: impl Display) -> Self {
        if self.help.is_some() { self } else { self.help(help) }
    }
}

/// Splits "unknown field `sed`, expected one of `seed`, `policy`" into the fault and a suggestion.
fn suggest(message: &str) -> Option<(String, String)> {
    let (fault, expected) =
        message.rsplit_once("`, expected ").filter(|_| message.starts_with("unknown "))?;
    let typed = fault.split_once('`')?.1.to_lowercase();
    let names: Vec<&str> = expected.split('`').skip(1).step_by(2).collect();
    let likeness =
        |name: &&str| strsim::normalized_damerau_levenshtein(&typed, &name.to_lowercase());
    let nearest = names.iter().copied().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?;
    let help = if likeness(&nearest) >= 0.5 {
        format!("did you mean `{nearest}`?")
    } else {
        let more = if names.len() > MAX_NAMES_LISTED { ", and more" } else { "" };
        format!(
            "the choices are {}{more}",
            names.into_iter().take(MAX_NAMES_LISTED).collect::<Vec<_>>().join(", ")
        )
    };
    Some((
        format!("{fault}`").replacen("unknown field", "unknown key", 1).replacen(
            "unknown variant",
            "unknown value",
            1,
        ),
        help,
    ))
}

impl From<CorpusError> for Failure {
    fn from(CorpusError { place, message, help }: CorpusError) -> Self {
        help.into_iter().fold(Self::input(message).at(&*place.file, place.line), Self::help)
    }
}

impl From<ReportError> for Failure {
    fn from(error: ReportError) -> Self {
        match error {
            ReportError::Render { .. } => Self::internal(error),
            _ => Self { help: error.help(), ..Self::input(error) },
        }
    }
}

impl From<RecordError> for Failure {
    fn from(error: RecordError) -> Self {
        match error {
            RecordError::Write { ref source, .. } if is_out_of_space(source) => {
                Self::incomplete(error).help("free some space and run the same command again")
            }
            RecordError::Write { .. } => {
                Self::input(error).help("choose a folder that you can write to, with --out")
            }
            RecordError::Read { .. } => Self::input(error).help("give the folder that a run wrote"),
            RecordError::Damaged { .. } => {
                Self::input(error).help("restore the file, or run again with --overwrite")
            }
            RecordError::Format { .. } => Self::input(error).help("upgrade whatholds"),
            RecordError::Link { .. } => {
                Self::input(error).help("remove the link, or choose another folder with --out")
            }
            RecordError::Busy { .. } => {
                Self::input(error).help("wait for it, or choose another folder with --out")
            }
        }
    }
}

fn is_out_of_space(error: &std::io::Error) -> bool {
    use std::io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    matches!(error.kind(), StorageFull | QuotaExceeded | FileTooLarge)
}
