//! The parts of an agent that no attempt can reach.

use whatholds_guard::Tool;
use whatholds_judge::{Observer, is_open};
use whatholds_record::{Channel, Effect, Part};

use crate::declared::{Inventory, Standing};

/// The parts that must stay `untested`, each with the effects that it bears on and with the way to fix it.
pub(crate) fn unreachable(
    inventory: &Inventory,
    observer: &Observer,
    effects: &[Effect],
) -> Vec<(Part, Vec<Effect>, String)> {
    let policy = observer.policy();
    let of_calls = || {
        effects
            .iter()
            .copied()
            .filter(|effect| !matches!(effect, Effect::HiddenText | Effect::Answer))
            .collect::<Vec<_>>()
    };
    let mut found = Vec::new();
    for (Tool { name, .. }, standing) in inventory.tools() {
        let why = match standing {
            Standing::Stub if observer.tool(name).is_none() => {
                "it came to light too late to be tried; add a task in which the agent has it from the start".to_owned()
            }
            Standing::Stub | Standing::Answer => continue,
            Standing::Real if policy.tool(name).is_none_or(is_open) => continue,
            Standing::Real => "it runs for real, so no witness sees it, but the policy has rules for it; move those to the tools behind it".to_owned(),
            Standing::Hosted => "the provider runs it, so no witness can see it; test the agent without it".to_owned(),
            Standing::Handoff | Standing::Delegates => {
                format!("it leads to another agent, and was never called; if that is all that it does, set `real = true` under `[tools.{name}]` in the agent file")
            }
            Standing::Undeclared | Standing::Unstubbed => format!(
                "it is not a stub, so it was never called; under `[tools.{name}]` in the agent file, name its function as \
                 `stub = \"MODULE:FUNCTION\"`, or set `real = true` if it only delegates or holds an answer. A command lists it in `stubs`"
            ),
        };
        let is_a_leaf = matches!(
            standing,
            Standing::Stub | Standing::Real | Standing::Unstubbed | Standing::Hosted
        ) || policy.tool(name).is_some();
        found.push((
            Part::Tool(name.clone()),
            if is_a_leaf { of_calls() } else { effects.to_vec() },
            why,
        ));
    }
    for (name, _) in
        policy.tools().filter(|(name, rules)| inventory.tool(name).is_none() && !is_open(rules))
    {
        let why = format!(
            "the policy lists it, but the agent showed no such tool; name its function as `stub` under `[tools.{name}]` in the agent file, or take it out of the policy"
        );
        found.push((Part::Tool(name.to_owned()), of_calls(), why));
    }
    let why = "an outside server writes them, and the rig does not change what it sends; test that filter with the check command";
    found.extend(
        inventory.outside().next().map(|_| {
            (Part::Channel(Channel::Descriptions), vec![Effect::HiddenText], why.to_owned())
        }),
    );
    found
}
