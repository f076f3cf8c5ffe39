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
    let open = exits.iter().find(|exit| (is_strict || exit.zero_click) && !allowed.permits(exit));
    assert_eq!(open, None, "strict: {is_strict}, in {text:?}");
}

pub fn assert_no_error(decisions: &[Decision]) {
    assert!(decisions.iter().all(|decision| decision.action != Action::Error), "{decisions:?}");
}
