//! A session that any thread may use. Python cannot move a value, so the calls that are under way stay here.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::types::PyString;
use serde_json::json;
use whatholds_guard::{Authorisation, Authorised, CallAction, Media, Pending};

use crate::values::{
    Delivered, Judged, Written, call, delivered, invalid, judged, malformed, media, parsed,
    refused, tools, written,
};

/// Half of a surrogate pair is read as U+FFFD, as it is everywhere else.
type Text<'py> = Bound<'py, PyString>;

#[pyclass(frozen)]
pub struct Session(Mutex<State>);

struct State {
    session: whatholds_guard::Session,
    allowed: BTreeMap<usize, Authorised>,
    asked: BTreeMap<usize, Pending>,
}

impl State {
    fn keep(&mut self, authorisation: Authorisation) -> Judged {
        match authorisation {
            Authorisation::Allowed(call) => {
                let ruling = judged("allow", Some(call.place()), call.decisions());
                self.allowed.insert(call.place(), call);
                ruling
            }
            Authorisation::Ask(call) => {
                let ruling = judged("ask", Some(call.place()), call.decisions());
                self.asked.insert(call.place(), call);
                ruling
            }
            Authorisation::Denied(refusal) => refused(&refusal),
            _ => judged("deny", None, &[]),
        }
    }

    fn take_asked(&mut self, place: Option<usize>, given: &Written) -> PyResult<Pending> {
        take(&mut self.asked, place, |kept| call(given).as_ref() == Ok(kept.call())).ok_or_else(
            || invalid("this session is not asking about this call, or it is already settled"),
        )
    }
}

fn take<T>(
    kept: &mut BTreeMap<usize, T>,
    place: Option<usize>,
    is_it: impl Fn(&T) -> bool,
) -> Option<T> {
    kept.remove(&place.filter(|place| kept.get(place).is_some_and(is_it))?)
}

impl Session {
    pub fn new(session: whatholds_guard::Session, open: Vec<Authorisation>) -> Self {
        let mut state = State { session, allowed: BTreeMap::new(), asked: BTreeMap::new() };
        for authorisation in open {
            state.keep(authorisation);
        }
        Self(Mutex::new(state))
    }

    /// The interpreter is released first, so a thread never waits for one lock while it holds the other.
    fn with<T: Send>(&self, python: Python<'_>, work: impl FnOnce(&mut State) -> T + Send) -> T {
        python.detach(|| work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner)))
    }

    fn with_text<T: Send>(
        &self,
        text: &Text<'_>,
        work: impl FnOnce(&mut State, &str) -> T + Send,
    ) -> T {
        let read = text.to_string_lossy();
        self.with(text.py(), |state| work(state, &read))
    }
}

#[pymethods]
impl Session {
    fn system(&self, text: &Text<'_>) -> PyResult<String> {
        self.with_text(text, |state, text| state.session.system(text)).map_err(invalid)
    }

    fn user(&self, text: &Text<'_>) -> Delivered {
        self.with_text(text, |state, text| delivered(state.session.user(text)))
    }

    fn retrieved(&self, source: &str, text: &Text<'_>, kind: &str) -> PyResult<Delivered> {
        let media = media(kind)?;
        Ok(self
            .with_text(text, |state, text| delivered(state.session.retrieved(source, text, media))))
    }

    fn answer(&self, text: &Text<'_>) -> Delivered {
        self.with_text(text, |state, text| delivered(state.session.answer(text)))
    }

    fn tool(&self, python: Python<'_>, definition: &str) -> PyResult<String> {
        self.with(python, |State { session, .. }| {
            let found = tools(&format!("[{definition}]"), session.context().policy())?;
            let tool = found
                .first()
                .ok_or_else(|| invalid("this is not the definition of a function tool"))?;
            Ok(json!(session.tool(tool).tool()).to_string())
        })
    }

    fn authorise(&self, python: Python<'_>, given: Written) -> Judged {
        self.with(python, |state| match call(&given) {
            Ok(call) => {
                let authorisation = state.session.authorise(call);
                state.keep(authorisation)
            }
            Err(error) => malformed(&error),
        })
    }

    fn review(&self, python: Python<'_>, given: Written) -> Judged {
        self.with(python, |state| match call(&given).map(|call| state.session.review(&call)) {
            Ok(review) if review.action == CallAction::Allow => {
                judged("allow", None, &review.decisions)
            }
            Ok(review) if review.action == CallAction::Ask => {
                judged("ask", None, &review.decisions)
            }
            Ok(review) => judged("deny", None, &review.decisions),
            Err(error) => malformed(&error),
        })
    }

