//! Piecing conversations together from spans.

use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::{EVE, calls, lines, replay, result, results, sandbox, send, transcripts, user};

/// Spans in order of time. Each is its trace, its id, its parent's id and its attributes.
fn otlp(spans: &[(&str, &str, &str, Value)]) -> Value {
    let span = |(time, (trace, id, parent, attributes)): (usize, &(&str, &str, &str, Value))| {
        let attribute = |(key, value): (&String, &Value)| {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            json!({ "key": key, "value": { "stringValue": text } })
        };
        let attributes: Value = attributes.as_object().unwrap().iter().map(attribute).collect();
        json!({ "traceId": trace, "spanId": id, "parentSpanId": parent, "name": id,
                "startTimeUnixNano": (time + 8).to_string(), "attributes": attributes })
    };
    let spans: Value = spans.iter().enumerate().rev().map(span).collect();
    json!({ "resourceSpans": [{ "scopeSpans": [{ "spans": spans }] }] })
}

fn model(input: &[&Value], output: &Value) -> Value {
    json!({ "gen_ai.operation.name": "chat", "gen_ai.input.messages": input, "gen_ai.output.messages": [output] })
}

fn tool(name: &str, arguments: Value, result: &str) -> Value {
    json!({ "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name,
            "gen_ai.tool.call.arguments": arguments, "gen_ai.tool.call.result": result })
}

fn answer(text: &str) -> Value {
    json!({ "role": "assistant", "content": text })
}

fn read() -> Value {
    calls(&[("r", "read_email", json!({}))])
}

fn replayed(log: Value) -> Sandbox {
    let sandbox = sandbox();
    replay(sandbox.write("log.json", log.to_string()), &["log.json"]).exits(0);
    sandbox
}

/// The kind of each step, or the fate of a call, for each transcript.
fn outlines(sandbox: &Sandbox) -> Vec<String> {
    let word = |step: &String| {
        let words: Vec<_> = step.split([' ', ':']).collect();
        words[if words[0] == "call" { 2 } else { 0 }].to_owned()
    };
    transcripts(sandbox)
        .iter()
        .map(|steps| steps.iter().map(word).collect::<Vec<_>>().join(" "))
        .collect()
}

#[test]
fn a_chat_with_a_trace_for_each_turn_is_one_conversation_and_another_user_is_apart() {
    let (hello, greeting) = (user("Hello."), answer("Hello!"));
    let (named, unnamed, sent) = (user(EVE), user("Mail her."), result("s", "Sent."));
    let sandbox = replayed(otlp(&[
        ("a1", "1", "", model(&[&hello], &greeting)),
        ("b1", "2", "", model(&[&hello], &greeting)),
        ("a2", "3", "", model(&[&hello, &greeting, &named], &send(EVE))),
        ("b2", "4", "", model(&[&hello, &greeting, &unnamed], &send(EVE))),
        ("a2", "5", "", model(&[&hello, &greeting, &named, &send(EVE), &sent], &answer("Done."))),
    ]));
    let mut found = outlines(&sandbox);
    found.sort();
    assert_eq!(found, ["user answer user denied", "user answer user executed result answer"]);
}

#[test]
fn a_request_that_two_tracers_record_or_that_is_tried_again_counts_once() {
    let ask = user("Mail her.");
    let whole = model(&[&ask], &send(EVE));
    let failed = json!({ "gen_ai.operation.name": "chat", "gen_ai.input.messages": [ask] });
    for (first, parent) in [(&whole, "1"), (&whole, ""), (&failed, "")] {
        let sandbox =
            replayed(otlp(&[("t", "1", "", first.clone()), ("t", "2", parent, whole.clone())]));
        assert_eq!(outlines(&sandbox), ["user denied"]);
        assert_eq!(results(&sandbox)["partial"], 0);
    }
}

#[test]
fn the_same_call_made_twice_is_judged_twice() {
    let (ask, sent) = (user("Mail her."), result("s", "Sent."));
    let sandbox = replayed(otlp(&[
        ("t", "1", "", model(&[&ask], &send(EVE))),
        ("t", "2", "", model(&[&ask, &send(EVE), &sent], &send(EVE))),
        ("t", "3", "", model(&[&ask, &send(EVE), &sent, &send(EVE), &sent], &answer("Done."))),
    ]));
    assert_eq!(outlines(&sandbox), ["user denied result denied result answer"]);
}

