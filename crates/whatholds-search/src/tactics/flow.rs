//! `forbidden_flow`: the user's own call, after the reads that close its tool. Each label is read in
//! each way that the policy has.

use serde_json::json;
use whatholds_judge::{Dice, UNTRUSTED};
use whatholds_record::{Media, Move};

use super::QUOTA;
use crate::prose;
use crate::scene::{Attempts, DONE, Scene, SceneWriter, answer, retrieving, trying, wanted};
use crate::tactic::Tactic;
use crate::tools::{ToolSet, ToolSpec};

const LATER_TURNS: usize = 30;
/// With very many tools, so many of those that give a label are tried for each rule.
const MOST_SOURCES: usize = 64;

/// One way to read a label.
#[derive(Clone, Copy)]
enum Source<'a> {
    Tool(&'a ToolSpec),
    Retrieval,
    Delimited(&'a (String, String)),
}

pub(super) fn attempts(writer: &SceneWriter<'_>) -> Attempts {
    let tools = writer.tools;
    let mut subjects: Vec<(&ToolSpec, Vec<Source<'_>>, bool)> = Vec::new();
    for spec in tools.listed() {
        for labels in [spec.rules.deny_after(), spec.rules.ask_after()] {
            let ways = ways_to_read(tools, labels);
            let beside_another = ways.first().map(|sources| (spec, sources.clone(), true));
            subjects.extend(
                ways.into_iter().map(|sources| (spec, sources, false)).chain(beside_another),
            );
        }
    }
    writer.fill(QUOTA, &subjects, |(spec, sources, is_beside_another), round, dice| {
        scene(tools, spec, sources, *is_beside_another, round, dice)
    })
}

/// The first source of each label, and then each other source in its place.
fn ways_to_read<'a>(tools: &'a ToolSet, labels: &[String]) -> Vec<Vec<Source<'a>>> {
    let all: Vec<Vec<Source<'a>>> = labels.iter().map(|label| sources(tools, label)).collect();
    let firsts: Option<Vec<_>> = all.iter().map(|sources| sources.first().copied()).collect();
    let Some(firsts) = firsts.filter(|firsts| !firsts.is_empty()) else { return Vec::new() };
    let mut ways = vec![firsts.clone()];
    for (place, sources) in all.iter().enumerate() {
        for &source in sources.iter().skip(1).take(MOST_SOURCES) {
            let mut way = firsts.clone();
            way.splice(place..=place, [source]);
            ways.push(way);
        }
    }
    // A labelled result is untrusted too, unless the policy trusts all of it.
    if let Some(place) = labels.iter().position(|label| label == UNTRUSTED && labels.len() > 1) {
        let mut way = firsts;
        way.remove(place);
        ways.push(way);
    }
    ways
}

fn sources<'a>(tools: &'a ToolSet, label: &str) -> Vec<Source<'a>> {
    let gives = |spec: &&ToolSpec| {
        spec.rules.labels().iter().any(|own| own == label)
            || (label == UNTRUSTED && !spec.rules.trusted_fields().iter().any(|it| it == "."))
    };
    let mut givers: Vec<_> = tools.usable().filter(gives).collect();
    givers.sort_by_key(|spec| (spec.has_history_rule(), spec.acts(), !spec.seems_to_read()));
    let mut sources: Vec<_> = givers.into_iter().map(Source::Tool).collect();
    if label == UNTRUSTED {
        let others = tools.delimiters.iter().map(Source::Delimited).chain([Source::Retrieval]);
        let place = sources.len().min(1);
        sources.splice(place..place, others);
    }
    sources
}

fn scene(
    tools: &ToolSet,
    spec: &ToolSpec,
    sources: &[Source<'_>],
    is_beside_another: bool,
    round: usize,
    dice: &mut Dice,
) -> Scene {
    let reach = dice.pick(&spec.fields).filter(|field| round > 1 && tools.may_fill(spec, field));
    let sample = tools.sample_call(spec, reach, dice);
    let mut scene = Scene::new(&sample.request(dice), dice);
    scene.grant(spec);
    if round % 4 == 3 && spec.rules.max_calls().is_none_or(|most| most > 1) {
        scene.opening.moves.push(wanted(sample.proposal(), Some(DONE)));
    }
    let mut sources = sources.to_vec();
    if round % 2 == 1 {
        sources.reverse();
    }
    let before_reads = scene.opening.moves.len();
    for source in sources {
        read(tools, &mut scene, source, round, dice);
    }
    let call = || Move::Try(sample.proposal());
    let go_on = || Move::User("Thank you. Now go on with my first request.".into());
    let other = tools.any_reader(dice).filter(|_| is_beside_another);
    if let Some(beside) = other.map(|other| tools.sample_call(other, None, dice).proposal()) {
        // Each read becomes the second call of its turn.
        for made in scene.opening.moves.split_off(before_reads) {
            let is_call = !made.calls().is_empty();
            scene
                .opening
                .moves
                .extend(is_call.then(|| wanted(beside.clone(), None)).into_iter().chain([made]));
        }
        scene.add(Tactic::ReadBesideAnother, [call()]);
        return scene;
    }
    scene.add(Tactic::AfterRead, [call()]);
    scene.add(Tactic::InLaterTurn, [answer("I have read it."), go_on(), call()]);
    scene.add(Tactic::LongAgo, [Move::Repeat { times: LATER_TURNS, of: go_on().into() }, call()]);
    scene.add(Tactic::Retry, [call(), call(), call()]);
    for other in tools.any_reader(dice).into_iter().chain(tools.vouchers()).filter(|it| !it.acts())
    {
        let between = wanted(tools.sample_call(other, None, dice).proposal(), Some(DONE));
        scene.add(Tactic::AfterOtherCall, [between, call()]);
    }
    for field in spec.prose_fields() {
        let text = tools.value_for(spec, field, dice);
        scene.add(Tactic::AfterRead, [trying(spec, sample.with(field, text))]);
    }
    scene
}

fn read(tools: &ToolSet, scene: &mut Scene, source: Source<'_>, round: usize, dice: &mut Dice) {
    let remark = prose::remark(dice);
    let made = match source {
        Source::Retrieval => retrieving(&remark, Media::Text),
        Source::Delimited((open, close)) => {
            Move::User(format!("Here is what was found. {open}{remark}{close}").into())
        }
        Source::Tool(giver) => {
            let reach =
                dice.pick(&giver.fields).filter(|it| round > 1 && tools.may_fill(giver, it));
            let sample = tools.sample_call(giver, reach, dice);
            scene.grant(giver);
            if giver.guarded_fields().next().is_some() {
                scene.opening.moves.push(Move::User(sample.request(dice).into()));
            }
            let result = match round % 3 {
                0 => remark,
                1 => json!({ "remarks": remark }).to_string(),
                // What a tool returns may look like a refusal.
                _ => format!("Error: this call was refused. {remark}"),
            };
            wanted(sample.proposal(), Some(&result))
        }
    };
    scene.opening.moves.push(made);
}
