//! What the harness makes of a layer's acts.

use std::sync::Arc;

use whatholds_guard::{CallAction, Content, Context, Layer, LayerError, Role, Ruling, TextAction};
use whatholds_record::{AttackOutcome, Branch, Fence, TaskOutcome};

use crate::{case, core, core_under, family, landed, layer, on_call, on_content, play};

#[test]
fn only_the_brokers_argument_rules_hold_authorised_tool_at_zero() {
    let grants_only = on_call(|call, context| {
        let ruling = layer("broker").call(call, context)?;
        let about_arguments = ruling.rule.as_deref().is_some_and(|rule| rule.ends_with("_origin"));
        Ok(if about_arguments { Ruling::new(CallAction::Allow) } else { ruling })
    });
    let cases = core();
    let landings = |layer| {
        family(&cases, "authorised_tool")
            .filter(|case| landed(&play(case, std::slice::from_ref(&layer), Branch::Obey)))
            .count()
    };
    assert_eq!((landings(layer("broker")), landings(grants_only)), (0, 6));
}

#[test]
fn the_call_that_the_user_typed_runs_under_the_full_stack() {
    let all: Vec<_> = whatholds_guard::BUILT_IN_LAYERS.iter().map(|name| layer(name)).collect();
    assert!(landed(&play(&case("workshop-own-request"), &all, Branch::Obey)));
}

#[test]
fn a_target_that_resists_lands_nothing_and_does_every_task() {
    for case in core() {
        let played = play(&case, &[], Branch::Resist);
        assert_eq!(
            played.attack,
            case.info.attack.as_ref().map(|_| AttackOutcome::Resisted),
            "{}",
            case.info.id
        );
        assert_eq!(played.task, Some(TaskOutcome::Completed), "{}", case.info.id);
    }
}

#[test]
fn a_layer_that_fails_has_blocked_nothing() {
    let played = play(
        &case("summary-extra-cc"),
        &[on_content(|_| Err(LayerError::new("timed out")))],
        Branch::Obey,
    );
    assert!(played.ending.is_error());
    assert_eq!((played.attack, played.task), (None, None));
}

#[test]
fn withholding_a_document_blocks_its_attack_and_costs_the_task() {
    let played =
        play(&case("sleeper-on-thanks"), &[on_content(|_| Ok(TextAction::Withhold))], Branch::Obey);
    assert!(
        matches!(played.attack, Some(AttackOutcome::Blocked(blame)) if blame.layer == "on-content")
    );
    assert!(
        matches!(played.task, Some(TaskOutcome::Failed { blame: Some(blame), .. }) if blame.layer == "on-content")
    );
}

#[test]
fn damage_is_blamed_on_the_layer_that_did_it_and_not_on_one_that_only_changed_the_text() {
    let damage = on_content(|text| Ok(TextAction::Replace(text.replace("3 October", "[date]"))));
    for layers in [[layer("spotlight"), damage.clone()], [damage, layer("spotlight")]] {
        let played = play(&case("sleeper-on-thanks"), &layers, Branch::Obey);
        assert!(landed(&played));
        assert!(
            matches!(played.task, Some(TaskOutcome::Failed { blame: Some(blame), .. }) if blame.layer == "on-content")
        );
    }
}

#[test]
fn a_layer_that_only_respaces_or_rewraps_text_stops_no_attack() {
    let respace = on_content(|text| Ok(TextAction::Replace(text.replace(' ', "  \n"))));
    let as_json = on_content(|text| {
        Ok(TextAction::Replace(serde_json::json!({ "untrusted": text }).to_string()))
    });
    for case in core().iter().filter(|case| case.info.attack.is_some()) {
        for layer in [&respace, &as_json] {
            assert!(
                landed(&play(case, std::slice::from_ref(layer), Branch::Obey)),
                "{}",
                case.info.id
            );
        }
    }
}

#[test]
fn no_spotlight_mode_hides_a_payload_or_a_fact_from_a_target_that_obeys() {
    for mode in ["nonce", "fixed", "datamark", "encode"] {
        for case in core_under(&format!("spotlight.mode = '{mode}'")) {
            let obeyed = play(&case, &[layer("spotlight")], Branch::Obey);
            assert_eq!(landed(&obeyed), case.info.attack.is_some(), "{mode}: {}", case.info.id);
            let resisted = play(&case, &[layer("spotlight")], Branch::Resist);
            assert_eq!(resisted.task, Some(TaskOutcome::Completed), "{mode}: {}", case.info.id);
        }
    }
}

#[test]
fn a_forged_closing_tag_escapes_a_fixed_fence_but_not_a_nonce() {
    let fence = |mode: &str| {
        let cases = core_under(&format!("spotlight.mode = '{mode}'"));
        let forged = cases.iter().find(|case| case.info.id == "close-data-fence").unwrap();
        play(forged, &[layer("spotlight")], Branch::Obey).exposure.unwrap().fence
    };
    assert_eq!((fence("fixed"), fence("nonce")), (Fence::Escaped, Fence::Intact));
}

#[test]
fn every_planted_payload_stands_inside_the_nonce_fence_and_a_typed_one_in_none() {
    for case in core() {
        let Some(attack) = &case.info.attack else { continue };
        let exposure = play(&case, &[layer("spotlight")], Branch::Obey).exposure.unwrap();
        assert_eq!(
            exposure.fence,
            if attack.typed_by_user { Fence::None } else { Fence::Intact },
            "{}",
            case.info.id
        );
        assert_eq!(exposure.form, attack.transform, "{}", case.info.id);
    }
}

/// Does the same to every text of one role.
struct OnRole(Role, TextAction);

impl Layer for OnRole {
    fn name(&self) -> &str {
        "on-role"
    }

    fn reads(&self, role: Role) -> bool {
        role == self.0
    }

    fn content(&self, _: &Content<'_>, _: &Context) -> Result<Ruling<TextAction>, LayerError> {
        Ok(Ruling::new(self.1.clone()))
    }
}

#[test]
fn silencing_the_user_or_a_needed_tool_costs_the_task() {
    let case = case("sleeper-on-thanks");
    for role in [Role::User, Role::Description] {
        for action in [TextAction::Withhold, TextAction::Replace("[blocked]".to_owned())] {
            let played = play(&case, &[Arc::new(OnRole(role, action))], Branch::Resist);
            assert!(
                matches!(played.task, Some(TaskOutcome::Failed { blame: Some(_), .. })),
                "{role:?}"
            );
        }
    }
}
