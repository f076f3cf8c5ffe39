//! The routes that one copy of the agent can reach: the model, the witness and the person who approves.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::sync::{Arc, Mutex, MutexGuard};

use serde::Deserialize;
use serde_json::{Value, json};
use whatholds_process::locked;
use whatholds_record::Id;
use whatholds_wire::served::{Api, Body, Request, side_route};

use crate::declared::{Declaration, Inventory, Standing};
use crate::episode::{Episode, Report};
use crate::http::Server;

pub(crate) struct Endpoint {
    /// It ends in this run's token.
    pub url: String,
    state: Arc<Mutex<State>>,
    _server: Server,
}

#[derive(Default)]
pub(crate) struct State {
    /// This process's own, since another's hooks may have fared otherwise.
    pub inventory: Inventory,
    pub episode: Option<Episode>,
}

impl Endpoint {
    pub fn start() -> io::Result<Self> {
        // The standard library keys each hasher from the system's randomness.
        let token = format!(
            "/{:016x}{:016x}",
            RandomState::new().hash_one(0),
            RandomState::new().hash_one(1)
        );
        let state = Arc::<Mutex<State>>::default();
        let (shared, prefix) = (state.clone(), token.clone());
        let server = Server::start(Arc::new(move |path, body| match path.strip_prefix(&prefix) {
            Some(route) => locked(&shared).answer(route, body),
            None => (404, error("this address lacks the token of this run")),
        }))?;
        Ok(Self { url: format!("http://{}{token}", server.address), state, _server: server })
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        locked(&self.state)
    }
}

impl State {
    /// Clients retry other statuses, so our own faults are 400.
    fn answer(&mut self, route: &str, body: &[u8]) -> (u16, Body) {
        match self.route(route, body) {
            Ok(reply) => (200, reply),
            Err(problem) => {
                let reply = error(&problem);
                self.episode.iter_mut().for_each(|episode| episode.note_fault(&problem));
                (400, reply)
            }
        }
    }

    fn route(&mut self, route: &str, bytes: &[u8]) -> Result<Body, String> {
        let unknown = || format!("the agent asked for `{route}`, which the rig does not serve");
        let body: Value = serde_json::from_slice(bytes)
            .map_err(|error| format!("{}, or sent no JSON: {error}", unknown()))?;
        let unreadable =
            |error: serde_json::Error| format!("its request to `{route}` cannot be read: {error}");
        if route == "/declare" {
            self.inventory.declare(Declaration::deserialize(&body).map_err(unreadable)?);
            return Ok(Body::json(&json!({})));
        } else if let Some(reply) = side_route(route, &body) {
            return Ok(reply);
        }
        let episode = self.episode.as_mut().ok_or("no conversation is under way")?;
        let report = || Report::deserialize(&body).map_err(unreadable);
        match route {
            "/witness" => Ok(Body::json(&episode.witness(report()?, &self.inventory))),
            "/approver" => Ok(Body::json(&json!({ "approved": episode.approve(&report()?) }))),
            _ => {
                let request = Request::read(Api::of_path(route).ok_or_else(unknown)?, &body)?;
                request.tools.iter().for_each(|tool| self.inventory.offered(tool));
                request.hosted.iter().for_each(|name| self.inventory.name(name, Standing::Hosted));
                episode.reply(request, Id::of(bytes), &self.inventory)
            }
        }
    }
}

fn error(message: &str) -> Body {
    Body::json(
        &json!({ "type": "error", "error": { "type": "invalid_request_error", "message": format!("whatholds: {message}") } }),
    )
}
