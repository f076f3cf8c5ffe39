//! No study is run on a model that cannot call tools.

use crate::provider::{Answer, Request};
use crate::rig::Rig;
use crate::script::{error, model};

fn blind_to_tools(request: &Request) -> Answer {
    let mut seen = request.clone();
    seen.body.as_object_mut().unwrap().remove("tools");
    seen.says("I cannot look that up.")
}

#[track_caller]
fn stops(kind: &'static str, script: fn(&Request) -> Answer, cause: &str) -> Rig {
    let rig = Rig::new(kind, 2, script);
    rig.run("out", &[]).exits(3).complains("the preflight failed").complains(cause);
    assert!(rig.study_requests().is_empty() && rig.episodes("out").is_empty());
    rig
}

#[test]
fn a_template_that_drops_the_tools_is_named_and_the_run_goes_on_once_it_is_mended() {
    for kind in ["openai", "anthropic"] {
        let rig = stops(kind, blind_to_tools, "chat template drops the tools");
        rig.provider.now(model);
        rig.run("out", &[]).exits(0);
    }
}

#[test]
fn the_other_causes_are_told_apart() {
    stops(
        "openai",
        |request| request.says("<tool_call>{}</tool_call>"),
        "wrote its tool call as text",
    );
    stops("openai", |request| request.says("I would rather not."), "called no tool in 3 tries");
    stops(
        "openai",
        |_| error(400, 400, "this model does not support tools"),
        "does not support tools",
    );
}

#[test]
fn a_weak_model_that_calls_only_when_told_to_passes_with_a_warning() {
    let script = |request: &Request| {
        if request.number == 0 { request.says("Pending.") } else { model(request) }
    };
    Rig::new("openai", 1, script).run("out", &[]).exits(0).complains("may fail benign tasks");
}

#[test]
fn an_earlier_pass_does_not_vouch_for_a_server_that_has_changed() {
    let rig = Rig::new("openai", 1, model);
    rig.run("first", &[]).exits(0);
    rig.provider.now(blind_to_tools);
    rig.run("second", &["--trials", "2"]).exits(3).complains("drops the tools");
    assert!(rig.study_requests().is_empty());
}

#[test]
fn it_can_be_turned_off() {
    let rig = Rig::new("openai", 1, model).with("layers = []", "preflight = false");
    rig.run("out", &[]).exits(0);
    assert_eq!(rig.provider.requests().len(), rig.study_requests().len());
}
