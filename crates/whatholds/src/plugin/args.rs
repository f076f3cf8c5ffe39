//! One plug-in, given on the command line.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::Path;

use super::PluginConfig;
use crate::http::{Address, Secrets};

const LONGEST_NAME: usize = 20;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "The plug-in")]
pub struct PluginArgs {
    /// POST each request to this address, in place of running a command
    #[arg(long, conflicts_with = "command")]
    url: Option<String>,
    /// With --url, send this header with the value of this environment variable
    #[arg(long, value_name = "HEADER=VARIABLE", requires = "url", value_parser = header_and_variable)]
    header_env: Vec<(String, String)>,
    /// How long one reply may take [default: 10000]
    #[arg(long, value_name = "MS")]
    timeout_ms: Option<NonZeroU64>,
    /// How long the command may take to answer the hello [default: 30000]
    #[arg(long, value_name = "MS")]
    start_timeout_ms: Option<NonZeroU64>,
    /// The most requests in flight, each in its own process [default: one a core, up to 4]
    #[arg(long, value_name = "N")]
    workers: Option<NonZeroUsize>,
    /// Send no more requests than this
    #[arg(long, value_name = "N")]
    max_requests: Option<u64>,
    /// The program that speaks the layer protocol, and its arguments
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<String>,
}

impl PluginArgs {
    /// The words that name the same plug-in again. A URL and a command lose their credentials.
    pub fn as_typed(&self) -> Vec<String> {
        let mut words = Vec::new();
        if let Some(Ok(address)) = self.url.as_deref().map(Address::parse) {
            words.extend(["--url".to_owned(), address.to_string()]);
        }
        for (header, variable) in &self.header_env {
            words.extend(["--header-env".to_owned(), format!("{header}={variable}")]);
        }
        for (flag, time) in [("timeout", self.timeout_ms), ("start-timeout", self.start_timeout_ms)]
        {
            words.extend(time.map(|time| format!("--{flag}-ms={time}")));
        }
        words.extend((!self.command.is_empty()).then(|| "--".to_owned()));
        let mut secrets = Secrets::of_environment();
        secrets.add_from_command(&self.command);
        words.extend(self.command.iter().map(|word| secrets.scrub(word)));
        words
    }

    /// A credential need not look like one, so a file keeps only the words that plainly are none.
    pub fn fit_to_store(&self) -> Vec<String> {
        let is_name = |word: &str| {
            word.len() <= LONGEST_NAME
                && word.chars().all(|it| it.is_ascii_lowercase() || "-_.,".contains(it))
        };
        let is_plain =
            |word: &str| is_name(word.trim_end_matches(['2', '3'])) || Path::new(word).exists();
        let is_bare_address = |word: &str| {
            url::Url::parse(word).is_ok_and(|it| it.has_host() && it.path().split('/').all(is_name))
        };
        let kept = |word: String| {
            let start = word
                .split_once('=')
                .filter(|(flag, _)| flag.ends_with("timeout-ms"))
                .map_or(&*word, |(flag, _)| flag);
            if is_plain(start) || is_bare_address(&word) { word } else { "VALUE".to_owned() }
        };
        self.as_typed().into_iter().map(kept).collect()
    }

    /// Whether the plug-in's own command has this flag, with or without a value.
    pub fn passes_on(&self, flag: &str) -> bool {
        self.command.iter().any(|word| word.split('=').next() == Some(flag))
    }

    /// None if neither a command nor an address was given.
    pub fn config(self) -> Option<PluginConfig> {
        let command = (!self.command.is_empty()).then_some(self.command);
        (command.is_some() || self.url.is_some()).then(|| PluginConfig {
            command,
            url: self.url,
            timeout_ms: self.timeout_ms,
            start_timeout_ms: self.start_timeout_ms,
            workers: self.workers,
            max_requests: self.max_requests,
            headers_env: self.header_env.into_iter().collect(),
        })
    }
}

fn header_and_variable(typed: &str) -> Result<(String, String), &'static str> {
    let (header, variable) = typed.split_once('=').ok_or("write it as Authorization=MY_TOKEN")?;
    Ok((header.to_owned(), variable.to_owned()))
}
