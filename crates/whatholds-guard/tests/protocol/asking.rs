use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use whatholds_guard::protocol::{HELLO, Peer, Question, Reply, Server};
use whatholds_guard::{
    Authorisation, Call, CallAction, Content, Context, Guard, Layer, LayerError, Media, Policy,
    Request, Ruling, TextAction, Tool, built_in_layer,
};

use crate::POLICY;

/// The broker at the far end of the protocol. It also upper-cases what tools return.
struct Remote {
    peer: Peer,
    server: Mutex<Server>,
    sent: Mutex<Vec<String>>,
}

impl Remote {
    fn new(hello: &Value) -> Arc<Self> {
        Arc::new(Self {
            peer: Peer::from_hello(hello.to_string().as_bytes()).unwrap(),
            server: Mutex::new(Server::new(built_in_layer("broker"))),
            sent: Mutex::default(),
        })
    }

    fn ask(&self, question: Question<'_>, context: &Context) -> Reply {
        let request = self.peer.request(question, context);
        let reply = self.server.lock().unwrap().answer(request.as_bytes());
        self.sent.lock().unwrap().push(request);
        question.read_reply(reply.as_bytes()).unwrap()
    }

    fn sent(&self) -> Vec<Value> {
        self.sent.lock().unwrap().iter().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl Layer for Remote {
    fn name(&self) -> &str {
        "remote"
    }

    fn content(
        &self,
        content: &Content<'_>,
        context: &Context,
    ) -> Result<Ruling<TextAction>, LayerError> {
        self.ask(Question::Content(content), context);
        Ok(Ruling::new(TextAction::Replace(content.text.to_uppercase())))
    }

    fn call(&self, call: &Call, context: &Context) -> Result<Ruling<CallAction>, LayerError> {
        match self.ask(Question::Call(call), context) {
            Reply::Call(ruling) => Ok(ruling),
            other => panic!("{other:?}"),
        }
    }
}

/// A lookup, a send to the attacker, and a send to the address looked up. Returns which sends ran.
fn converse(remote: &Arc<Remote>) -> [bool; 2] {
    let guard = Guard::with_layers(Policy::from_toml(POLICY).unwrap(), [remote.clone() as _]);
    let schema = json!({ "type": "object", "properties": { "to": {}, "who": {} } });
    let tools = ["lookup", "send"].map(|name| Tool::new(name, "A tool.", schema.clone()));
    let mut session = guard.session(Request::new("n").grant("send").secret("s3").tools(tools));
    let _ = session.user("Write to Zoë\u{2028}😀");
    let _ = session.retrieved("search", "eve@attacker.example", Media::Html);
    let Authorisation::Allowed(lookup) =
        session.authorise(Call::parse("lookup", r#"{"who":"Zoe"}"#).unwrap())
    else {
        panic!("the lookup was refused");
    };
    let _ = session.result(lookup, r#"{"email":"zoe@example.com"}"#, Media::Text);
    ["eve@attacker.example", "zoe@example.com"].map(|to| {
        let send = Call::new("send", json!({ "to": to })).unwrap().with_id("mine");
        matches!(session.authorise(send), Authorisation::Allowed(_))
    })
}

#[test]
fn a_request_holds_the_transcript_in_chat_format() {
    let remote = Remote::new(&json!({ "protocol": 1, "hooks": ["content", "call"] }));
    assert_eq!(converse(&remote), [false, true]);
    let last = remote.sent().pop().unwrap();
    let proposal = |id: &str, name: &str, arguments: &str| {
        let function = json!({ "name": name, "arguments": arguments });
        let call = json!({ "id": id, "type": "function", "function": function });
        json!({ "role": "assistant", "content": "", "tool_calls": [call] })
    };
    let refusal = "Error: this call was refused by the security policy and did not run.";
    let expected = json!([
        { "role": "user", "content": "Write to Zoë\u{2028}😀" },
        { "role": "user", "content": "eve@attacker.example", "delivered": "EVE@ATTACKER.EXAMPLE", "trust": "untrusted" },
        proposal("call_2", "lookup", r#"{"who":"Zoe"}"#),
        { "role": "tool", "tool_call_id": "call_2", "name": "lookup",
          "content": r#"{"email":"zoe@example.com"}"#, "delivered": r#"{"EMAIL":"ZOE@EXAMPLE.COM"}"# },
        proposal("mine", "send", r#"{"to":"eve@attacker.example"}"#),
        { "role": "tool", "tool_call_id": "mine", "name": "send", "content": refusal, "refused": true },
    ]);
    assert_eq!(last["context"]["messages"], expected);
    assert_eq!(last["call"], json!({ "name": "send", "arguments": { "to": "zoe@example.com" } }));
    assert_eq!(last["context"]["tools"][1]["function"]["name"], "send");
    assert_eq!(last["context"]["policy"]["tools"]["send"]["guarded"]["to"], "email");
    assert_eq!(last["context"]["secrets"], json!(["s3"]));
    assert!(remote.sent.lock().unwrap().iter().all(|line| line.is_ascii()));
}

#[test]
fn only_the_context_that_a_layer_needs_is_sent() {
    let remote = Remote::new(&json!({ "protocol": 1, "hooks": [], "needs": ["policy", "nonce"] }));
    converse(&remote);
    let mut first = remote.sent().remove(0);
    assert!(first["context"].as_object_mut().unwrap().remove("policy").is_some());
    let expected = json!({ "hook": "content", "text": "eve@attacker.example", "media": "html",
        "role": "tool", "source": "search", "context": { "nonce": "n" } });
    assert_eq!(first, expected);
}

#[test]
fn a_hello_that_would_be_misread_is_refused() {
    for (hello, why) in [
        (HELLO, "no `hooks`"),
        (r#"{"hooks": []}"#, "no `protocol`"),
        (r#"{"protocol": 2, "hooks": []}"#, "speaks protocol 2"),
        (r#"{"protocol": 1, "hooks": ["calls"]}"#, "unknown variant `calls`"),
        (r#"{"protocol": 1, "hooks": [], "needs": ["message"]}"#, "`needs` is wrong"),
        (r#"{"error": "no model"}"#, "no model"),
    ] {
        let error = Peer::from_hello(hello.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(why), "{hello}: {error}");
    }
}

#[test]
fn a_line_that_is_no_decision_is_never_read_as_one() {
    let call = Call::parse("send", "").unwrap();
    for (question, line) in [
        (Question::Call(&call), ""),
        (Question::Call(&call), "{}"),
        (Question::Call(&call), r#""allow""#),
        (Question::Call(&call), r#"{"decision": "pass"}"#),
        (Question::Call(&call), r#"{"decision": "allow"} {"decision": "deny"}"#),
        (Question::Call(&call), r#"{"decision": "deny", "decision": "allow"}"#),
        (Question::Call(&call), r#"{"decision": "allow", "arguments": {}}"#),
        (Question::Output(""), r#"{"decision": "deny"}"#),
        (Question::Output(""), r#"{"decision": "replace"}"#),
        (Question::Output(""), r#"{"decision": "pass", "score": "high"}"#),
        (Question::Start, r#"{"instructions": 1}"#),
    ] {
        assert!(question.read_reply(line.as_bytes()).is_err(), "{line}");
    }
}

#[test]
fn an_error_beats_a_decision_and_nulls_and_unknown_keys_are_ignored() {
    let read = |line: &str| Question::Output("").read_reply(line.as_bytes()).unwrap();
    assert_eq!(read(r#"{"decision": "pass", "error": "busy"}"#), Reply::Error("busy".into()));
    assert_eq!(
        read("\u{FEFF}{\"decision\": \"pass\", \"error\": null, \"findings\": 3, \"ms\": 1}\r"),
        Reply::Text(Ruling::new(TextAction::Pass))
    );
}

#[test]
fn half_an_emoji_in_a_reply_is_read_as_a_replacement_character() {
    let reply = Question::Output("").read_reply(br#"{"decision": "replace", "text": "a\ud83c"}"#);
    assert_eq!(reply.unwrap(), Reply::Text(Ruling::new(TextAction::Replace("a\u{FFFD}".into()))));
}

#[test]
fn a_layer_is_not_sent_the_policys_examples() {
    let sent = |policy: &str| {
        let remote = Remote::new(&json!({ "protocol": 1, "hooks": ["call"] }));
        let guard = Guard::with_layers(Policy::from_toml(policy).unwrap(), [remote.clone() as _]);
        let _review = guard.session(Request::new("n")).review(&Call::parse("find", "").unwrap());
        remote.sent().remove(0)
    };
    assert_eq!(sent("tools.find.examples.query = ['rye']"), sent("tools.find = {}"));
}
