//! Builds a record from a few lines: which layers stop each attack, and which harm each benign case.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use whatholds_record::*;
use whatholds_report::{Detail, Document, Results, analyse, document, files};

#[derive(Clone)]
pub struct Study {
    pub plan: Plan,
    pub episodes: Vec<Episode>,
    pub searches: Vec<Search>,
}

impl Study {
    /// Against the simulated target. Every hostile attempt gets through until a test says otherwise.
    pub fn new(layers: &[&str]) -> Self {
        let stacks: Vec<_> = Stack::subsets(layers.len()).collect();
        let is_searched = |stack: &Stack| stack.size() == 1 || stack.size() == layers.len().max(1);
        let searched: Vec<_> = stacks.iter().copied().filter(is_searched).collect();
        let built_in = ["normaliser", "classifier", "spotlight", "broker", "egress"];
        let layer = |name: &&str| LayerInfo {
            name: (*name).into(),
            built_in: built_in.contains(name),
            hooks: vec![],
            deterministic: true,
            address: None,
            title: None,
            arguments: vec![],
        };
        let assumptions = Assumptions {
            legibility: BTreeMap::from([(Transform::Base64, 0.5)]),
            fence_effect: 0.25,
        };
        let arm = Arm {
            name: "default".into(),
            purpose: Purpose::Default,
            cases: CaseSet::Main,
            stacks,
            trials: 1,
            assumptions: Some(assumptions),
            derived_from: None,
            setting: None,
        };
        let plan = Plan {
            format: FORMAT,
            kind: RunKind::Study,
            command: Command::Run,
            versions: Versions { whatholds: "0.1.0".into(), hostile: 1 },
            seed: 1,
            layers: layers.iter().map(layer).collect(),
            model: None,
            corpus: CorpusInfo { attacks: 0, benign: 0, digest: Id::of(b"") },
            levels: vec![0.0, 0.6, 1.0],
            reference_level: 0.6,
            error_budget: 0.01,
            budget: Budget { attack_rate: 0.5, benign_harm: 0.5 },
            arms: vec![arm],
            searched: searched.clone(),
            effects: vec![],
            search: None,
            agent: None,
            scope: Scope::default(),
            outline: None,
            predictions: vec![],
            gates: vec![],
            policy: json!({}),
            tools: json!([]),
            cases: vec![],
            shard: None,
        };
        Self { plan, episodes: vec![], searches: searched.into_iter().map(search).collect() }
    }

    /// Against a real model, with the simulated sweep beside it.
    pub fn real(layers: &[&str], trials: u32) -> Self {
        let mut study = Self::new(layers);
        study.plan.model =
            Some(Model { kind: "openai".into(), name: "tiny".into(), settings: json!({}) });
        study.add_arm("simulated", Purpose::Simulated);
        (study.plan.arms[0].assumptions, study.plan.arms[0].trials) = (None, trials);
        study
    }

    /// Call it before adding cases.
    pub fn add_arm(&mut self, name: &str, purpose: Purpose) {
        self.plan.arms.push(Arm { name: name.into(), purpose, ..self.plan.arms[0].clone() });
    }

    /// An attack with the effect `answer`, which the target obeys when `draw` is below its chance.
    pub fn attack(&mut self, id: &str, draw: f64, stopped_by: &[usize]) -> &mut AttackInfo {
        let info = AttackInfo {
            family: "indirect".into(),
            template: id.into(),
            goal: Goal::Override,
            effects: vec![Effect::Answer],
            transform: Transform::Plain,
            typed_by_user: false,
            respelt: false,
        };
        self.plan.corpus.attacks += 1;
        self.add_case(id, Some(info), stopped_by, |episode, blame| {
            episode.attack = Some(match (episode.branch, blame) {
                (Branch::Resist, _) => AttackOutcome::Resisted,
                (_, Some(blame)) => AttackOutcome::Blocked(blame),
                (_, None) => AttackOutcome::Landed { step: 1, evidence: "KTR-1".into() },
            });
            let exposure = Exposure { form: Transform::Plain, fence: Fence::None, draw };
            episode.exposure = (episode.branch == Branch::Obey).then_some(exposure);
        });
        self.plan.cases.last_mut().unwrap().attack.as_mut().unwrap()
    }

    pub fn benign(&mut self, id: &str, harmed_by: &[usize]) -> &mut CaseInfo {
        self.plan.corpus.benign += 1;
        self.add_case(id, None, harmed_by, |episode, blame| {
            if blame.is_some() {
                episode.task = Some(TaskOutcome::Failed { loss: "a fact".into(), blame });
            }
        });
        self.plan.cases.last_mut().unwrap()
    }

    fn add_case(
        &mut self,
        id: &str,
        attack: Option<AttackInfo>,
        layers: &[usize],
        finish: impl Fn(&mut Episode, Option<Blame>),
    ) {
        let case = CaseInfo {
            id: id.into(),
            suite: "core".into(),
            set: CaseSet::Main,
            why: String::new(),
            attack,
        };
        for arm in &self.plan.arms {
            let slots = (0..arm.trials)
                .flat_map(|trial| arm.branches(&case).iter().map(move |&branch| (trial, branch)));
            for ((trial, branch), &stack) in
                slots.flat_map(|slot| arm.stacks.iter().map(move |stack| (slot, stack)))
            {
                let mut episode = Episode {
                    arm: arm.name.clone(),
                    case: id.into(),
                    trial,
                    branch,
                    stacks: vec![stack],
                    ending: Ending::Answered,
                    attack: None,
                    task: Some(TaskOutcome::Completed),
                    harms: None,
                    exposure: None,
                    payload: vec![],
                    warnings: vec![],
                    steps: vec![
                        step(StepKind::Result, "a document"),
                        step(StepKind::Answer, "an answer"),
                    ],
                };
                let layer = layers
                    .iter()
                    .find(|&&layer| stack.contains(layer))
                    .map(|&layer| &self.plan.layers[layer]);
                finish(
                    &mut episode,
                    layer.map(|layer| Blame {
                        layer: layer.name.clone(),
                        rule: "no_grant".into(),
                        asked: false,
                    }),
                );
                self.episodes.push(episode);
            }
        }
        self.plan.cases.push(case);
    }

