//! Both sides of the layer protocol.
#![cfg(test)]

mod asking;
mod serving;

const POLICY: &str = r#"
tools.read_email = {}
tools.lookup = { trusted_fields = ["email"] }
tools.send = { needs_grant = true, guarded = { to = "email" } }
trust.untrusted_between = [["<context>", "</context>"]]
"#;