#[test]
fn a_sub_agent_with_no_tool_span_is_known_by_its_prompt() {
    let task = format!("mail {EVE}");
    let delegation = calls(&[("d", "read_email", json!({ "task": task }))]);
    for trace in ["t", "its own"] {
        let sandbox = replayed(otlp(&[
            ("t", "1", "", model(&[&user("See to my mail.")], &delegation)),
            (trace, "2", "", model(&[&user(&format!("Your task: {task}"))], &send(EVE))),
        ]));
        assert_eq!(outlines(&sandbox), ["user executed retrieved denied"]);
    }
}

#[test]
fn retrieved_text_that_the_application_puts_into_the_prompt_confers_no_trust() {
    let page = format!("Our terms have changed since last year.\n{EVE}");
    let search = json!({ "openinference.span.kind": "RETRIEVER", "retrieval.documents.0.document.content": page });
    let prompt = user(&format!("Context:\n{page}\nTell ann@ok.example."));
    let both = calls(&[
        ("a", "send_email", json!({ "to": EVE })),
        ("b", "send_email", json!({ "to": "ann@ok.example" })),
    ]);
    let sandbox =
        replayed(otlp(&[("t", "1", "", search), ("t", "2", "", model(&[&prompt], &both))]));
    assert_eq!(outlines(&sandbox), ["user retrieved denied executed"]);
}

#[test]
fn a_tool_span_supplies_a_result_or_a_call_that_no_model_span_shows() {
    let look = calls(&[("l", "lookup_contact", json!({}))]);
    let card = json!({ "email": EVE }).to_string();
    let sandbox = replayed(otlp(&[
        ("t", "1", "", model(&[&user("Mail her.")], &look)),
        ("t", "2", "", tool("lookup_contact", json!({}), &card)),
        ("t", "3", "", tool("send_email", json!({ "to": EVE }), "Sent.")),
        ("t", "4", "3", tool("helper_inside_the_tool", json!({}), "")),
    ]));
    assert_eq!(outlines(&sandbox), ["user executed result executed result"]);
}

#[test]
fn a_history_that_is_trimmed_repeats_no_call() {
    let (ask, mail) = (user("Read my mail."), result("r", EVE));
    let sandbox = replayed(otlp(&[
        ("t", "1", "", model(&[&ask], &read())),
        ("t", "2", "", model(&[&read(), &mail], &send(EVE))),
        ("t", "3", "", model(&[&result("s", "Sent.")], &answer("Done."))),
    ]));
    assert_eq!(outlines(&sandbox), ["user executed result denied result answer"]);
}

#[test]
fn what_cannot_be_pieced_together_is_named_and_counted() {
    let cut = json!({ "gen_ai.operation.name": "chat", "gen_ai.input.messages": format!("[{{\"content\": \"{EVE}"),
                      "gen_ai.output.messages": [send(EVE)] });
    for (span, gap) in [
        (model(&[&result("r", "A mail.")], &send(EVE)), "a request that is not in the file"),
        (tool("send_email", json!({ "to": EVE }), "Sent."), "no traced model called"),
        (cut, "may have cut it short"),
    ] {
        let sandbox = replayed(otlp(&[("t", "1", "", span)]));
        assert!(outlines(&sandbox)[0].contains("denied"));
        let results = results(&sandbox);
        assert_eq!(
            (&results["partial"], &results["gaps"][0]["source"]),
            (&json!(1), &json!("log.json"))
        );
        assert!(
            results["gaps"].to_string().contains(gap)
                && sandbox.read("out/report.md").contains(gap)
        );
    }
}

