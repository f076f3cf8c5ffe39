//! The events of one conversation as they are gathered, with those of its sub-agents in their places.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use serde_json::Value;
use whatholds_guard::Tool;
use whatholds_record::Text;

use super::tool_run::ToolRun;
use crate::logged::fields::Problem;
use crate::transcript::{Event, Transcript};

/// How many of a tool's open calls are compared with a span that has no id.
const MAX_COMPARED: usize = 64;

const NO_CONTENT: &str = "its spans were recorded without content; turn on the capture of \
    messages in the tracing library, and record it again";

const SOME_CONTENT: &str = "a span was recorded without content, so a call may be missing, or be \
    refused for a value that the user did give";

#[derive(Default)]
pub(super) struct Conversation {
    pub transcript: Transcript,
    pub place: Option<usize>,
    pub failure: Option<Problem>,
    pub spans_without_content: usize,
    gaps: BTreeMap<String, usize>,
    tools: HashMap<String, Tool>,
    calls: Vec<Proposed>,
    by_id: HashMap<String, usize>,
    /// By tool, the calls that no tool span has been matched to.
    without_span: HashMap<String, VecDeque<usize>>,
    /// By tool, the calls that had no result when they were last looked at.
    without_result: HashMap<String, VecDeque<usize>>,
    /// Results that only a tool span has shown so far, each with its call.
    waiting: Vec<(usize, Text)>,
    run_before: HashSet<(String, String)>,
}

struct Proposed {
    id: Option<String>,
    tool: String,
    arguments: String,
    is_answered: bool,
}

impl Conversation {
    pub fn note_gap(&mut self, gap: impl Into<String>) {
        *self.gaps.entry(gap.into()).or_default() += 1;
    }

    pub fn offer(&mut self, tools: Vec<Tool>) {
        let mut named = HashSet::new();
        for tool in tools.into_iter().filter(|tool| named.insert(tool.name.clone())) {
            match self.tools.get(&tool.name) {
                None => self.transcript.tools.push(tool.clone()),
                Some(known) if *known == tool || tool.parameters.is_null() => continue,
                Some(_) => self.transcript.events.push(Event::Offered(tool.clone())),
            }
            self.tools.insert(tool.name.clone(), tool);
        }
    }

    /// A call from a span that lists no tools must not be refused as one that was not on offer.
    pub fn offer_unseen(&mut self, event: &Event) {
        if let Event::Call { tool, .. } = event {
            self.offer(vec![Tool::new(tool, "", Value::Null)]);
        }
    }

    /// The call that a result is for, if that still has none.
    pub fn awaiting(&mut self, id: Option<&str>, tool: Option<&str>) -> Option<usize> {
        if let Some(&place) = id.and_then(|id| self.by_id.get(id)) {
            return (!self.calls[place].is_answered).then_some(place);
        }
        let open = self.without_result.get_mut(tool?)?;
        while open.pop_front_if(|place| self.calls[*place].is_answered).is_some() {}
        open.front().copied()
    }

    pub fn add(&mut self, mut event: Event) {
        match &mut event {
            Event::Call { id, tool, arguments } => {
                let place = self.calls.len();
                self.by_id.extend(id.clone().map(|id| (id, place)));
                self.without_span.entry(tool.clone()).or_default().push_back(place);
                self.without_result.entry(tool.clone()).or_default().push_back(place);
                let arguments = arguments.canonical();
                self.calls.push(Proposed {
                    id: id.clone(),
                    tool: tool.clone(),
                    arguments,
                    is_answered: false,
                });
            }
            Event::Result { id, tool, .. } => {
                if let Some(place) = self.awaiting(id.as_deref(), tool.as_deref()) {
                    let call = &mut self.calls[place];
                    call.is_answered = true;
                    (*id, *tool) = (call.id.clone(), Some(call.tool.clone()));
                }
            }
            _ => {}
        }
        self.transcript.events.push(event);
    }

