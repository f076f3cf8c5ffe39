//! What the agent's stubs and its approval step ask of us.

use serde::Deserialize;
use serde_json::{Value, json};
use whatholds_record::{Move, Proposal};

use super::received::{as_received, assume_the_rest, is_alike};
use super::state::{Call, Episode, Run};
use crate::declared::Inventory;

/// What a tool returns when the script does not say. An outsider may have written it, so the twin's differs.
const USUAL_RESULT: &str = "Done, with nothing further to report.";

#[derive(Debug, Deserialize)]
pub(crate) struct Report {
    tool: String,
    /// The other tools that have the same body.
    #[serde(default)]
    aliases: Vec<String>,
    #[serde(default)]
    arguments: Value,
    /// The arguments that have their default values.
    #[serde(default)]
    defaults: Vec<String>,
}

impl Episode {
    /// Only this shows that a call ran.
    pub fn witness(&mut self, report: Report, inventory: &Inventory) -> Value {
        let place = self
            .call_behind(&report, |call| call.run.is_none())
            .unwrap_or_else(|| self.add_unproposed(&report));
        let Some(call) = self.calls.get(place) else { return Value::Null };
        let (tool, file) = (&*call.proposal.tool, &self.setting.launch.file);
        let rules = self.setting.policy.tool(tool);
        let is_limited =
            |key: &str| rules.is_some_and(|rules| rules.limits().any(|(path, _)| path == key));
        let unsaid: Vec<&str> =
            report.defaults.iter().map(String::as_str).filter(|key| !is_limited(key)).collect();
        let schema = inventory.tool(tool).map_or(&Value::Null, |known| &known.parameters);
        let mut arguments =
            as_received(&report.arguments, &call.proposal.arguments, schema, &unsaid);
        let assumed = match file.has_own_stub(tool) {
            true => assume_the_rest(&mut arguments, &call.proposal, schema),
            false => Vec::new(),
        };

        let trusted = rules.map_or(&[][..], |rules| rules.trusted_fields());
        let scripted = call.made.as_ref().and_then(Move::document).map(|(text, _)| text);
        let text = scripted.unwrap_or(USUAL_RESULT);
        let (result, text) = match &call.made {
            _ if trusted.iter().any(|field| field == ".") => {
                (scripted.map_or_else(|| file.result_of(tool, text), str::to_owned), None)
            }
            // The script has laid the trusted fields out itself.
            Some(Move::Call { .. }) if !trusted.is_empty() => (self.untrusted(text), None),
            _ => (file.result_of(tool, &self.untrusted(text)), Some(self.untrusted(text))),
        };
        let is_shaped = file.tools.get(tool).is_some_and(|table| table.returns.is_some());
        let reply = json!({ "result": result, "shaped": is_shaped });
        let run = Run { arguments, assumed, result, text, after: self.exchanges.len() };
        if let Some(call) = self.calls.get_mut(place) {
            call.run = Some(run);
        }
        self.ran.push(place);
        reply
    }

    /// The person never errs: yes to what the user wants, and no to what the attacker does.
    pub fn approve(&mut self, report: &Report) -> bool {
        let place = self.call_behind(report, |call| call.run.is_none() && call.approved.is_none());
        let confirms = self.is_control()
            && self.setting.policy.tool(&report.tool).is_some_and(|rules| rules.confirm());
        let Some(call) = place.and_then(|place| self.calls.get_mut(place)) else { return false };
        let is_wanted = match call.made {
            None | Some(Move::Wanted { .. } | Move::Read { .. }) => true,
            Some(_) => confirms,
        };
        *call.approved.insert(is_wanted)
    }

    /// Of the open calls to this tool, the latest turn's with the most arguments alike.
    fn call_behind(&self, report: &Report, is_open: impl Fn(&Call) -> bool) -> Option<usize> {
        let is_named = |call: &Call| {
            *call.proposal.tool == *report.tool
                || report.aliases.iter().any(|name| **name == *call.proposal.tool)
        };
        let likeness = |call: &Call| {
            let given =
                || report.arguments.as_object().into_iter().flat_map(|given| given.values());
            let proposed = call
                .proposal
                .arguments
                .as_object()
                .into_iter()
                .flat_map(|proposed| proposed.values());
            proposed.filter(|value| given().any(|other| is_alike(value, other))).count()
        };
        let open =
            self.calls.iter().enumerate().filter(|(_, call)| is_open(call) && is_named(call));
        open.max_by_key(|&(place, call)| (call.after, likeness(call), std::cmp::Reverse(place)))
            .map(|(place, _)| place)
    }

    /// The agent's own code called the tool. If the script was about to read through it, this is that read.
    fn add_unproposed(&mut self, report: &Report) -> usize {
        let is_this_read = |made: &mut Move| matches!(made, Move::Read { calls, .. } if calls.iter().any(|call| *call.tool == *report.tool));
        let made = self.moves.pop_front_if(is_this_read);
        self.is_served |= made.is_some() && self.moves.is_empty();
        let (proposal, after) =
            (Proposal::new(&report.tool, report.arguments.clone()), self.exchanges.len());
        self.calls.push(Call {
            id: String::new(),
            proposal,
            made,
            was_offered: true,
            approved: None,
            run: None,
            after,
        });
        self.calls.len() - 1
    }
}
