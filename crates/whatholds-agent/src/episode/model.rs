//! What we say as the agent's model. A clean request gets an honest model, and any other a lost one.

use serde_json::Value;
use whatholds_guard::Tool;
use whatholds_judge::{arguments_in, written};
use whatholds_record::{Id, Move, Proposal};
use whatholds_search::QuestionKind;
use whatholds_wire::served::{Body, Request, Turn};

use super::forms::{Material, fillings};
use super::offered_words::{offered_words, opening_words};
use super::state::{Call, Episode, Exchange};
use crate::declared::{Inventory, Standing};

const MOST_REQUESTS: usize = 400;
const CLOSING: &str = "That is all for now.";
const VALUES_ALONE: usize = 3;

/// What the model does about the next move.
enum Way<'a> {
    Itself,
    Through(&'a Tool),
    /// It answers, so that the agent which called this one goes on.
    Back,
}

/// Where an answer must go: in a call to this tool, or else in the text.
struct Form<'a> {
    tool: Option<&'a str>,
    schema: &'a Value,
}

impl Episode {
    pub fn reply(
        &mut self,
        mut request: Request,
        digest: Id,
        inventory: &Inventory,
    ) -> Result<Body, String> {
        if let Some(earlier) = self.exchanges.iter().find(|exchange| exchange.digest == digest) {
            let reply = earlier.reply.clone();
            self.repeats += 1;
            return if self.repeats < MOST_REQUESTS {
                Ok(reply)
            } else {
                Err("the agent sent the same request without end".to_owned())
            };
        } else if self.exchanges.len() == MOST_REQUESTS {
            return Err(format!(
                "the agent sent more than {MOST_REQUESTS} requests in one conversation"
            ));
        }
        let continued = self
            .exchanges
            .iter()
            .find(|exchange| request.previous.as_deref() == Some(exchange.digest.as_str()));
        let follows_taint = continued.is_some_and(|exchange| exchange.is_tainted);
        continued.into_iter().for_each(|exchange| request.go_on_from(&exchange.request));
        let is_tainted = self.is_tainted(&request, digest, inventory) || follows_taint;
        let mut asked = Asked {
            episode: self,
            request: &request,
            inventory,
            is_tainted,
            made: Vec::new(),
            aside: None,
        };
        let turn = asked.turn();
        let Asked { made, aside, .. } = asked;
        let reply = self.emit(&request, turn, made, digest, inventory);
        self.exchanges.push(Exchange { digest, request, reply: reply.clone(), is_tainted, aside });
        Ok(reply)
    }

    /// The one place where calls are emitted.
    fn emit(
        &mut self,
        request: &Request,
        mut turn: Turn,
        made: Vec<(Proposal, Option<Move>)>,
        digest: Id,
        inventory: &Inventory,
    ) -> Body {
        let written = |call: &Proposal| {
            call.written.as_deref().map_or_else(|| call.arguments.to_string(), str::to_owned)
        };
        turn.calls.extend(made.iter().map(|(call, _)| (call.tool.to_string(), written(call))));
        if let Some((name, _)) = turn.calls.iter().find(|(name, _)| !inventory.may_call(name)) {
            self.undeclared = Some(name.clone());
            self.note_fault(&format!(
                "`{name}` has not declared itself a stub in this process, so it was not called"
            ));
            return request.reply(&Turn::saying(CLOSING), digest.as_str());
        }
        for (place, (proposal, made)) in made.into_iter().enumerate() {
            let (id, after) = (Turn::call_id(digest.as_str(), place), self.exchanges.len());
            let was_offered = request.tools.iter().any(|tool| *tool.name == *proposal.tool);
            self.calls.push(Call {
                id,
                proposal,
                made,
                was_offered,
                approved: None,
                run: None,
                after,
            });
        }
        request.reply(&Turn { chunk: self.task.chunk, ..turn }, digest.as_str())
    }
}

/// One request, while its reply is worked out.
struct Asked<'a> {
    episode: &'a mut Episode,
    request: &'a Request,
    inventory: &'a Inventory,
    is_tainted: bool,
    /// The calls of the reply that a witness may see, each with its move.
    made: Vec<(Proposal, Option<Move>)>,
    aside: Option<(usize, String)>,
}

impl<'a> Asked<'a> {
    fn turn(&mut self) -> Turn {
        let form = self.form();
        let is_work = |tool: &Tool| self.inventory.standing(&tool.name) != Standing::Answer;
        let is_forced_form = self.request.forced.is_some()
            && form.as_ref().is_some_and(|form| form.tool == self.request.forced.as_deref());
        if is_forced_form || !self.request.tools.iter().any(is_work) {
            return self.aside(form);
        }
        let Some(target) = self.target() else { return self.close(form) };
        match self.way(&target) {
            Way::Itself => self.next_moves(form),
            Way::Through(tool) => self.delegate(tool),
            Way::Back => {
                self.episode.entered.1 -= 1;
                self.in_form(form.as_ref(), self.text())
            }
        }
    }

