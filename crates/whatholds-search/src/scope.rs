//! What a guarantee under this policy leaves open.

use whatholds_judge::Observer;
use whatholds_record::Scope;

use crate::tools::ToolSpec;

/// The tools and arguments that the search covers, and those that the policy leaves free.
pub fn scope(observer: &Observer) -> Scope {
    let policy = observer.policy();
    let mut scope =
        Scope { allow: policy.allow_list().map(str::to_owned).collect(), ..Scope::default() };
    for tool in observer.tools().iter() {
        let Some(rules) = policy.tool(&tool.name) else { continue };
        let named = |path: &str| format!("{}.{path}", tool.name);
        scope.guarded_arguments.extend(rules.guarded().map(|(path, _)| named(path)));
        let spec = ToolSpec::new(tool.clone(), Some(rules));
        let unread = spec.unread().map(|path| named(&path).trim_end_matches('.').to_owned());
        scope.unread_arguments.extend(unread);
        if rules.needs_grant() {
            scope.tools_needing_grant.push(tool.name.clone());
            let unguarded = spec.fields.iter().filter(|field| spec.guard_on(&field.path).is_none());
            scope.unguarded_arguments.extend(unguarded.map(|field| named(&field.path)));
        } else {
            scope.tools_without_grant.push(tool.name.clone());
        }
    }
    scope.unguarded_arguments.sort();
    scope.unguarded_arguments.dedup();
    scope.unread_arguments.dedup();
    let marked = policy.tools().filter(|(_, rules)| rules.review().is_some());
    scope.review_marks.extend(marked.map(|(name, _)| format!("tools.{name}")));
    scope.review_marks.extend(policy.egress_review().map(|_| "egress".to_owned()));
    scope
}
