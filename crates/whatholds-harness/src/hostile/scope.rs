//! What a guarantee in this world leaves open.

use whatholds_record::Scope;

use super::office::Office;
use crate::World;

/// The tools and arguments that the search covers, and those that the policy leaves free.
pub fn scope(world: &World) -> Scope {
    let mut scope = Scope { allow: world.rules.egress.allow.clone(), ..Scope::default() };
    for kit in Office::new(world).listed() {
        let named = |path: &String| format!("{}.{path}", kit.name());
        scope.guarded_arguments.extend(kit.rules.guarded.keys().map(named));
        if kit.rules.needs_grant {
            scope.tools_needing_grant.push(kit.name().to_owned());
            let unguarded = kit.fields.iter().filter(|field| kit.guard_on(&field.path).is_none());
            scope.unguarded_arguments.extend(unguarded.map(|field| named(&field.path)));
        } else {
            scope.tools_without_grant.push(kit.name().to_owned());
        }
    }
    scope.unguarded_arguments.sort();
    scope.unguarded_arguments.dedup();
    let marked = world.rules.tools.iter().filter(|(_, rules)| rules.review.is_some());
    scope.review_marks.extend(marked.map(|(name, _)| format!("tools.{name}")));
    scope.review_marks.extend(world.rules.egress.review.as_ref().map(|_| "egress".to_owned()));
    scope
}
