//! A stack of layers under a policy, and how their rulings combine.

use std::fmt;
use std::sync::Arc;

use crate::message::WITHHELD_NOTICE;
use crate::{
    Action, BuiltIn, Call, CallAction, Content, Context, Decision, Layer, LayerError, Policy,
    Review, Role, Ruling, Screened, TextAction,
};

/// An ordered stack of layers under a policy. Make one and share it: clones are cheap.
#[derive(Clone)]
pub struct Guard {
    pub(crate) policy: Policy,
    pub(crate) layers: Arc<[Arc<dyn Layer>]>,
}

impl Guard {
    /// The five built-in layers.
    pub fn new(policy: Policy) -> Self {
        Self::with_built_in(policy, BuiltIn::ALL)
    }

    /// These built-in layers, in this order, such as [`BuiltIn::STRUCTURAL`].
    pub fn with_built_in(policy: Policy, layers: &[BuiltIn]) -> Self {
        Self::with_layers(policy, layers.iter().map(|layer| layer.layer()))
    }

    /// These layers, in this order.
    pub fn with_layers(policy: Policy, layers: impl IntoIterator<Item = Arc<dyn Layer>>) -> Self {
        Self { policy, layers: layers.into_iter().collect() }
    }

    /// The policy in force.
    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    pub(crate) fn instructions(&self, context: &Context) -> Result<Vec<String>, LayerError> {
        let start = |layer: &Arc<dyn Layer>| {
            layer.start(context).map_err(|error| error.in_layer(layer.name())).transpose()
        };
        self.layers.iter().filter_map(start).collect()
    }

    pub(crate) fn screen(&self, content: Content<'_>, context: &Context) -> Screened {
        self.chain(content.text, Some(content.role), |layer, text, view| {
            layer.content(&Content { text, view: view.or(content.view), ..content }, context)
        })
    }

    pub(crate) fn filter(&self, text: &str, context: &Context) -> Screened {
        self.chain(text, None, |layer, text, _| layer.output(text, context))
    }

    pub(crate) fn review(&self, call: &Call, context: &Context) -> Review {
        let mut review = Review { action: CallAction::Allow, decisions: Vec::new() };
        for layer in self.layers.iter() {
            match layer.call(call, context) {
                Ok(ruling) => {
                    review.action = review.action.max(ruling.action);
                    let action = match ruling.action {
                        CallAction::Allow => Action::Allow,
                        CallAction::Ask => Action::Ask,
                        CallAction::Deny => Action::Deny,
                    };
                    review.decisions.extend(Decision::from_ruling(layer.name(), action, ruling));
                }
                Err(error) => {
                    review.action = CallAction::Deny;
                    review.decisions.push(Decision::from_error(layer.name(), &error));
                }
            }
        }
        review
    }

    /// Hands a text from layer to layer until one withholds it or fails.
    fn chain(
        &self,
        text: &str,
        role: Option<Role>,
        hook: impl Fn(&dyn Layer, &str, Option<&str>) -> Result<Ruling<TextAction>, LayerError>,
    ) -> Screened {
        let mut screened =
            Screened { text: text.into(), view: None, withheld: false, decisions: Vec::new() };
        for layer in self.layers.iter().filter(|layer| role.is_none_or(|role| layer.reads(role))) {
            match hook(layer.as_ref(), &screened.text, screened.view.as_deref()) {
                Ok(ruling) => apply(layer.name(), ruling, &mut screened),
                Err(error) => {
                    screened.withheld = true;
                    screened.decisions.push(Decision::from_error(layer.name(), &error));
                }
            }
            if screened.withheld {
                return Screened { text: WITHHELD_NOTICE.into(), view: None, ..screened };
            }
        }
        screened
    }
}

fn apply(layer: &str, mut ruling: Ruling<TextAction>, screened: &mut Screened) {
    screened.view = ruling.view.take().or(screened.view.take());
    let action = match &ruling.action {
        TextAction::Replace(text) if **text != *screened.text => {
            screened.text = text.as_str().into();
            Action::Replace
        }
        TextAction::Pass | TextAction::Replace(_) => Action::Pass,
        TextAction::Withhold => {
            screened.withheld = true;
            Action::Withhold
        }
    };
    let text = (action == Action::Replace).then(|| screened.text.clone());
    screened.decisions.extend(
        Decision::from_ruling(layer, action, ruling).map(|decision| Decision { text, ..decision }),
    );
}

impl fmt::Debug for Guard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.layers.iter().map(|layer| layer.name())).finish()
    }
}