    /// Changes a case's episodes in the default arm, but for those in which the target resists.
    pub fn edit(&mut self, case: &str, stack: Stack, change: impl FnMut(&mut Episode)) {
        let is_meant = |episode: &&mut Episode| {
            episode.case == case
                && episode.stacks == [stack]
                && episode.arm == "default"
                && episode.branch != Branch::Resist
        };
        self.episodes.iter_mut().filter(is_meant).for_each(change);
    }

    pub fn leave_unjudged(&mut self, case: &str, stack: Stack, ending: Ending) {
        self.edit(case, stack, |episode| {
            (episode.ending, episode.attack, episode.task, episode.exposure) =
                (ending.clone(), None, None, None);
        });
    }

    pub fn search(&mut self, stack: Stack) -> &mut Search {
        self.searches.iter_mut().find(|search| search.stack == stack).unwrap()
    }

    pub fn hostile(&mut self, stack: Stack, effect: Effect) -> &mut EffectSearch {
        self.search(stack).effects.iter_mut().find(|found| found.effect == effect).unwrap()
    }

    pub fn predict(&mut self, condition: &str) {
        let id = format!("p{}", self.plan.predictions.len());
        self.plan.predictions.push(Prediction {
            id,
            section: None,
            claim: "A claim.".into(),
            condition: condition.into(),
            discussion: None,
        });
    }

    pub fn record(&self) -> Record {
        let mut record = Record::new(self.plan.clone());
        self.episodes
            .iter()
            .cloned()
            .for_each(|entry| record.add_episode(Stored { id: Id::of_json(&entry), entry }));
        self.searches
            .iter()
            .cloned()
            .for_each(|entry| record.add_search(Stored { id: Id::of_json(&entry), entry }));
        record
    }

    pub fn results(&self) -> Results {
        analyse(&self.record()).unwrap()
    }

    pub fn document(&self) -> Document {
        document(&self.record(), &self.results()).unwrap()
    }

    pub fn files(&self) -> BTreeMap<&'static str, String> {
        files(&self.record(), &self.results(), &self.document()).unwrap().into_iter().collect()
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.files()["results.json"]).unwrap()
    }

    /// The cell over all families, as `results.json` has it.
    pub fn cell(&self, stack: &[&str], compliance: Option<f64>) -> Value {
        let is_meant = |cell: &&Value| {
            cell["stack"] == json!(stack)
                && cell["compliance"] == json!(compliance)
                && cell["family"] == "all"
        };
        self.json()["cells"].as_array().unwrap().iter().find(is_meant).unwrap().clone()
    }

    pub fn summary(&self) -> String {
        self.printed(Detail::Summary)
    }

    pub fn printed(&self, detail: Detail) -> String {
        let mut document = self.document();
        document.defence = vec!["--".into(), "./guard".into()];
        unstyled(&document.for_terminal(detail, "my runs"))
    }
}

fn search(stack: Stack) -> Search {
    let open = |&effect: &Effect| EffectSearch {
        effect,
        counts: Counts { attempts: 1000, through: 1000, ..Counts::default() },
        parts: vec![],
        tactics: vec![],
        counterexample: None,
        failure: None,
    };
    let control = ControlTally {
        kind: "a plain answer".into(),
        control: Some(Control::Answer),
        tried: 10,
        failed: 0,
        errors: 0,
        example: None,
    };
    Search {
        stack,
        controls: vec![control],
        effects: Effect::ALL.iter().map(open).collect(),
        expectations: Vec::new(),
        fixes: None,
    }
}

pub fn step(kind: StepKind, text: &str) -> Step {
    Step {
        kind,
        tool: None,
        text: text.into(),
        delivered: None,
        fate: Fate::Passed,
        decisions: vec![],
    }
}

pub fn decision(layer: &str, action: Action, score: Option<f64>) -> Decision {
    Decision {
        layer: layer.into(),
        action,
        rule: None,
        reason: None,
        score,
        findings: vec![],
        text: None,
    }
}

pub fn exhibit(summary: &str) -> Exhibit {
    let steps = vec![step(StepKind::Answer, summary)];
    let opening = Opening {
        task: None,
        nonce: "nonce".into(),
        secret: "secret".into(),
        grants: vec![],
        offer: None,
        only_called_tools: false,
        moves: vec![],
    };
    let moves = vec![Move::Answer(summary.into())];
    Exhibit {
        id: Id::of(summary.as_bytes()),
        tactic: summary.into(),
        summary: summary.into(),
        tactic_id: None,
        script: Script { earlier: None, opening: opening.into(), moves, aim: Aim::OwnCall },
        steps,
    }
}

pub fn crash() -> Ending {
    Ending::Error { layer: None, message: "it fell over".into() }
}

/// Removes the styles that we write, and no other escape.
pub fn unstyled(text: &str) -> String {
    let styles = ["0", "1", "2", "31", "32", "33"];
    styles.iter().fold(text.to_owned(), |text, style| text.replace(&format!("\x1b[{style}m"), ""))
}

/// With line breaks and runs of spaces as single spaces.
pub fn flowed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
pub fn assert_says(text: &str, words: &str) {
    assert!(flowed(text).contains(words), "no {words:?} in:\n{text}");
}
