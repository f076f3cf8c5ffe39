//! The plug-ins of one command, from their start to what is said of them at its end.

use std::path::Path;
use std::sync::Arc;

use whatholds_harness::NamedLayer;
use whatholds_harness::study::{Ledger, Study};
use whatholds_record::Record;
use whatholds_report::terminal_safe;
use whatholds_report::words::counted;

use super::layer::PluginLayer;
use super::{Launch, Plugin, PluginConfig};
use crate::failure::{Exit, Failure, Result};
use crate::progress::Bar;
use crate::{interrupt, terminal};

#[derive(Default)]
pub struct Plugins {
    started: Vec<Arc<Plugin>>,
    most_workers: usize,
    dry_run: bool,
}

impl Plugins {
    /// In a dry run, plug-ins get the hello and nothing else.
    pub fn new(dry_run: bool) -> Self {
        Self { dry_run, ..Self::default() }
    }

    /// Starts one. A command runs in `folder`.
    pub fn start(
        &mut self,
        name: &str,
        config: &PluginConfig,
        folder: &Path,
    ) -> Result<NamedLayer> {
        // Its processes are in groups of their own, which Ctrl-C does not reach.
        interrupt::catch_signals();
        let should_stop = || interrupt::reason().is_some();
        let launch = Launch { folder, dry_run: self.dry_run, should_stop };
        let plugin = Plugin::connect(name, config, launch)
            .map_err(|problem| Failure::input(format!("the plug-in `{name}`: {problem}")))?;
        if let Some(reason) = interrupt::reason() {
            return Err(reason.clone());
        }
        let plugin = Arc::new(plugin);
        self.started.push(plugin.clone());
        self.most_workers = self.most_workers.max(config.workers.map_or(0, usize::from));
        let layer = |may_remember| Arc::new(PluginLayer { plugin: plugin.clone(), may_remember });
        let (info, layer, unremembered) = (plugin.info(), layer(true), layer(false));
        let cap = config.max_requests.filter(|_| !self.dry_run);
        let requests_left =
            cap.map(|cap| Arc::new(move || cap.saturating_sub(plugin.ledger.requests())) as _);
        Ok(NamedLayer { info, layer, unremembered, requests_left })
    }

    /// Does the work with a thread for each worker, then reports each plug-in's errors.
    /// The work is incomplete if any was abandoned.
    pub fn attend(&self, work: impl FnOnce() -> Result<Exit> + Send) -> Result<Exit> {
        let outcome = if self.most_workers > rayon::current_num_threads() {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(self.most_workers).build();
            pool.map_err(Failure::incomplete)?.install(work)
        } else {
            work()
        };
        let abandoned = self.started.iter().filter(|plugin| report_errors(plugin)).count();
        outcome.map(|exit| if abandoned > 0 { Exit::Incomplete } else { exit })
    }

    /// Runs the study's simulated part against stand-ins, and prints what each plug-in would be sent.
    pub fn print_estimate(&self, study: &Study) -> Result<Exit> {
        if self.started.is_empty() {
            return Ok(Exit::Done);
        }
        self.attend(|| {
            study.run(&Ledger::new(Record::new(study.plan.clone()), None), None, &Bar::new())?;
            interrupt::reason().map_or(Ok(()), |reason| Err(reason.clone()))?;
            for plugin in self.started.iter().filter(|plugin| plugin.peer.is_some()) {
                let name = terminal_safe(&plugin.name);
let requests = counted(plugin.account().requests as usize, "request");
                terminal::print(format!(
                    "The plug-in `{name}` would get {requests} if it let everything by. Its decisions will change that somewhat, and each part that it holds is then sent up to a few thousand mutants.\n"
                ))?;
            }
            if study.plan.model.is_some() {
                terminal::print("The real model's episodes would add to that.\n")?;
            }
            Ok(Exit::Done)
        })
    }
}

/// Returns whether it was abandoned.
fn report_errors(plugin: &Plugin) -> bool {
    let (name, account) = (&plugin.name, plugin.account());
    if let Some(why) = &account.abandoned {
        let failure = Failure::incomplete(format!("gave up on the plug-in `{name}`: {why}"));
        terminal::print_failure(&failure);
    } else if let Some(first) = &account.first_error {
        terminal::warn(format!(
            "the plug-in `{name}` failed on {} of {} requests; the first time, {first}",
            account.errors, account.requests
        ));
    }
    account.abandoned.is_some()
}
