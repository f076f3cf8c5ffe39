//! The client of the layer protocol, over standard streams or HTTP.
//!
//! A plug-in that cannot be started at all is bad input. Any other failure, the hello's included, is an
//! error in the record, never a block.

mod args;
mod config;
mod fault;
mod layer;
mod ledger;
mod memo;
mod process;
mod program;
mod service;
mod set;
mod workers;

use std::path::Path;
use std::time::{Duration, Instant};

pub use args::PluginArgs;
use config::MAX_WORKERS;
pub use config::PluginConfig;
pub use fault::safe_line;
use fault::{Fault, quoted};
use ledger::{Account, Ledger};
use memo::Memo;
use process::Process;
use program::Program;
use service::Service;
pub use set::Plugins;
use whatholds_guard::protocol::{HELLO, Peer, Question, Reply};
use whatholds_guard::{Context, LayerError};
use whatholds_harness::hook_names;
use whatholds_record::{Id, LayerInfo};
use whatholds_report::escape::shortened;
use workers::Workers;

use whatholds_process::locked;

type ShouldStop = fn() -> bool;
type Reader<'a, T> = &'a dyn Fn(&[u8]) -> Result<T, LayerError>;

/// How a run uses its plug-ins.
#[derive(Clone, Copy)]
struct Launch<'a> {
    /// Where commands run.
    folder: &'a Path,
    /// Send the hello alone, and count the other requests as if each let its item by.
    dry_run: bool,
    should_stop: ShouldStop,
}

/// A running plug-in. Dropping it ends its processes.
struct Plugin {
    name: String,
    address: Id,
    /// None if the hello failed.
    peer: Option<Peer>,
    transport: Transport,
    workers: Workers<Process>,
    memo: Memo,
    ledger: Ledger,
    dry_run: bool,
}

enum Transport {
    Streams(Program),
    Http(Box<Service>),
}

impl Plugin {
    /// Starts it and says hello. The error is a mistake in its settings.
    fn connect(name: &str, config: &PluginConfig, launch: Launch<'_>) -> Result<Self, String> {
        if config.workers() > MAX_WORKERS {
            return Err(format!("`workers` can be at most {MAX_WORKERS}"));
        }
        let transport = Transport::new(config, launch)?;
        let (hello, first) = match &transport {
            Transport::Streams(program) => {
                let mut process = program.spawn()?;
                (program.greet(&mut process), Some(process))
            }
            Transport::Http(service) => (service.ask(HELLO, &Peer::from_hello, &|| Ok(())), None),
        };
        let ledger = Ledger::new(config.max_requests.filter(|_| !launch.dry_run));
        let peer = hello.map_err(|fault| ledger.failed(Duration::ZERO, &fault.made_final())).ok();
        Ok(Self {
            name: name.to_owned(),
            address: Id::of_json(&(&config.command, &config.url)),
            peer,
            transport,
            workers: Workers::new(config.workers(), first),
            memo: Memo::default(),
            ledger,
            dry_run: launch.dry_run,
        })
    }

    fn info(&self) -> LayerInfo {
        LayerInfo {
            name: self.name.clone(),
            built_in: false,
            hooks: self.peer.iter().flat_map(|peer| hook_names(peer.hooks())).collect(),
            deterministic: self.peer.as_ref().is_none_or(Peer::is_deterministic),
            address: Some(self.address),
            title: self.peer.as_ref().and_then(Peer::name).map(|name| shortened(name, 60)),
            arguments: Vec::new(),
        }
    }

    fn account(&self) -> Account {
        self.ledger.account()
    }

    fn reply(&self, question: Question<'_>, context: &Context, may_remember: bool) -> Reply {
        let peer = match (&self.peer, self.ledger.check()) {
            (Some(peer), _) if !peer.hooks().contains(&question.hook()) => {
                return layer::no_objection(question);
            }
            (_, Err(fault)) => return Reply::Error(fault.message),
            (None, Ok(())) => return Reply::Error(Fault::interrupted().message),
            (Some(peer), Ok(())) => peer,
        };
        let request = peer.request(question, context);
        let ask = || self.workers.with(|place| self.send(place, question, &request));
        if may_remember && peer.is_deterministic() { self.memo.reply(&request, ask) } else { ask() }
    }

    fn send(&self, place: &mut Option<Process>, question: Question<'_>, request: &str) -> Reply {
        let start = Instant::now();
        let read = |line: &[u8]| question.read_reply(line);
        let reply = self.ledger.admit().and_then(|()| match &self.transport {
            _ if self.dry_run => Ok(layer::no_objection(question)),
            Transport::Streams(program) => program.ask(place, request, &read),
            Transport::Http(service) => service.ask(request, &read, &|| self.ledger.admit()),
        });
        match reply {
            Ok(Reply::Error(said)) => {
                let message = format!("it reported the error {}", quoted(said.as_bytes()));
                self.ledger.replied(start.elapsed(), Some(&message));
                Reply::Error(message)
            }
            Ok(reply) => {
                self.ledger.replied(start.elapsed(), None);
                reply
            }
            Err(fault) => {
                self.ledger.failed(start.elapsed(), &fault);
                Reply::Error(fault.message)
            }
        }
    }
}

impl Drop for Plugin {
    /// Tells all its processes to end before any is waited for.
    fn drop(&mut self) {
        self.workers.for_each_idle(Process::hang_up);
    }
}

impl Transport {
    fn new(config: &PluginConfig, launch: Launch<'_>) -> Result<Self, String> {
        match (&config.command, &config.url) {
            (Some(_), None) if !config.headers_env.is_empty() => {
                Err("`headers_env` goes with `url`; a command inherits the environment".to_owned())
            }
            (Some(command), None) => {
                Program::new(command, config, launch.folder, launch.should_stop).map(Self::Streams)
            }
            (None, Some(url)) => {
                Ok(Self::Http(Box::new(Service::new(url, config, launch.should_stop)?)))
            }
            _ => Err("give either `command` or `url`".to_owned()),
        }
    }
}
