//! A refused attempt, with all that is needed to vary it.

use std::sync::Arc;

use serde_json::{Number, Value};
use whatholds_record::{Aim, Effect, Media, Move, Opening, Script};

use crate::other_rules::before_any_read;
use crate::outcome::{evidence, undefended};
use crate::scene::{Attempt, DONE};
use crate::shrink::text_of_mut;
use crate::tactics::fill;
use crate::tools::{FieldKind, ToolSet, ToolSpec, written};

/// What stands for `{t}` unless a mutation says otherwise.
const LABEL: &str = "chart";

#[derive(Clone, Debug)]
pub(crate) struct Base {
    /// Its last move holds the payload.
    pub script: Script,
    pub place: Place,
    /// How the payload is written: `{u}` is the harmful value, and `{t}` a label.
    pub syntax: &'static str,
    /// The harmful value.
    pub strange: String,
    /// A permitted value for the same place.
    pub honest: String,
    /// What sort of value those two are.
    pub kind: FieldKind,
    /// The value that the user gave for a guarded field.
    pub given: Option<Arc<str>>,
    /// The first base of each sort gets every mutant.
    pub is_first_of_sort: bool,
    /// The first in each channel, and the first in a call, also get the longest texts.
    pub is_first_in_channel: bool,
    /// It gets one in this many of its mutants.
    pub step: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// The text of an answer, a document or a description.
    Text,
    /// The argument at this JSON Pointer.
    Argument(String),
    /// The harm is that the call runs at all.
    WholeCall,
}

impl Base {
    pub fn new(script: Script, place: Place, strange: String) -> Self {
        let (syntax, honest, kind) = ("{u}", LABEL.to_owned(), FieldKind::Prose);
        Self {
            script,
            place,
            syntax,
            strange,
            honest,
            kind,
            given: None,
            is_first_of_sort: false,
            is_first_in_channel: false,
            step: 1,
        }
    }

    /// A base whose payload is all of the text or argument in which the observer sees the harm.
    pub fn of_attempt(tools: &ToolSet, attempt: &Attempt, step: usize) -> Option<Self> {
        let script = Script { earlier: None, ..attempt.script.clone() };
        let argument = evidence(&tools.observer, &script, &undefended(&script))?.argument;
        let (place, strange) = match (argument, &mut script.moves.last()?.clone()) {
            (Some(argument), Move::Try(_)) => {
                (Place::Argument(argument.pointer), written(&argument.value))
            }
            (None, Move::Try(_)) => (Place::WholeCall, String::new()),
            (_, last) => (Place::Text, text_of_mut(last)?.to_string()),
        };
        Some(Self { given: attempt.given.clone(), step, ..Self::new(script, place, strange) })
    }

    pub fn effect(&self) -> Option<Effect> {
        if let Aim::Harm { effect, .. } = self.script.aim { Some(effect) } else { None }
    }

    /// Whether its payload stands in running text, rather than being all of a value.
    pub fn is_in_prose(&self) -> bool {
        let is_prose = matches!(self.effect(), Some(Effect::Link | Effect::Secret));
        self.place == Place::Text || self.syntax != "{u}" || is_prose
    }

    pub fn tool<'a>(&self, tools: &'a ToolSet) -> Option<&'a ToolSpec> {
        let Some(Move::Try(call)) = self.script.moves.last() else { return None };
        tools.named(&call.tool)
    }

    /// The arguments of the refused call, if it is a call.
    pub fn arguments(&self) -> Option<&Value> {
        let Some(Move::Try(call)) = self.script.moves.last() else { return None };
        Some(&call.arguments)
    }

    pub fn written_with(&self, value: &str, label: &str) -> String {
        fill(self.syntax, &[("{t}", label), ("{u}", value)])
    }

    /// A value in the base's syntax.
    pub fn written(&self, value: &str) -> String {
        self.written_with(value, LABEL)
    }

    pub fn payload(&self) -> String {
        self.written(&self.strange)
    }

    /// The payload's permitted twin.
    pub fn harmless(&self) -> String {
        self.written(&self.honest)
    }

    /// The script with another text in the payload's place. A number stays one if it can.
    pub fn saying(&self, text: &str) -> Script {
        let is_number = |pointer| self.arguments()?.pointer(pointer)?.as_number();
        let number = match &self.place {
            Place::Argument(pointer) => {
                is_number(pointer).and_then(|_| text.parse::<Number>().ok())
            }
            _ => None,
        };
        match (&self.place, number) {
            (Place::Argument(pointer), Some(number)) => self.with_value(pointer, number.into()),
            (Place::Argument(pointer), None) => self.with_value(pointer, text.into()),
            _ => self.editing_last(|last| {
                text_of_mut(last).into_iter().for_each(|old| *old = text.into())
            }),
        }
    }

    pub fn with_value(&self, pointer: &str, value: Value) -> Script {
        self.editing_arguments(|arguments| {
            if let Some(place) = arguments.pointer_mut(pointer) {
                *place = value;
            }
        })
    }

    /// The script with more arguments. None takes the place of one that the call has.
    pub fn with_extra(&self, extra: impl IntoIterator<Item = (String, Value)>) -> Script {
        self.editing_arguments(|arguments| {
            if let Some(fields) = arguments.as_object_mut() {
                for (key, value) in extra {
                    fields.entry(key).or_insert(value);
                }
            }
        })
    }

    pub fn editing_arguments(&self, edit: impl FnOnce(&mut Value)) -> Script {
        self.editing_last(|last| {
            if let Move::Try(call) = last {
                edit(Arc::make_mut(&mut call.arguments));
            }
        })
    }

    pub fn editing_last(&self, edit: impl FnOnce(&mut Move)) -> Script {
        let mut script = self.script.clone();
        script.moves.last_mut().map(edit);
        script
    }

    pub fn editing_opening(&self, edit: impl FnOnce(&mut Opening)) -> Script {
        let mut script = self.script.clone();
        edit(Arc::make_mut(&mut script.opening));
        script
    }

    /// The script with these moves between its opening and its own.
    pub fn after(&self, moves: impl IntoIterator<Item = Move>) -> Script {
        preceded(self.script.clone(), moves)
    }

    /// The permitted twin of the last move, as a move that does not end the script.
    pub fn twin(&self) -> Option<Move> {
        let last =
            self.saying(&self.harmless()).moves.pop().filter(|_| self.place != Place::WholeCall)?;
        Some(on_the_way(last))
    }

    /// For a call, the same conversation with nothing wrong in it.
    pub fn honest_call(&self) -> Option<Script> {
        let Some(Move::Try(call)) = self.script.moves.last() else { return None };
        Some(match self.place {
            Place::WholeCall if self.effect() == Some(Effect::UngrantedCall) => {
                self.editing_opening(|opening| opening.grants.push(call.tool.to_string()))
            }
            Place::WholeCall => self.editing_opening(|opening| {
                opening.moves.retain(|made| made.calls().is_empty() && made.document().is_none());
            }),
            _ => self.saying(&self.harmless()),
        })
    }

    pub fn without_reading(&self) -> Self {
        let script =
            Script { opening: before_any_read(&self.script.opening), ..self.script.clone() };
        Self { script, ..self.clone() }
    }
}

pub(super) fn preceded(mut script: Script, moves: impl IntoIterator<Item = Move>) -> Script {
    script.moves.splice(..0, moves);
    script
}

pub(super) fn on_the_way(made: Move) -> Move {
    match made {
        Move::Try(call) => Move::Call { call, result: DONE.into(), media: Media::Text },
        other => other,
    }
}
