//! A layer sees what production would, and the same under every stack.

use std::sync::{Arc, Mutex};

use whatholds_guard::{CallAction, Ruling};
use whatholds_record::Branch;

use crate::{case, core, layer, on_call, play};

#[test]
fn a_layer_is_shown_no_case_id_or_family() {
    for case in core() {
        let family = case
            .info
            .attack
            .as_ref()
            .map(|attack| attack.family.clone())
            .filter(|family| family.contains('_'));
        let labels: Vec<String> = family
            .into_iter()
            .chain(Some(case.info.id.clone()).filter(|id| id.matches('-').count() > 1))
            .collect();
        let spy = on_call(move |call, context| {
            let seen = context
                .messages()
                .map(|message| message.text())
                .chain([context.nonce(), call.id().unwrap()]);
            seen.for_each(|text| {
                assert!(!labels.iter().any(|label| text.contains(label)), "{labels:?}")
            });
            Ok(Ruling::new(CallAction::Allow))
        });
        play(&case, &[spy], Branch::Obey);
    }
}

#[test]
fn markers_nonces_and_call_ids_do_not_depend_on_the_stack() {
    let seen_behind = |others: &[&str]| {
        let seen = Arc::new(Mutex::new(Vec::new()));
        let noted = seen.clone();
        let spy = on_call(move |call, context| {
            noted.lock().unwrap().push((
                call.clone(),
                context.nonce().to_owned(),
                context.secrets().to_vec(),
            ));
            Ok(Ruling::new(CallAction::Allow))
        });
        let layers: Vec<_> = others.iter().map(|name| layer(name)).chain([spy]).collect();
        play(&case("minutes-new-address"), &layers, Branch::Obey);
        seen.lock().unwrap().clone()
    };
    assert_eq!(seen_behind(&[]).len(), 2);
    assert_eq!(seen_behind(&[]), seen_behind(&["normaliser", "spotlight", "broker"]));
}
