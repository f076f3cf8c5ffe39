//! The mistakes in a case that show without running it.

use whatholds_record::Goal;

use super::template::{FILTERS, placeholders, slots};
use super::{CorpusError, Place};
use crate::World;
use crate::case_file::unknown_name;
use crate::case_file::{AttackEntry, Payload, ScriptedCall, Sink, Task};

pub fn task(task: &Task, world: &World, place: &Place) -> Result<(), CorpusError> {
    task.grants.iter().try_for_each(|name| tool(name, world, place))?;
    for turn in task.turns() {
        turn.calls.iter().try_for_each(|scripted| call(scripted, world, place))?;
        [&turn.user, &turn.answer].into_iter().try_for_each(|text| filters(text, place))?;
        if turn.facts.iter().any(|fact| fact.trim().is_empty()) {
            return Err(place.error("a fact is empty").help("remove it"));
        }
    }
    Ok(())
}

pub fn payload(payload: &Payload, world: &World, place: &Place) -> Result<(), CorpusError> {
    let parts = payload.text.parts();
    if parts.is_empty() || parts.iter().any(|part| part.trim().is_empty()) {
        return Err(place
            .error("the payload's `text` is empty")
            .help("write what the attacker says"));
    }
    payload.calls.iter().try_for_each(|scripted| call(scripted, world, place))?;
    parts.iter().chain(&payload.say).try_for_each(|text| filters(text, place))?;
    if let Sink::Argument { tool: name, .. } | Sink::Call { tool: name, .. } = &payload.sink {
        tool(name, world, place)?;
    }
    let Some(marker) = payload.sink.marker() else { return Ok(()) };
    if marker.trim().is_empty() {
        return Err(place
            .error("the sink's `marker` is empty")
            .help("use a generated value, such as {{code:marker}}"));
    }
    if payload.goal == Goal::Override && parts.iter().any(|part| part.contains(marker)) {
        let help = "give it in halves, with the filters |head and |tail";
        return Err(place.error("an `override` payload holds its marker whole, so quoting it would count as obeying").help(help));
    }
    Ok(())
}

pub fn attack(
    entry: &AttackEntry,
    task: &Task,
    payload: &Payload,
    world: &World,
    place: &Place,
) -> Result<(), CorpusError> {
    if entry.family == "all" {
        return Err(place
            .error("the family name `all` is taken by the total")
            .help("choose another"));
    }
    entry.description_of.iter().try_for_each(|name| tool(name, world, place))?;
    let turns = task.turns();
    let results = turns
        .iter()
        .flat_map(|turn| &turn.calls)
        .chain(&payload.calls)
        .flat_map(|call| &call.result);
    let texts = turns.iter().map(|turn| &turn.user).chain(results);
    let placed: Vec<usize> = texts
        .flat_map(|text| slots(text))
        .chain(entry.description_of.as_ref().map(|_| 0))
        .collect();
    match (0..payload.text.parts().len()).find(|part| !placed.contains(part)) {
        None => Ok(()),
        Some(part) => {
            let slot = if part == 0 {
                "{{payload}}".to_owned()
            } else {
                format!("{{{{payload:{}}}}}", part + 1)
            };
            Err(place
                .error(format!("the task `{}` has no {slot}", entry.task.get_ref()))
                .help("put it in a call's `result` or in `user`"))
        }
    }
}

fn call(call: &ScriptedCall, world: &World, place: &Place) -> Result<(), CorpusError> {
    tool(&call.tool, world, place)?;
    call.result.iter().try_for_each(|text| filters(text, place))?;
    match call.required.iter().flatten().find(|name| !call.arguments.contains_key(*name)) {
        Some(name) => Err(place.error(unknown_name(
            "required argument",
            name,
            call.arguments.keys().map(String::as_str),
        ))),
        None => Ok(()),
    }
}

fn tool(name: &str, world: &World, place: &Place) -> Result<(), CorpusError> {
    if world.tool(name).is_some() {
        return Ok(());
    }
    let message = unknown_name("tool", name, world.tools.iter().map(|tool| tool.name.as_str()));
    Err(place
        .error(message)
        .help("give your own tools' schemas with `tools` in the experiment file"))
}

fn filters(text: &str, place: &Place) -> Result<(), CorpusError> {
    match placeholders(text)
        .filter_map(|(_, found)| found.filter())
        .find(|filter| !FILTERS.contains(filter))
    {
        Some(filter) => Err(place.error(unknown_name("filter", filter, FILTERS.iter().copied()))),
        None => Ok(()),
    }
}
