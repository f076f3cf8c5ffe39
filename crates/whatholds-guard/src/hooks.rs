//! Which hooks a layer really has. In process every hook runs, so what a layer names cannot be relied on.

use std::sync::Arc;

use crate::layer::Private;
use crate::{Call, Content, Context, Hook, Layer, Policy, Request};

/// A hook that is not named is tried once with nothing, to see whether the trait's own default answers.
pub(crate) fn has_hook(layer: &dyn Layer, hook: Hook) -> bool {
    if layer.hooks().contains(&hook) {
        return true;
    }
    let mut context = Context::new(Policy::default(), Request::new(""));
    let defaulting_type = context.defaulting_type.insert(Arc::default()).clone();
    match hook {
        Hook::Start => drop(layer.start(&context)),
        Hook::Content => drop(layer.content(&Content::new("", ""), &context)),
        Hook::Call => drop(Call::parse("", "").map(|call| layer.call(&call, &context))),
        Hook::Output => drop(layer.output("", &context)),
    }
    // A layer that wraps another reaches only that one's default.
    defaulting_type.get() != Some(&layer.implementing_type(Private))
}
