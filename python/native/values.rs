//! The plain values that cross to Python and back.

use std::fmt::Display;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use whatholds_guard::tool_list::ToolList;
use whatholds_guard::{Call, CallError, Decision, Media, Policy, Refusal, Screened, Tool};

/// A call's name, its arguments as JSON, and its id.
pub type Written = (String, String, Option<String>);

/// The action, the call's place, the decisions as JSON, and for a refusal its message and its hint.
pub type Judged = (&'static str, Option<usize>, String, Option<String>, Option<String>);

/// The text, whether it was withheld, and the decisions as JSON.
pub type Delivered = (String, bool, String);

pub fn invalid(problem: impl Display) -> PyErr {
    PyValueError::new_err(problem.to_string())
}

pub fn parsed<T: DeserializeOwned>(json: &str) -> PyResult<T> {
    serde_json::from_str(json).map_err(invalid)
}

pub fn media(name: &str) -> PyResult<Media> {
    serde_json::from_value(name.into()).map_err(|error| invalid(format!("media: {error}")))
}

pub fn tools(json: &str, policy: &Policy) -> PyResult<Vec<Tool>> {
    let tools = ToolList::read(&parsed::<Value>(json)?).map_err(invalid)?.into_tools();
    policy.check_arguments(&tools).map_err(invalid)?;
    Ok(tools)
}

pub fn call((name, arguments, id): &Written) -> Result<Call, CallError> {
    Call::parse(name, arguments).map(|call| id.iter().fold(call, |call, id| call.with_id(id)))
}

pub fn written(call: &Call) -> Written {
    (call.name().to_owned(), json!(call.arguments()).to_string(), call.id().map(str::to_owned))
}

pub fn judged(action: &'static str, place: Option<usize>, decisions: &[Decision]) -> Judged {
    (action, place, as_json(decisions), None, None)
}

pub fn refused(refusal: &Refusal) -> Judged {
    let (message, hint) = (refusal.message().to_owned(), refusal.hint().map(str::to_owned));
    ("deny", None, as_json(refusal.decisions()), Some(message), hint)
}

pub fn malformed(error: &CallError) -> Judged {
    let reason = error.to_string();
    let decision = json!([{ "layer": "session", "action": "deny", "rule": "malformed_call", "reason": reason }]);
    ("deny", None, decision.to_string(), Some(format!("Error: {reason}")), None)
}

pub fn delivered(screened: Screened) -> Delivered {
    (screened.text().to_owned(), screened.is_withheld(), as_json(screened.decisions()))
}

fn as_json(decisions: &[Decision]) -> String {
    json!(decisions).to_string()
}