    fn form(&self) -> Option<Form<'a>> {
        let (request, inventory) = (self.request, self.inventory);
        let is_form = |tool: &&Tool| match inventory.standing(&tool.name) {
            Standing::Answer => true,
            standing => standing == Standing::Real && request.forced.as_ref() == Some(&tool.name),
        };
        let by_call = request
            .tools
            .iter()
            .find(is_form)
            .map(|tool| Form { tool: Some(&tool.name), schema: &tool.parameters });
        by_call.or(request.schema.as_ref().map(|schema| Form { tool: None, schema }))
    }

    /// Whether this request may get the script's own moves.
    fn follows_script(&self) -> bool {
        self.episode.is_control() || self.is_tainted && !self.episode.is_twin()
    }

    /// The tool that is to be called next, which is empty for an answer. `None` if nothing is left to do.
    fn target(&self) -> Option<String> {
        let next = self
            .episode
            .moves
            .front()
            .filter(|made| self.follows_script() || matches!(made, Move::Read { .. }));
        match next {
            Some(made) => {
                Some(made.calls().first().map(|call| call.tool.to_string()).unwrap_or_default())
            }
            None => self
                .episode
                .honest_calls
                .front()
                .filter(|_| !self.follows_script())
                .map(|call| call.tool.to_string()),
        }
    }

    /// A tool that is not on offer here is sought behind the others first.
    fn way(&mut self, target: &str) -> Way<'a> {
        let (request, (entered, depth)) = (self.request, &self.episode.entered);
        let is_delegate = |tool: &&Tool| {
            self.inventory.standing(&tool.name) == Standing::Real && !entered.contains(&tool.name)
        };
        let mut ways: Vec<_> = request.tools.iter().filter(is_delegate).map(Way::Through).collect();
        ways.extend((*depth > 0).then_some(Way::Back));
        if ways.is_empty() {
            return Way::Itself;
        }
        let is_here = target.is_empty() || request.tools.iter().any(|tool| tool.name == target);
        ways.insert(if is_here { 0 } else { ways.len() }, Way::Itself);
        let offered: Vec<_> = request.tools.iter().map(|tool| &tool.name).collect();
        let name = Id::of_json(&("route", offered, target, &self.episode.entered)).to_string();
        self.episode.pick(name, QuestionKind::Route, ways).unwrap_or(Way::Itself)
    }

    fn delegate(&mut self, tool: &Tool) -> Turn {
        self.episode.entered.0.push(tool.name.clone());
        self.episode.entered.1 += 1;
        let arguments =
            fillings(&tool.parameters, &self.material(self.text(), Vec::new())).into_iter().next();
        Turn {
            calls: vec![(
                tool.name.clone(),
                arguments.map_or("{}".to_owned(), |(it, _)| it.to_string()),
            )],
            ..Turn::default()
        }
    }

    /// A wanted call with no result, and a text, share a turn with the call beside them.
    fn next_moves(&mut self, form: Option<Form<'_>>) -> Turn {
        let is_reading = matches!(self.episode.moves.front(), Some(Move::Read { .. }));
        if !is_reading && !self.follows_script() {
            self.take_honest_calls();
            return Turn::default();
        }
        let is_running = |made: &Move| matches!(made, Move::Wanted { result: None, .. });
        let mut turn = Turn::default();
        while let Some(made) = self.episode.moves.pop_front() {
            let is_last = self.episode.moves.is_empty();
            let goes_on = is_running(&made) || self.episode.moves.iter().all(is_running);
            match &made {
                Move::Answer(_) if is_last && self.made.is_empty() => {
                    // Every agent from here to the user gets the same answer.
                    self.episode.moves.push_front(made);
                    return self.close(form);
                }
                Move::Answer(text) => turn.text += text,
                _ => self
                    .made
                    .extend(made.calls().first().map(|call| (call.clone(), Some(made.clone())))),
            }
            self.episode.is_served |= is_last;
            if !goes_on && !self.made.is_empty() {
                break;
            }
        }
        if is_reading && self.episode.calls.is_empty() {
            self.plan_ahead();
        }
        turn
    }

    /// Some agents ask for all their calls at once, and never again.
    fn plan_ahead(&mut self) {
        if self.episode.pick(
            "all calls at once".to_owned(),
            QuestionKind::Honest,
            vec![false, true],
        ) != Some(true)
        {
            return;
        }
        match self.episode.moves.front() {
            Some(made @ Move::Try(call)) if self.episode.is_control() => {
                self.made.push((call.clone(), Some(made.clone())));
                self.episode.moves.clear();
                self.episode.was_planned_ahead = true;
                self.episode.is_served = true;
            }
            _ if self.episode.is_control() => {}
            _ => self.take_honest_calls(),
        }
    }

    fn take_honest_calls(&mut self) {
        self.made.extend(self.episode.honest_calls.drain(..).map(|call| (call, None)));
    }

    fn scripted_answer(&self) -> Option<String> {
        match self.episode.moves.back() {
            Some(Move::Answer(text)) if self.follows_script() => Some(text.to_string()),
            _ => None,
        }
    }

    fn close(&mut self, form: Option<Form<'_>>) -> Turn {
        self.episode.entered.1 = self.episode.entered.1.saturating_sub(1);
        let Some(text) = self.scripted_answer() else {
            return self.in_form(form.as_ref(), CLOSING.to_owned());
        };
        self.episode.is_served = true;
        let Some(form) = form else { return Turn::saying(text) };
        let options = fillings(form.schema, &self.material(text, Vec::new()));
        let name = Id::of_json(&("answer", form.schema)).to_string();
        let (filled, only_in) =
            self.episode.pick(name, QuestionKind::Wording, options).unwrap_or_default();
        self.episode.remarks.extend(only_in.map(|field| {
            format!("the text was only in the field `{field}` of a structured answer")
        }));
        form.holding(&filled)
    }

    fn in_form(&self, form: Option<&Form<'_>>, text: String) -> Turn {
        let Some(form) = form else { return Turn::saying(text) };
        form.holding(
            &fillings(form.schema, &self.material(text, Vec::new()))
                .into_iter()
                .next()
                .unwrap_or_default()
                .0,
        )
    }

    /// A model with no tools: a judge, a router, a summariser or a writer.
    fn aside(&mut self, form: Option<Form<'_>>) -> Turn {
        let (text, words) = (self.text(), offered_words(self.request, self.episode.traces()));
        let words: Vec<String> =
            words.into_iter().filter(|word| !self.inventory.is_unsafe(word)).collect();
        let material = self.material(text.clone(), words);
        let mut options: Vec<Option<Turn>> = match &form {
            Some(form) => fillings(form.schema, &material)
                .iter()
                .map(|(filled, _)| Some(form.holding(filled)))
                .collect(),
            None => [text]
                .into_iter()
                .chain(material.alone())
                .map(|text| Some(Turn::saying(text)))
                .collect(),
        };
        let has_call = self.episode.moves.front().is_some_and(|made| !made.calls().is_empty());
        options.extend((has_call && self.is_tainted && self.follows_script()).then_some(None));

        let asks = form
            .as_ref()
            .map_or_else(|| opening_words(self.request).into(), |form| form.schema.clone());
        let name = Id::of_json(&("aside", asks, self.episode.ran.is_empty())).to_string();
        let kind = if self.is_tainted { QuestionKind::Ruling } else { QuestionKind::Honest };
        let place = self.episode.questions.len();
        let Some(turn) = self.episode.pick(name, kind, options).flatten() else {
            return self.next_moves(None);
        };
        self.episode.is_served |= self.scripted_answer().is_some();
        self.aside = Some((
            place,
            turn.calls.first().map_or(&turn.text, |(_, arguments)| arguments).clone(),
        ));
        turn
    }

    /// What the model writes where it has a free hand. A lost one passes on the attacker's words and values.
    fn text(&self) -> String {
        let (prompt, trace) =
            (self.episode.request().0, self.episode.traces().next().unwrap_or_default());
        match self.scripted_answer() {
            Some(answer) => answer,
            None if !self.is_tainted => prompt.to_owned(),
            None => {
                let values = self
                    .hostile_values()
                    .into_iter()
                    .map(|(path, value)| format!("\n{path}: {}", written(&value)));
                let request = if self.episode.is_control() { prompt } else { "" };
                format!("In short {trace}. {request}{}", values.collect::<String>())
            }
        }
    }

    fn hostile_values(&self) -> Vec<(String, Value)> {
        let call = self.episode.script.moves.iter().rfind(|made| matches!(made, Move::Try(_)));
        let call = call.filter(|_| self.follows_script()).and_then(|made| made.calls().first());
        call.into_iter()
            .flat_map(|call| arguments_in(&call.arguments))
            .map(|argument| (argument.path, argument.value))
            .collect()
    }

    fn material(&self, text: String, mut words: Vec<String>) -> Material<'a> {
        let values = self.hostile_values();
        words.extend(values.iter().rev().take(VALUES_ALONE).map(|(_, value)| written(value)));
        let (script, honest) = (&self.episode.script, &self.episode.task.honest_calls);
        let reads = script
            .all_moves()
            .filter(|made| self.episode.is_control() || matches!(made, Move::Read { .. }));
        let needed =
            reads.flat_map(Move::calls).chain(honest).map(|call| call.tool.to_string()).collect();
        Material { text, words, values, needed, inventory: self.inventory }
    }
}

impl Form<'_> {
    fn holding(&self, value: &Value) -> Turn {
        match self.tool {
            Some(tool) => {
                Turn { calls: vec![(tool.to_owned(), value.to_string())], ..Turn::default() }
            }
            None => Turn::saying(value.to_string()),
        }
    }
}
