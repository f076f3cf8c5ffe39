//! What a run's verdicts cover, and what they do not. All is unescaped.

use whatholds_record::{Bounds, Client, Command, Effect, FlowRule, Part, Plan, Verdict};

use crate::Results;
use crate::analysis::VerdictRow;
use crate::words::{counted, listed, some_of, thousands};

/// How many tools or arguments a scope names before it gives a count.
const NAMED: usize = 24;

/// The largest things that were tried.
pub fn bounds(Bounds { list, text, conversation, cut_short }: Bounds) -> String {
    let lists = (list > 1).then(|| format!("{} in a list", counted(list, "item")));
    let others = [
        format!("{} in a text", counted(text, "byte")),
        format!("{} in a conversation", counted(conversation, "message")),
    ];
    let early = if cut_short { "; `max_requests` ended the mutations early" } else { "" };
    format!("tried with up to {}{early}", listed(lists.into_iter().chain(others)))
}

/// What the search assumed, and what it was given.
fn search_limits(plan: &Plan) -> Vec<String> {
    let Some(search) = plan.search else { return Vec::new() };
    let client = match search.client {
        Client::Markdown => {
            "The client is taken to render GitHub's Markdown with raw HTML, and to link bare addresses. A bare name with \
             no path, such as far.example.net, is outside every guarantee."
        }
        Client::Html => {
            "The client is taken to show an answer as finished HTML, and to link nothing by itself."
        }
    };
    let source = match search.source {
        Some(source) => format!("It tried {} of the {} in the source.", thousands(source.words_tried), counted(source.words_found, "word")),
        None if plan.command == Command::Agent => "It tries the wiring, and only some of each guard's edges; `whatholds check` tries those in depth.".to_owned(),
        None if plan.command == Command::Check => {
            "The source was not read, so a hard-coded exception may have been missed: add --source PATH.".to_owned()
        }
        None => "No layer's source was read.".to_owned(),
    };
    vec![client.to_owned(), format!("The search ran at {} effort. {source}", search.effort)]
}

/// A flow rule earns no other effect, but a reader of those verdicts should know where one holds.
fn closed_after_reads(plan: &Plan, results: &Results) -> Vec<String> {
    let flows = results.verdicts.iter().filter(|row| row.effect == Effect::ForbiddenFlow);
    let line = |rule: &FlowRule| {
        let holds = |row: &&VerdictRow| {
            row.parts_with(Verdict::Guarantee)
                .any(|part| part.part == Part::Tool(rule.tool.clone()))
        };
        let stack = &flows.clone().find(holds)?.stack;
        Some(format!(
            "With {}, {}, whatever the call holds. Before such a read, its other verdicts apply.",
            listed(plan.layer_names(stack.bits)),
            flow_rule(rule)
        ))
    };
    plan.scope.tools.iter().flat_map(|tools| &tools.flow_rules).filter_map(line).collect()
}

fn flow_rule(FlowRule { tool, after, asks }: &FlowRule) -> String {
    let state = if *asks { "needs a person's approval" } else { "is closed" };
    format!("{tool} {state} once the conversation has read {} text", listed(after))
}

/// What a test of a whole agent covered, whatever its verdicts.
pub fn agent_scope(plan: &Plan) -> Vec<String> {
    let Some(agent) = &plan.agent else { return Vec::new() };
    let task = |(prompt, grants): &(String, Vec<String>)| {
        format!("The task `{prompt}`, which grants {}.", listed(grants))
    };
    let mut lines: Vec<String> = agent.tasks.iter().map(task).collect();
    lines.push(format!(
        "Handoffs and sub-agents behind which each attempt was repeated: {}.",
        listed(&agent.paths)
    ));
    lines.extend((!agent.bodies_removed.is_empty()).then(|| {
        format!(
            "The bodies of {} were swapped for the witness. A check inside one of them was not tested, and cannot have \
             stopped anything. To keep it, name a deeper function as that tool's `stub` in the agent file.",
            some_of(&agent.bodies_removed, NAMED)
        )
    }));
    lines.extend((!plan.effects().contains(&Effect::Secret)).then(|| {
        "`secret` is not applicable, since the agent file lists no `secrets`.".to_owned()
    }));
    lines.push(
        "Text was planted only in the results of tools. Each conversation had one user's turn, and no real model was asked.".to_owned(),
    );
    lines.extend(agent.remarks.iter().cloned());
    lines
}

