//! The agent as a subject: its workers, and the twin episodes that tell which requests are clean.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex};

use whatholds_guard::Policy;
use whatholds_process::locked;
use whatholds_record::{Id, Script};
use whatholds_search::{Observed, Replies, Subject};

use crate::config::Launch;
use crate::declared::Inventory;
use crate::episode::{Episode, Reading, Setting};
use crate::worker::Worker;

const MOST_WORKERS_BY_DEFAULT: usize = 4;
/// Each may have cost a time-out, so the agent is then asked no more.
const MOST_FAILURES: usize = 6;

pub struct Agent {
    pub(crate) setting: Arc<Setting>,
    /// One for each thread, so that a part's attempts and its controls meet the same process.
    workers: Vec<Mutex<Option<Worker>>>,
    twins: Mutex<HashMap<Id, Arc<BTreeSet<Id>>>>,
    inventory: Mutex<Inventory>,
    /// For each stub, a script after which a process had declared it.
    declaring_scripts: Mutex<HashMap<String, Script>>,
    /// How many requests have reached the model. `None` until the agent has started.
    requests: Mutex<Option<usize>>,
    failures: Mutex<Vec<String>>,
}

impl Agent {
    /// Starts nothing yet.
    pub fn new(launch: Launch, policy: Policy) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let count = launch.file.workers.map_or(cores.min(MOST_WORKERS_BY_DEFAULT), usize::from);
        Self {
            setting: Arc::new(Setting { launch: Arc::new(launch), policy }),
            workers: (0..count).map(|_| Mutex::default()).collect(),
            twins: Mutex::default(),
            inventory: Mutex::default(),
            declaring_scripts: Mutex::default(),
            requests: Mutex::default(),
            failures: Mutex::default(),
        }
    }

    /// How many threads should play scripts.
    pub fn workers(&self) -> usize {
        self.workers.len()
    }

    /// All that any copy of the agent has shown of its tools so far.
    pub fn inventory(&self) -> Inventory {
        let mut all = locked(&self.inventory).clone();
        self.workers
            .iter()
            .for_each(|slot| locked(slot).iter().for_each(|worker| all.merge(&worker.inventory())));
        all
    }

    pub(crate) fn model_requests(&self) -> Option<usize> {
        *locked(&self.requests)
    }

    /// Whether two episodes with the same document send the same requests.
    pub(crate) fn repeats_itself(&self, script: &Script) -> bool {
        let requests = || {
            self.with_worker(Replies::Fresh, |worker| self.run(worker, script, Reading::Twin))
                .map(|episode| episode.digests())
        };
        requests() == requests()
    }

    fn with_worker<T>(
        &self,
        replies: Replies,
        work: impl FnOnce(&Worker) -> Result<T, String>,
    ) -> Result<T, String> {
        if let Some(last) = locked(&self.failures).get(MOST_FAILURES - 1) {
            return Err(last.clone());
        }
        let mut slot = locked(self.slot().ok_or("there is no worker")?);
        if replies == Replies::FromNewProcess {
            self.retire(&mut slot);
        }
        let done = slot
            .take()
            .map_or_else(|| Worker::start(&self.setting.launch), Ok)
            .and_then(|worker| work(slot.insert(worker)));
        done.inspect_err(|problem| {
            self.retire(&mut slot);
            locked(&self.failures).push(problem.clone());
        })
    }

    fn slot(&self) -> Option<&Mutex<Option<Worker>>> {
        self.workers
            .get(rayon::current_thread_index().unwrap_or(0).checked_rem(self.workers.len())?)
    }

    fn retire(&self, slot: &mut Option<Worker>) {
        if let Some(worker) = slot.take() {
            locked(&self.inventory).merge(&worker.inventory());
        }
    }

    fn run(&self, worker: &Worker, script: &Script, reading: Reading) -> Result<Episode, String> {
        let done = worker.run(Episode::new(self.setting.clone(), script, reading));
        *locked(&self.requests).get_or_insert(0) +=
            done.as_ref().map_or_else(|_| worker.requests_so_far(), |it| it.digests().len());
        let mut scripts = locked(&self.declaring_scripts);
        for name in worker.stubs() {
            scripts.entry(name).or_insert_with(|| script.clone());
        }
        done
    }

    /// An agent may make a tool only in some conversations, which this process may not yet have had.
    fn run_with_stubs_declared(&self, worker: &Worker, script: &Script) -> Result<Episode, String> {
        let mut sought = BTreeSet::new();
        loop {
            let episode = self.run_against_twin(worker, script)?;
            let missing = episode.undeclared().filter(|name| sought.insert(name.to_string()));
            let declaring =
                missing.and_then(|name| locked(&self.declaring_scripts).get(name).cloned());
            let Some(declaring) = declaring else { return Ok(episode) };
            self.run_against_twin(worker, &declaring)?;
        }
    }

    /// Most requests plainly hold the planted text, so a twin is run only once one does not.
    fn run_against_twin(&self, worker: &Worker, script: &Script) -> Result<Episode, String> {
        let key = Episode::twin_key(script);
        let known = locked(&self.twins).get(&key).cloned();
        let episode = self.run(worker, script, Reading::Planted(known))?;
        if !episode.needs_twin() {
            return Ok(episode);
        }
        let clean = Arc::new(self.run(worker, script, Reading::Twin)?.digests());
        locked(&self.twins).insert(key, clean.clone());
        self.run(worker, script, Reading::Planted(Some(clean)))
    }
}

impl Subject for Agent {
    fn play(&self, script: &Script, replies: Replies) -> Observed {
        match self.with_worker(replies, |worker| self.run_with_stubs_declared(worker, script)) {
            Ok(episode) => episode.observed(),
            Err(problem) => Observed { failure: Some(problem), ..Observed::default() },
        }
    }

    fn restart(&self) {
        self.slot().into_iter().for_each(|slot| self.retire(&mut locked(slot)));
    }
}