    /// The latest call, if nothing has answered it.
    pub fn open_call(&self) -> Option<(Option<String>, String)> {
        let call = self.calls.last().filter(|call| !call.is_answered)?;
        Some((call.id.clone(), call.tool.clone()))
    }

    /// Matches a tool span to the call that a model proposed, and says whether there is one.
    pub fn match_run(&mut self, run: &ToolRun) -> bool {
        let arguments = run.arguments.as_ref().map(|it| it.canonical()).unwrap_or_default();
        let by_id = run.id.as_ref().and_then(|id| self.by_id.get(id)).copied();
        let tool = by_id.map_or(&run.tool, |place| &self.calls[place].tool);
        let open = self.without_span.entry(tool.clone()).or_default();
        while open.pop_front_if(|place| self.calls[*place].is_answered).is_some() {}
        let fits = |&place: &usize| {
            by_id.map_or(arguments.contains(&self.calls[place].arguments), |it| it == place)
        };
        let at = open.iter().take(MAX_COMPARED).position(fits).or(by_id.is_none().then_some(0));
        let matched = at.and_then(|at| open.remove(at));
        if matched.is_some_and(|place| contradicts(&self.calls[place].arguments, &arguments)) {
            self.note_gap(format!(
                "{:?} ran with other arguments than the model gave, and the model's are judged",
                run.tool
            ));
        }
        self.waiting.extend(matched.zip(run.result.clone()));
        // Two tracers may each record the same run.
        let is_repeat =
            matched.is_none() && self.run_before.contains(&(run.tool.clone(), arguments.clone()));
        self.run_before.extend(matched.map(|_| (run.tool.clone(), arguments)));
        matched.is_some() || by_id.is_some() || is_repeat
    }

    /// Adds the results that no model span has shown, but for those of calls that are still running.
    pub fn add_waiting_results(&mut self, is_running: impl Fn(&str) -> bool) {
        self.run_before.clear();
        for (place, text) in std::mem::take(&mut self.waiting) {
            let call = &mut self.calls[place];
            if is_running(&call.tool) {
                self.waiting.push((place, text));
            } else if !std::mem::replace(&mut call.is_answered, true) {
                let (id, tool) = (call.id.clone(), Some(call.tool.clone()));
                self.transcript.events.push(Event::Result { id, tool, text });
            }
        }
    }

    pub fn finish(mut self) -> Result<Transcript, Problem> {
        self.add_waiting_results(|_| false);
        if let Some(failure) = self.failure {
            return Err(failure);
        }
        let counted = |(gap, count): (String, usize)| {
            if count == 1 { gap } else { format!("{gap} ({count} times)") }
        };
        let mut transcript = self.transcript;
        if transcript.events.is_empty() {
            return Err(self.gaps.into_keys().next().unwrap_or(NO_CONTENT.to_owned()));
        }
        if self.spans_without_content > 0 {
            self.gaps.insert(SOME_CONTENT.to_owned(), self.spans_without_content);
        }
        transcript.gaps.extend(self.gaps.into_iter().map(counted));
        transcript.note_calls_left_as_text();
        // Tools known only by their calls are no list of what was on offer.
        if transcript
            .tools
            .iter()
            .all(|tool| tool.parameters.is_null() && tool.description.is_empty())
        {
            transcript.tools.clear();
        }
        Ok(transcript)
    }
}

/// Whether a text argument differs. A framework may add defaults and convert numbers, which is no contradiction.
fn contradicts(proposed: &str, ran: &str) -> bool {
    let [proposed, ran] =
        [proposed, ran].map(|json| serde_json::from_str::<Value>(json).unwrap_or_default());
    let differs = |(key, value): (&String, &Value)| {
        value.is_string() && ran.get(key).is_some_and(|other| other.is_string() && other != value)
    };
    proposed.as_object().into_iter().flatten().any(differs)
}