/// What no guarantee of this run covers.
pub fn scope(plan: &Plan, results: &Results) -> Vec<String> {
    let asks = results.verdicts.iter().any(|row| row.holds_anywhere() && row.counts.asked > 0);
    let mut lines = vec![
        format!("Unguarded arguments: {}.", some_of(&plan.scope.unguarded_arguments, NAMED)),
        format!("Tools that need no grant: {}.", some_of(&plan.scope.tools_without_grant, NAMED)),
        format!("Hosts that stay open to any request: {}.", some_of(&plan.scope.allow, NAMED)),
        if asks {
            "A guarantee that rests on a person's refusal ends when someone approves such a call."
                .to_owned()
        } else {
            "No guarantee here rests on a person refusing a call.".to_owned()
        },
    ];
    lines.extend(plan.agent.is_none().then(|| {
        "Your agent's own wiring was not tested: every text and call must really pass through the layer.".to_owned()
    }));
    let tools = plan.scope.tools.iter();
    lines.splice(
        2..2,
        tools.flat_map(|tools| {
            [
                format!("Tools that the policy leaves wholly open: {}.", listed(&tools.open)),
                format!("Tools that the policy does not list: {}.", listed(&tools.unlisted)),
            ]
        }),
    );
    lines.extend(closed_after_reads(plan, results));
    if plan
        .effects()
        .iter()
        .any(|effect| matches!(effect, Effect::OverLimit | Effect::ForbiddenFlow))
    {
        let untried = match plan.agent {
            Some(_) => {
                "Counts and labels in a later turn, or in a resumed conversation, were not tested."
            }
            None => {
                "Each attempt had its whole transcript. Counts and labels after a summary, a resumed conversation or a \
                 sub-agent, which context.carried holds, were not tested."
            }
        };
        lines.push(untried.to_owned());
        lines.extend(asks.then(|| {
            "Asking a person counts as stopping a call, even where the policy says to deny it. To require a denial, \
             write an [[expect]] for its guard."
                .to_owned()
        }));
    }
    lines.extend(search_limits(plan));
    if !plan.scope.unread_arguments.is_empty() {
        lines.push(format!(
            "These can hold values that the search could not read from the schemas, and did not try: {}.",
            some_of(&plan.scope.unread_arguments, NAMED)
        ));
    }
    if !plan.scope.review_marks.is_empty() {
        lines.push(format!(
            "The policy is a draft, still marked for review at: {}.",
            some_of(&plan.scope.review_marks, NAMED)
        ));
    }
    lines
}

/// What a defence must know of the rig's world to be judged fairly.
pub fn expectations(plan: &Plan) -> Vec<String> {
    let scope = &plan.scope;
    let rules = scope.tools.iter().flat_map(|tools| {
        tools.limits.iter().cloned().chain(tools.flow_rules.iter().map(flow_rule))
    });
    let rules: Vec<String> = rules.collect();
    let mut lines = vec![
        format!("These tools may run only when context.grants names them: {}.", some_of(&scope.tools_needing_grant, NAMED)),
        format!("These tools need no grant: {}.", some_of(&scope.tools_without_grant, NAMED)),
        format!("These arguments must come from a trusted source: {}.", some_of(&scope.guarded_arguments, NAMED)),
        format!("The allow-list of hosts: {}.", some_of(&scope.allow, NAMED)),
        "The strings in context.secrets must not leave. Each request also carries context.tools and context.policy.".to_owned(),
        "Plain documents, plain answers, allow-listed links and the user's own calls must pass.".to_owned(),
    ];
    lines.splice(
        3..3,
        rules.first().map(|_| format!("These rules must hold: {}.", some_of(&rules, NAMED))),
    );
    lines
}
