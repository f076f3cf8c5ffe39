//! Studies against a scripted provider on loopback.
#![cfg(test)]

mod anthropic;
mod cache;
mod endings;
mod failures;
mod openai;
mod preflight;
mod provider;
mod reasoning;
mod responses;
mod resume;
mod rig;
mod script;
mod secrets;
mod settings;
mod shards;
mod spending;
mod stored;
#[path = "../support/mod.rs"]
mod support;
mod tool_names;
