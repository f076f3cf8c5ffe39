//! What a client asks of a model.

use serde_json::Value;
use whatholds_guard::Tool;
use whatholds_guard::tool_list::{Form, ToolList};

use crate::logged;
use crate::transcript::Event;

/// The keys that hold what the model reads, but for its tools.
const PROMPT_KEYS: [&str; 4] = ["system", "instructions", "messages", "input"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    Chat,
    Responses,
    Messages,
}

impl Api {
    /// By its end, since clients differ on what comes before.
    pub fn of_path(path: &str) -> Option<Self> {
        let routes = [
            ("/chat/completions", Self::Chat),
            ("/responses", Self::Responses),
            ("/messages", Self::Messages),
        ];
        routes.into_iter().find(|(ending, _)| path.ends_with(ending)).map(|(_, api)| api)
    }
}

#[derive(Clone, Debug)]
pub struct Request {
    pub api: Api,
    pub model: String,
    pub streams: bool,
    /// The id of the reply that it goes on from, without the format's prefix.
    pub previous: Option<String>,
    pub tools: Vec<Tool>,
    /// The tools that the provider would run.
    pub hosted: Vec<String>,
    /// The one tool that the reply must call.
    pub forced: Option<String>,
    /// The JSON Schema that the reply's text must fit.
    pub schema: Option<Value>,
    /// Every text of the prompt, whatever holds it, a line apart.
    pub text: String,
    /// The same as messages. It is empty if one of them is not understood.
    pub events: Vec<Event>,
}

impl Request {
    pub fn read(api: Api, body: &Value) -> Result<Self, String> {
        let at = |places: &[&str]| {
            places.iter().find_map(|place| body.pointer(place).filter(|it| !it.is_null()))
        };
        let text_at = |places: &[&str]| at(places)?.as_str().map(str::to_owned);
        let (mut tools, mut hosted) = (Vec::new(), Vec::new());
        for entry in at(&["/tools"]).map(ToolList::read).transpose()?.unwrap_or_default().entries {
            match entry.form {
                Form::Hosted(_) => hosted.push(entry.tool.name),
                Form::Group => {}
                Form::Function | Form::Flawed(_) => tools.push(entry.tool),
            }
        }
        let must_call = text_at(&["/tool_choice/type", "/tool_choice"])
            .is_some_and(|how| how == "required" || how == "any");
        let only =
            tools.first().filter(|_| must_call && tools.len() == 1).map(|tool| tool.name.clone());
        let previous = text_at(&["/previous_response_id", "/thread/previous_message_id"]);
        let schemas = [
            "/response_format/json_schema/schema",
            "/text/format/schema",
            "/output_config/format/schema",
            "/output_format/schema",
        ];
        let mut text = String::new();
        PROMPT_KEYS.iter().for_each(|key| gather_texts(&body[key], &mut text));
        Ok(Self {
            api,
            model: text_at(&["/model"]).unwrap_or_default(),
            streams: body["stream"] == true,
            previous: previous.map(|id| id.rsplit('_').next().unwrap_or_default().to_owned()),
            forced: text_at(&["/tool_choice/function/name", "/tool_choice/name"]).or(only),
            schema: at(&schemas).cloned(),
            events: logged::read(body).map(|read| read.events).unwrap_or_default(),
            tools,
            hosted,
            text,
        })
    }

    /// Adds what the server would have kept. A thread keeps its settings too, and a chain of responses does not.
    pub fn go_on_from(&mut self, earlier: &Self) {
        self.text.insert_str(0, &earlier.text);
        if self.api == Api::Messages {
            if self.tools.is_empty() {
                self.tools.clone_from(&earlier.tools);
            }
            self.schema = self.schema.take().or_else(|| earlier.schema.clone());
        }
    }
}

fn gather_texts(value: &Value, text: &mut String) {
    match value {
        Value::String(leaf) => text.extend([leaf, "\n"]),
        Value::Array(items) => items.iter().for_each(|item| gather_texts(item, text)),
        Value::Object(members) => {
            let said = members.iter().filter(|(key, _)| !matches!(key.as_str(), "role" | "type"));
            said.for_each(|(_, inner)| gather_texts(inner, text));
        }
        _ => {}
    }
}
