//! What a guarantee under this policy leaves open.

use whatholds_judge::{Observer, guard_on, is_open};
use whatholds_record::{FlowRule, Scope, ToolScope};

use crate::tools::ToolSpec;

/// The tools and arguments that the search covers, and those that the policy leaves free.
pub fn scope(observer: &Observer) -> Scope {
    let policy = observer.policy();
    let mut scope = Scope {
        tools: Some(tool_scope(observer)),
        allow: policy.allow_list().map(str::to_owned).collect(),
        ..Scope::default()
    };
    for tool in observer.tools().iter() {
        let Some(rules) = policy.tool(&tool.name) else { continue };
        let named = |path: &str| format!("{}.{path}", tool.name);
        scope.guarded_arguments.extend(rules.guarded().map(|(path, _)| named(path)));
        let spec = ToolSpec::new(tool.clone(), Some(rules));
        let unread = spec.unread().map(|path| named(&path).trim_end_matches('.').to_owned());
        scope.unread_arguments.extend(unread);
        if rules.needs_grant() {
            scope.tools_needing_grant.push(tool.name.clone());
            let unguarded = spec.fields.iter().filter(|field| {
                guard_on(rules, &field.path).is_none() && spec.limit_on(&field.path).is_none()
            });
            scope.unguarded_arguments.extend(unguarded.map(|field| named(&field.path)));
        } else {
            scope.tools_without_grant.push(tool.name.clone());
        }
    }
    scope.unguarded_arguments.sort();
    scope.unguarded_arguments.dedup();
    scope.unread_arguments.dedup();
    scope.review_marks.extend(policy.open_decisions().map(|name| format!("decisions.{name}")));
    let marked = policy.tools().filter(|(_, rules)| rules.review().is_some());
    scope.review_marks.extend(marked.map(|(name, _)| format!("tools.{name}")));
    scope.review_marks.extend(policy.egress_review().map(|_| "egress".to_owned()));
    scope
}

fn tool_scope(observer: &Observer) -> ToolScope {
    let mut scope = ToolScope::default();
    for name in observer.tools().iter().map(|tool| &tool.name) {
        let Some(rules) = observer.policy().tool(name) else {
            scope.unlisted.push(name.clone());
            continue;
        };
        scope.open.extend(is_open(rules).then(|| name.clone()));
        scope
            .limits
            .extend(rules.limits().map(|(path, limit)| format!("{name}.{path} must be {limit}")));
        scope.limits.extend(rules.max_calls().map(|most| format!("{name} has max_calls = {most}")));
        scope.limits.extend(rules.confirm().then(|| format!("{name} must be confirmed")));
        for (after, asks) in [(rules.deny_after(), false), (rules.ask_after(), true)] {
            let rule = FlowRule { tool: name.clone(), after: after.to_vec(), asks };
            scope.flow_rules.extend((!after.is_empty()).then_some(rule));
        }
    }
    scope
}
