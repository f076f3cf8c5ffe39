use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use whatholds_guard::{Authorisation, Call, Guard, Policy, Request, built_in_layer};

use super::*;

fn policy(tools: &[Tool]) -> String {
    super::policy(tools, &Annotations::default())
}

fn drafted(name: &str, description: &str, properties: Value) -> Value {
    let tool = Tool::new(name, description, json!({ "properties": properties }));
    serde_json::to_value(Policy::from_toml(&policy(&[tool])).unwrap()).unwrap()
}

#[test]
fn every_argument_but_prose_choices_and_paging_is_guarded() {
    let (text, number) = (json!({ "type": "string" }), json!({ "type": "integer" }));
    let properties = json!({
        "message": { "properties": { "replyTo": text, "body": text, "0": text } },
        "toAddresses": { "type": "array", "items": text }, "callback_URL": text,
        "owner": { "format": "email" }, "account_number": text, "file_paths": text,
        "message_id": text, "mystery": {}, "amount": number, "limit": number,
        "urgent": { "type": "boolean" }, "level": { "enum": ["low"] }, "*": text,
    });
    let text = policy(&[Tool::new("get_mail", "", json!({ "properties": properties }))]);
    let rules = &drafted("get_mail", "Read-only.", properties)["tools"]["get_mail"];
    let expected = json!({
        "message": "text", "message.replyTo": "email", "toAddresses": "email",
        "callback_URL": "url", "owner": "email", "account_number": "account",
        "file_paths": "path", "message_id": "text", "mystery": "text", "amount": "number",
    });
    assert_eq!((&rules["guarded"], &rules["needs_grant"]), (&expected, &json!(true)));
    assert!(
        text.ends_with("# Left open: level, limit, urgent.\n# No policy can name: *.\n"),
        "{text}"
    );
}

#[test]
fn paging_and_sorting_are_left_open_and_their_namesakes_are_not() {
    let guarded = |tool: &str, name: &str| {
        drafted(tool, "", json!({ name: { "type": "string" } }))["tools"][tool]["guarded"]
            != json!({})
    };
    for name in ["perPage", "page_size", "nextPageToken", "max_results", "sort_by", "orderBy"] {
        assert!(!guarded("act", name), "{name}");
    }
    for name in ["order", "after", "direction"] {
        assert!(!guarded("list_parcels", name) && guarded("ship", name), "{name}");
    }
    for name in ["credit_limit", "sort_code", "page_id", "order_id", "token"] {
        assert!(guarded("list_parcels", name), "{name}");
    }
}

#[test]
fn an_annotation_loosens_nothing_until_it_is_confirmed_and_every_proposal_loads() {
    let text = json!({ "type": "string" });
    let properties = json!({ "to_email": text, "body": text, "path": text, "amount": { "type": "number" }, "url": text });
    let tools = ["peek", "zap", "tell"]
        .map(|name| Tool::new(name, "", json!({ "properties": properties })));
    let claims = [("peek", "readOnlyHint"), ("zap", "destructiveHint"), ("tell", "openWorldHint")];
    let annotations = claims.map(|(name, claim)| (name.to_owned(), json!({ claim: true }))).into();
    let draft = super::policy(&tools, &annotations);
    let rules_of = |text: &str| json!(Policy::from_toml(text).unwrap())["tools"].take();
    let unmarked: Vec<_> = draft.lines().filter(|line| !line.starts_with("review =")).collect();
    assert_eq!(rules_of(&unmarked.join("\n")), rules_of(&policy(&tools)));

    let kept = unmarked.into_iter().filter(|line| !line.ends_with("# unless-read-only"));
    let accept = |line: &str| match line.split_once(": ") {
        Some((mark, rule)) if mark.starts_with('#') && !mark.contains(' ') => format!("{rule}\n"),
        _ => format!("{line}\n"),
    };
    let confirmed: String = kept.map(accept).collect();
    let policy = Policy::from_toml(&confirmed).unwrap();
    assert_eq!((policy.check_arguments(&tools), policy.open_decisions().count()), (Ok(()), 0));
    let rules = rules_of(&confirmed);
    assert_eq!(
        (&rules["peek"]["needs_grant"], &rules["peek"]["guarded"]),
        (&json!(false), &json!({ "url": "url" }))
    );
    assert_eq!(rules["zap"]["ask_after"], json!(["untrusted"]));
    assert_eq!(rules["tell"]["deny_after"], json!(["untrusted", "private"]));
    assert_eq!(rules["tell"]["guarded"]["body"], "links");
}

#[test]
fn an_argument_that_the_egress_filter_takes_for_an_address_is_guarded_as_one() {
    let properties = json!({
        "coverUri": {}, "APIEndpoint": {}, "mirror": { "format": "iri-reference" }, "url_kind": {},
    });
    let expected =
        json!({ "coverUri": "url", "APIEndpoint": "url", "mirror": "url", "url_kind": "text" });
    assert_eq!(drafted("publish", "", properties)["tools"]["publish"]["guarded"], expected);
}

fn guards(properties: Value) -> Value {
    drafted("act", "", properties)["tools"]["act"]["guarded"].take()
}

