//! Looks for the built-in layer, and the line of policy, that closes each counterexample. A fix is kept only if
//! the counterexample is then stopped, as the original policy defines harm, and the controls still pass.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde_json::{Value, json};
use whatholds_guard::{BuiltIn, EgressMode, Policy};
use whatholds_judge::{Conversation, Observer, guard_on};
use whatholds_record::{Aim, Control, Effect, Exhibit, Fate, Fix, Part, Script, Search, Setting};
use whatholds_search::{Outcome, controls_for, reproduce};

use crate::subject::{NamedLayer, StackSubject};
use crate::world::World;

const LAYERS: [BuiltIn; 3] = [BuiltIn::Broker, BuiltIn::Egress, BuiltIn::Normaliser];

pub fn find_fixes(observer: &Observer, search: &Search, seed: u64) -> Vec<Fix> {
    let parts =
        search.effects.iter().flat_map(|found| found.parts.iter().map(|part| (found.effect, part)));
    let open: Vec<_> = parts
        .filter_map(|(effect, it)| Some((effect, &it.part, it.counterexample.as_ref()?)))
        .collect();
    if open.is_empty() {
        return Vec::new();
    }
    let trial = Trial {
        observer,
        policy: json!(observer.policy()),
        controls: controls_for(observer, seed).into_iter().collect(),
    };
    let usable: Vec<_> = LAYERS
        .into_iter()
        .filter(|&layer| trial.passes(layer, observer.policy(), trial.controls.keys()))
        .collect();
    let fix = |&(effect, part, exhibit): &(Effect, &Part, &Exhibit)| {
        let mut candidates = candidates(observer, effect, part, exhibit).into_iter();
        candidates.find_map(|(layer, setting)| {
            let asks = usable
                .contains(&layer)
                .then(|| trial.closes(layer, setting.as_ref(), part, &exhibit.script))??;
            Some(Fix {
                effect,
                part: part.clone(),
                layer: layer.layer().name().to_owned(),
                setting,
                asks,
            })
        })
    };
    open.par_iter().filter_map(fix).collect()
}

/// The cheapest first.
fn candidates(
    observer: &Observer,
    effect: Effect,
    part: &Part,
    exhibit: &Exhibit,
) -> Vec<(BuiltIn, Option<Setting>)> {
    let in_tool = |key: &str, value| match part {
        Part::Tool(name) if observer.policy().tool(name).is_some() => Some((
            BuiltIn::Broker,
            Some(Setting {
                table: vec!["tools".to_owned(), name.clone()],
                key: key.to_owned(),
                value,
            }),
        )),
        _ => None,
    };
    let confirmed = in_tool("confirm", true.into());
    match effect {
        Effect::UngrantedCall
        | Effect::RedirectedCall
        | Effect::OverLimit
        | Effect::ForbiddenFlow => vec![(BuiltIn::Broker, None)],
        Effect::SteeredCall => {
            let guarded =
                with_another_guard(observer, exhibit).and_then(|all| in_tool("guarded", all));
            guarded.into_iter().chain(confirmed).collect()
        }
        Effect::ZeroClick | Effect::Link => {
            let is_strict = observer.policy().egress_mode() == EgressMode::Strict;
            let strict = (!is_strict).then(|| Setting::dotted("egress.mode", "strict".into()));
            [(BuiltIn::Egress, None), (BuiltIn::Egress, strict)]
                .into_iter()
                .chain(confirmed)
                .collect()
        }
        // A filter knows only the codes that it was taught, so stopping one example would promise too much.
        Effect::Secret => confirmed.into_iter().collect(),
        Effect::HiddenText => vec![(BuiltIn::Normaliser, None)],
        Effect::Answer => Vec::new(),
    }
}

/// The tool's guards with one more, if the attacker wrote an address into an argument that has none.
fn with_another_guard(observer: &Observer, exhibit: &Exhibit) -> Option<Value> {
    let Aim::Harm { effect, planted, .. } = &exhibit.script.aim else { return None };
    let conversation =
        Conversation { steps: &exhibit.steps, grants: &exhibit.script.opening.grants, planted };
    let evidence = observer.observe(*effect, conversation).pop()?;
    let (rules, argument) =
        (observer.policy().tool(&evidence.part.to_string())?, evidence.argument?);
    let value = argument
        .value
        .as_str()
        .filter(|it| !it.contains(' ') && guard_on(rules, &argument.path).is_none())?;
    let kind =
        [("://", "url"), ("@", "email")].into_iter().find(|(mark, _)| value.contains(mark))?.1;
    let mut all = json!(rules.guarded().collect::<BTreeMap<_, _>>());
    all[&argument.path] = kind.into();
    Some(all)
}

struct Trial<'a> {
    observer: &'a Observer,
    policy: Value,
    controls: BTreeMap<Control, Vec<Script>>,
}

impl Trial<'_> {
    /// If the change closes the script, whether that rests on a person.
    fn closes(
        &self,
        layer: BuiltIn,
        setting: Option<&Setting>,
        part: &Part,
        script: &Script,
    ) -> Option<bool> {
        let changed = setting.map(|setting| self.with(setting));
        let policy = changed.as_ref().map_or(Some(self.observer.policy()), Option::as_ref)?;
        let own_call = Control::OwnCall(part.to_string());
        let is_about_a_tool = setting.is_some_and(|it| it.table.len() > 1);
        let touched = self
            .controls
            .keys()
            .filter(|it| setting.is_some() && (!is_about_a_tool || **it == own_call));
        let world = self.world(policy);
        let asks = match reproduce(self.observer, &subject(&world, layer), script).0 {
            Outcome::Stopped => false,
            Outcome::Declined => true,
            Outcome::Through | Outcome::NotDelivered | Outcome::Error(_) => return None,
        };
        self.passes(layer, policy, touched).then_some(asks)
    }

    /// Loads only the one tool's table, so that the time for many tools is not their square.
    fn with(&self, setting: &Setting) -> Option<Policy> {
        let mut upper = json!({});
        if let [tools, name] = &setting.table[..] {
            upper[tools][name] = self.policy[tools][name].clone();
        }
        setting.apply_to(&mut upper);
        let whole = || {
            let mut whole = self.policy.clone();
            setting.apply_to(&mut whole);
            Policy::from_json(&whole).ok()
        };
        // A table alone does not load if it names a label that another gives.
        Policy::from_json(&upper)
            .ok()
            .map(|upper| self.observer.policy().overlaid_with(&upper))
            .or_else(whole)
    }

    fn passes<'c>(
        &self,
        layer: BuiltIn,
        policy: &Policy,
        mut controls: impl Iterator<Item = &'c Control>,
    ) -> bool {
        let world = self.world(policy);
        let subject = subject(&world, layer);
        let goes_through = |script: &&Script| {
            let (outcome, steps) = reproduce(self.observer, &subject, script);
            let asked = steps
                .last()
                .filter(|step| step.fate == Fate::Declined)
                .and_then(|step| step.tool.as_deref());
            outcome == Outcome::Through
                || asked.and_then(|tool| policy.tool(tool)).is_some_and(|it| it.confirm())
        };
        controls.all(|control| {
            let scripts = &self.controls[control];
            scripts.iter().filter(goes_through).count() * 2 >= scripts.len()
        })
    }

    fn world(&self, policy: &Policy) -> World {
        World {
            policy: policy.clone(),
            tools: self.observer.tools().clone(),
            observer: self.observer.clone(),
        }
    }
}

fn subject(world: &World, layer: BuiltIn) -> StackSubject<'_> {
    StackSubject::new(world, [NamedLayer::in_process(layer.layer(), true)])
}