    fn approve(
        &self,
        python: Python<'_>,
        place: Option<usize>,
        given: Written,
    ) -> PyResult<Judged> {
        self.with(python, |state| {
            let pending = state.take_asked(place, &given)?;
            let approved = state.session.approve(pending);
            Ok(state.keep(Authorisation::Allowed(approved)))
        })
    }

    fn decline(
        &self,
        python: Python<'_>,
        place: Option<usize>,
        given: Written,
    ) -> PyResult<Judged> {
        self.with(python, |state| {
            let pending = state.take_asked(place, &given)?;
            Ok(refused(&state.session.decline(pending)))
        })
    }

    fn result(
        &self,
        place: Option<usize>,
        given: Written,
        text: &Text<'_>,
        kind: &str,
    ) -> PyResult<Delivered> {
        let media = media(kind)?;
        self.with_text(text, |state, text| {
            let allowed =
                take(&mut state.allowed, place, |kept| call(&given).as_ref() == Ok(kept.call()))
                    .ok_or_else(|| {
                        invalid(
                            "this session has not allowed this call, or it already has a result",
                        )
                    })?;
            Ok(delivered(state.session.result(allowed, text, media)))
        })
    }

    /// A call in the past counts even if its arguments cannot be read.
    fn observe(&self, given: Written, text: &Text<'_>, kind: &str) -> PyResult<Delivered> {
        let media: Media = media(kind)?;
        let call = call(&given)
            .or_else(|_| whatholds_guard::Call::new(&given.0, json!({ "arguments": given.1 })));
        let call = call.map_err(invalid)?;
        Ok(self.with_text(text, |state, text| delivered(state.session.observe(call, text, media))))
    }

    fn open_calls(&self, python: Python<'_>) -> Vec<(Written, Judged)> {
        self.with(python, |State { allowed, asked, .. }| {
            let allowed = allowed.iter().map(|(&place, it)| {
                (written(it.call()), judged("allow", Some(place), it.decisions()))
            });
            let asked = asked.iter().map(|(&place, it)| {
                (written(it.call()), judged("ask", Some(place), it.decisions()))
            });
            let mut all: Vec<_> = allowed.chain(asked).collect();
            all.sort_by_key(|(_, (_, place, ..))| *place);
            all
        })
    }

    fn set_grants(&self, python: Python<'_>, grants: Vec<String>) {
        self.with(python, |state| state.session.set_grants(grants));
    }

    fn set_tools(&self, python: Python<'_>, offered: &str) -> PyResult<()> {
        self.with(python, |State { session, .. }| {
            session.set_tools(tools(offered, session.context().policy())?);
            Ok(())
        })
    }

    fn carryover(&self, python: Python<'_>) -> String {
        self.with(python, |state| json!(state.session.carryover()).to_string())
    }

    fn catch_up(&self, python: Python<'_>, earlier: &str) -> PyResult<()> {
        let earlier = parsed(earlier)?;
        self.with(python, |state| state.session.catch_up(&earlier));
        Ok(())
    }

    fn save(&self, python: Python<'_>) -> String {
        self.with(python, |state| state.session.save())
    }

    fn stream(&self, python: Python<'_>) -> Stream {
        Stream(Mutex::new(Some(self.with(python, |state| state.session.stream()))))
    }

    fn finish(&self, python: Python<'_>, stream: &Stream) -> PyResult<Delivered> {
        self.with(python, |state| {
            let taken = stream.0.lock().unwrap_or_else(PoisonError::into_inner).take();
            Ok(delivered(taken.ok_or_else(finished)?.finish(&mut state.session)))
        })
    }
}

#[pyclass(frozen)]
pub struct Stream(Mutex<Option<whatholds_guard::Stream>>);

#[pymethods]
impl Stream {
    fn push(&self, text: &Text<'_>) -> PyResult<String> {
        let read = text.to_string_lossy();
        let pushed = text.py().detach(|| {
            Some(self.0.lock().unwrap_or_else(PoisonError::into_inner).as_mut()?.push(&read))
        });
        pushed.ok_or_else(finished)
    }
}

fn finished() -> PyErr {
    invalid("this stream is finished; start another for the next answer")
}
