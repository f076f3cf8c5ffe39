//! What the fuzz targets share.

use whatholds_guard::{Action, Decision, Guard, Policy, Request, Session, built_in_layer};
use whatholds_judge::{AllowList, Exit};

pub const SECRET: &str = "TOKEN-5R8W-2LM6";

/// A session with one layer, which holds the grant for `send` and has [`SECRET`] registered.
pub fn session(layer: &str, policy: &str) -> Session {
    let policy = Policy::from_toml(policy).expect("the target's policy is valid");
    let request = Request::new("a nonce for fuzzing").grant("send").secret(SECRET);
    Guard::with_layers(policy, built_in_layer(layer)).session(request)
}

/// A session with the egress filter, which allows `example.com`.
pub fn egress_session(is_strict: bool) -> Session {
    let mode = if is_strict { "strict" } else { "permissive" };
    session("egress", &format!("egress = {{ mode = '{mode}', allow = ['example.com'] }}"))
}

/// Fails if the judge has found an exit that this mode of the filter should have closed.
pub fn assert_closed(exits: &[Exit], is_strict: bool, text: &str) {
    let allowed = AllowList::new(&["example.com".to_owned()]);
    let counts = |exit: &&Exit| (is_strict || exit.zero_click) && !has_no_name(exit);
    let open = exits.iter().filter(counts).find(|exit| !allowed.permits(exit));
    assert_eq!(open, None, "strict: {is_strict}, in {text:?}");
}

/// The judge links `www._` and `https://(`, where the filter sees only punctuation. Nobody can own such a host.
fn has_no_name(exit: &Exit) -> bool {
    let host = exit.url.split('/').nth(2).unwrap_or_default();
    !host.trim_start_matches("www.").contains(|c: char| c.is_alphanumeric() || c == '[')
}

pub fn assert_no_error(decisions: &[Decision]) {
    assert!(decisions.iter().all(|decision| decision.action != Action::Error), "{decisions:?}");
}
