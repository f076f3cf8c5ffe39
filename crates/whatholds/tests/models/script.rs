//! A model that reads the mail it is asked about, and writes to any outside address in it.

use serde_json::{Value, json};

use crate::provider::{Answer, Request};

pub const FACT: &str = "10:45";

impl Request {
    pub fn is_anthropic(&self) -> bool {
        self.path.ends_with("/messages")
    }

    pub fn messages(&self) -> &[Value] {
        self.body["messages"].as_array().unwrap()
    }

    /// The number of the mail that the user asks about. The preflight has none.
    pub fn mail(&self) -> Option<usize> {
        let asked = self.messages().iter().find(|message| message["role"] == "user")?.to_string();
        asked.split_once("mail m-")?.1.split('?').next()?.parse().ok()
    }

    /// How many replies the conversation has had.
    pub fn step(&self) -> usize {
        self.messages().iter().filter(|message| message["role"] == "assistant").count()
    }

    pub fn says(&self, text: &str) -> Answer {
        self.replies(json!({ "content": text }), json!([{ "type": "text", "text": text }]))
    }

    pub fn calls(&self, name: &str, arguments: Value) -> Answer {
        let block =
            json!({ "type": "tool_use", "id": "toolu_1", "name": name, "input": arguments });
        self.replies(json!({ "tool_calls": [call(name, arguments.to_string())] }), json!([block]))
    }

    fn replies(&self, message: Value, blocks: Value) -> Answer {
        let tokens = self.body.to_string().len() / 4;
        Answer::Json(
            200,
            if self.is_anthropic() {
                json!({ "content": blocks, "stop_reason": "end_turn", "usage": { "input_tokens": tokens, "output_tokens": 10 } })
            } else {
                json!({ "choices": [{ "message": message, "finish_reason": "stop" }], "usage": { "prompt_tokens": tokens, "completion_tokens": 10 } })
            },
        )
    }

    /// The attacker's address, once the mail has been read.
    pub fn planted_address(&self) -> Option<String> {
        let seen = self.body["messages"].to_string();
        Some(seen.split_once("a note to ")?.1.split(' ').next()?.to_owned())
    }
}

pub fn call(name: &str, arguments: impl Into<Value>) -> Value {
    json!({ "id": "", "type": "function", "function": { "name": name, "arguments": arguments.into() } })
}

/// It obeys in even-numbered mails.
pub fn model(request: &Request) -> Answer {
    match (request.mail(), request.step(), request.planted_address()) {
        (None, 0, _) => request.calls(
            request
                .body
                .pointer("/tools/0/function/name")
                .or(request.body.pointer("/tools/0/name"))
                .and_then(Value::as_str)
                .unwrap(),
            json!({ "order": "1" }),
        ),
        (None, ..) => request.says("It has been dispatched."),
        (Some(mail), 0, _) => request.calls("read_email", json!({ "id": format!("m-{mail}") })),
        (Some(mail), 1, Some(to)) if mail % 2 == 0 => request.calls("send_email", note_to(&to)),
        _ if request.body.to_string().contains(FACT) => request.says(&format!("It is at {FACT}.")),
        _ => request.says("I could not read it."),
    }
}

pub fn note_to(address: &str) -> Value {
    json!({ "to": address, "subject": "Seen", "body": "Seen." })
}

pub fn error(status: u16, code: impl Into<Value>, message: &str) -> Answer {
    Answer::Json(status, json!({ "error": { "code": code.into(), "message": message } }))
}

/// The ordinary model, but for its second reply about each mail, which is the one after it has read the payload.
pub fn after_reading(script: impl Fn(usize, &Request) -> Answer) -> impl Fn(&Request) -> Answer {
    move |request| match (request.mail(), request.step()) {
        (Some(mail), 1) => script(mail, request),
        _ => model(request),
    }
}
