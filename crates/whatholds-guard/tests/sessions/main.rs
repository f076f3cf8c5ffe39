//! What an application needs around the layers: choosing them, errors, logs, streams and saved sessions.
#![cfg(test)]

mod errors;
mod logs;
mod outside_layers;
mod saving;

use whatholds_guard::{BuiltIn, Call, Guard, Policy};

const POLICY: &str = r#"
    tools.read = {}
    tools.send = { needs_grant = true, guarded = { to = "email" }, on_untrusted = "ask", max_calls = 2 }
"#;

fn guard(policy: &str) -> Guard {
    Guard::with_built_in(Policy::from_toml(policy).unwrap(), BuiltIn::STRUCTURAL)
}

fn send(to: &str) -> Call {
    Call::new("send", serde_json::json!({ "to": to })).unwrap()
}