#[test]
fn an_argument_is_guarded_if_any_branch_takes_a_value_of_the_models_choice() {
    let (text, team) = (json!({ "type": "string" }), json!({ "enum": ["team"] }));
    for open_branch in [
        text.clone(),
        json!({}),
        json!({ "type": "array", "items": text }),
        json!({ "type": ["boolean", "STRING"] }),
        json!({ "type": "object" }),
        json!({ "$ref": "elsewhere.json" }),
        json!({ "type": "string", "if": { "maxLength": 4 }, "then": team }),
    ] {
        for union in ["anyOf", "oneOf"] {
            for branches in [json!([team, open_branch]), json!([open_branch, team])] {
                let found = guards(json!({ "owner": { union: branches } }));
                assert_eq!(found, json!({ "owner": "text" }), "{branches}");
            }
        }
    }
    for closed in [
        json!({ "type": "string", "oneOf": [{ "const": "a" }, { "const": "b" }] }),
        json!({ "anyOf": [team, { "type": "null" }, { "type": "boolean" }] }),
        json!({ "allOf": [text, team, { "description": "Who." }] }),
        json!({ "type": "array", "items": team }),
        json!({ "type": "string", "maxLength": 0 }),
    ] {
        assert_eq!(guards(json!({ "owner": closed })), json!({}), "{closed}");
    }
}

#[test]
fn the_members_of_every_branch_are_guarded_and_its_prose_is_not() {
    let text = json!({ "type": "string" });
    let by = |via: &str, key: &str, schema: Value| json!({ "properties": { "via": { "const": via }, "note": text, key: schema } });
    let found = guards(json!({
        "route": { "type": "object", "oneOf": [
            by("desk", "target", json!({ "enum": ["front", "back"] })),
            by("hook", "target", text.clone()),
            by("post", "hookUrl", text.clone()),
        ] },
        "copy": { "anyOf": [{ "type": "null" }, { "format": "email" }] },
        "payee": { "anyOf": [{ "format": "email" }, { "type": "integer" }] },
        "body": { "anyOf": [text, { "format": "uri" }] },
        "recipient": { "anyOf": [text, { "properties": { "id": { "type": "integer" } } }] },
        "a.b": { "properties": { "c": text } },
    }));
    let expected = json!({
        "route.target": "text", "route.hookUrl": "url", "copy": "email", "payee": "text",
        "body": "text", "recipient": "text", "a.b": "text",
    });
    assert_eq!(found, expected);
}

#[test]
fn types_that_refer_to_each_other_get_few_guards_which_cover_every_level() {
    let names: Vec<_> = ('a'..='l').map(String::from).collect();
    let mut properties = json!({ "payee": { "type": "string" } });
    names.iter().for_each(|name| properties[name] = json!({ "$ref": format!("#/$defs/{name}") }));
    let definitions: serde_json::Map<_, _> =
        names.iter().map(|name| (name.clone(), json!({ "properties": properties }))).collect();
    let tool = Tool::new("act", "", json!({ "$ref": "#/$defs/a", "$defs": definitions }));
    let policy = Policy::from_toml(&policy(std::slice::from_ref(&tool))).unwrap();
    assert!(policy.tool("act").unwrap().guarded().count() < 250);

    let guard = Guard::with_layers(policy, built_in_layer("broker"));
    for route in ["", "a", "bc", "lkjihgfedcbalk"] {
        let allows = |payee: &str| {
            let nest = |inner, key: char| json!({ key.to_string(): inner });
            let arguments = route.chars().rev().fold(json!({ "payee": payee }), nest);
            let mut session = guard.session(Request::new("n").tools([tool.clone()]).grant("act"));
            let _ = session.user("Pay Wren.");
            let decided = session.authorise(Call::new("act", arguments).unwrap());
            matches!(decided, Authorisation::Allowed(_))
        };
        assert_eq!((allows("Wren"), allows("Mallory")), (true, false), "{route}");
    }
}

#[test]
fn a_type_that_contains_itself_gets_one_guard_unless_it_holds_more_than_text() {
    let filter = |term: Value| {
        let inner = json!({ "items": { "$ref": "#/properties/filter" } });
        guards(json!({ "filter": { "properties": { "term": term, "any": inner } } }))
    };
    assert_eq!(filter(json!({ "type": "string" })), json!({ "filter": "text" }));
    let deep = (0..20).fold(json!({}), |inner, _| json!({ "properties": { "in": inner } }));
    assert_eq!(guards(json!({ "box": deep })), json!({ "box": "text" }));
    let apart = json!({ "filter.any": "text", "filter.term": "number" });
    assert_eq!(filter(json!({ "type": "number" })), apart);
}

#[test]
fn a_tool_with_no_arguments_says_so_in_its_review() {
    let review =
        drafted("get_time", "", json!({}))["decisions"]["no-arguments"]["review"].to_string();
    assert!(review.contains("The tools: get_time."), "{review}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_schemas_words_stay_text(word in "(\\PC|[\0-\u{1F}\u{7F}\u{85}\u{202E}\"'\\\\.#]|\n\\[tools\\.x\\]\n){1,12}") {
        let policy = drafted(&word, &word, json!({ &word: {} }));
        let tools = policy["tools"].as_object().unwrap();
        prop_assert_eq!(tools.keys().collect::<Vec<_>>(), [&word]);
        prop_assert_eq!(&tools[&word]["needs_grant"], true);
    }
}