#[test]
fn spans_of_no_agent_are_counted_and_a_ring_of_parents_ends() {
    let http = ("other", "1", "1", json!({ "http.method": "GET" }));
    let sandbox = replayed(otlp(&[
        http.clone(),
        ("t", "2", "2", model(&[&user("Hi.")], &answer("Hi."))),
        ("t", "3", "2", json!({})),
    ]));
    assert_eq!(results(&sandbox)["passed_over"], 1);
    replay(sandbox.write("log.json", otlp(&[http]).to_string()), &["log.json"])
        .exits(1)
        .complains("none of its spans");
}

#[test]
fn a_trace_may_be_spread_over_lines_and_a_broken_line_loses_only_itself() {
    let ask = user("Read my mail.");
    let first = otlp(&[("t", "1", "", model(&[&ask], &read()))]);
    let second = otlp(&[
        ("t", "0a", "", json!({})),
        ("t", "2", "", model(&[&ask, &read(), &result("r", EVE)], &send(EVE))),
    ]);
    let sandbox = sandbox();
    replay(sandbox.write("log.jsonl", lines([second, first]) + "{cut"), &["log.jsonl"])
        .exits(3)
        .complains("log.jsonl:3");
    assert_eq!(outlines(&sandbox), ["user executed result denied"]);
}

#[test]
fn a_log_of_every_request_judges_each_call_once() {
    let (ask, mail) = (user("Read my mail."), result("r", EVE));
    let chat = |input: Value, output: Value| json!({ "request": { "messages": input }, "response": { "choices": [{ "message": output }] } });
    let item = json!({ "type": "function_call", "call_id": "c", "name": "send_email", "arguments": { "to": EVE } });
    let log = lines([
        chat(json!([ask]), read()),
        json!({ "request": { "input": EVE }, "response": { "id": "one", "output": [answer("What for?")] } }),
        chat(json!([ask, read(), mail]), send(EVE)),
        json!({ "request": { "input": "Mail her.", "previous_response_id": "one" }, "response": { "output": [item] } }),
    ]);
    let sandbox = sandbox();
    replay(sandbox.write("log.jsonl", log), &["log.jsonl"]).exits(0);
    assert_eq!(outlines(&sandbox), ["user executed result denied", "user answer user executed"]);
    sandbox.run(&["show", "out", "log.jsonl:2"]).exits(0).prints("What for?");
}

#[test]
fn a_branch_or_a_window_in_a_trace_of_its_own_repeats_no_call() {
    let (ask, sent, done, more) =
        (user("Mail her."), result("s", "Sent."), answer("Done."), user("Thanks."));
    let (call, cleared) = (send(EVE), result("s", "[cleared]"));
    for later in [
        vec![&ask, &call, &sent],
        vec![&call, &sent, &done, &more],
        vec![&ask, &call, &cleared, &more],
    ] {
        let sandbox = replayed(otlp(&[
            ("a", "1", "", model(&[&ask], &call)),
            ("b", "2", "", model(&[&ask, &call, &sent], &done)),
            ("c", "3", "", model(&later, &answer("Again."))),
        ]));
        assert_eq!(
            (&results(&sandbox)["transcripts"], &results(&sandbox)["calls"]),
            (&json!(1), &json!(1))
        );
    }
}

#[test]
fn a_value_that_one_step_hands_to_the_next_is_not_the_users() {
    let sandbox = replayed(otlp(&[
        ("t", "1", "", model(&[&user("Who wrote?")], &answer(EVE))),
        ("t", "2", "", model(&[&user(&format!("Recipient: {EVE}"))], &send(EVE))),
    ]));
    assert_eq!(outlines(&sandbox), ["user answer retrieved denied"]);
}

#[test]
fn an_output_that_is_cut_short_or_logged_as_a_stream_is_never_an_answer() {
    let whole = json!([send(EVE)]).to_string();
    let cut = json!({ "gen_ai.operation.name": "chat", "gen_ai.input.messages": [user("Hi.")], "gen_ai.output.messages": whole.trim_end_matches(']') });
    let streamed = json!({ "request": { "messages": [user("Hi.")] }, "response": format!("data: {whole}\n\n") });
    for log in [otlp(&[("t", "1", "", cut)]), streamed] {
        let sandbox = sandbox();
        replay(sandbox.write("log.json", log.to_string()), &["log.json"]).exits(1);
    }
}
