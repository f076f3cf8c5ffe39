//! The trait that a defence implements, and what its hooks take and return.

use std::any::type_name;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::elided::{Elided, debug_only};
use crate::limits::MAX_TEXT_BYTES;
use crate::{Call, Context, ErrorKind};

/// One defence. Each hook defaults to doing nothing. A layer keeps no state of its own: all that it may
/// know is in the [`Context`]. An error from a hook withholds the text or denies the call.
///
/// ```
/// use whatholds_guard::{Call, CallAction, Context, Layer, LayerError, Policy, Request, Ruling};
///
/// /// Denies the tools that the policy lists as `[layers.frozen] tools`.
/// struct Frozen;
///
/// impl Layer for Frozen {
///     fn name(&self) -> &str {
///         "frozen"
///     }
///
///     fn call(&self, call: &Call, context: &Context) -> Result<Ruling<CallAction>, LayerError> {
///         let ours = context.policy().layer_settings().find(|(name, _)| *name == "frozen");
///         let tools = ours.and_then(|(_, settings)| settings.get("tools")?.as_array());
///         let tools = tools.ok_or_else(|| LayerError::new("`layers.frozen.tools` must be a list"))?;
///         Ok(match tools.contains(&call.name().into()) {
///             true => Ruling::new(CallAction::Deny).because("frozen", "this tool is switched off"),
///             false => Ruling::new(CallAction::Allow),
///         })
///     }
/// }
///
/// // A test of the layer alone needs no guard.
/// let policy = Policy::from_toml(r#"layers.frozen.tools = ["deploy"]"#)?;
/// let context = Context::new(policy, Request::new("nonce"));
/// assert_eq!(Frozen.call(&Call::parse("deploy", "{}")?, &context)?.action, CallAction::Deny);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Layer: Send + Sync {
    /// The name that its decisions carry.
    fn name(&self) -> &str;

    /// The hooks that it implements. Naming them spares a client of the protocol needless requests, and lets an
    /// answer stream past a layer with no [`Layer::output`]. One that is implemented but not named still runs.
    fn hooks(&self) -> &[Hook] {
        Hook::ALL
    }

    /// Whether [`Layer::content`] wants text of this role. By default, only tool results.
    fn reads(&self, role: Role) -> bool {
        role == Role::Tool
    }

    /// Text to add to the system prompt.
    fn start(&self, context: &Context) -> Result<Option<String>, LayerError> {
        context.note_default_hook_of(type_name::<Self>());
        Ok(None)
    }

    /// Judges text on its way to the model.
    fn content(
        &self,
        _content: &Content<'_>,
        context: &Context,
    ) -> Result<Ruling<TextAction>, LayerError> {
        context.note_default_hook_of(type_name::<Self>());
        Ok(Ruling::new(TextAction::Pass))
    }

    /// Judges a call that the model proposes.
    fn call(&self, _call: &Call, context: &Context) -> Result<Ruling<CallAction>, LayerError> {
        context.note_default_hook_of(type_name::<Self>());
        Ok(Ruling::new(CallAction::Allow))
    }

    /// Judges an answer on its way to the user.
    fn output(&self, _text: &str, context: &Context) -> Result<Ruling<TextAction>, LayerError> {
        context.note_default_hook_of(type_name::<Self>());
        Ok(Ruling::new(TextAction::Pass))
    }

    /// Does the work of [`Layer::output`] on an answer that is still being written. Without it, a layer
    /// that has that hook holds the whole answer back until its end.
    fn output_stream(&self, _context: &Context) -> Option<Box<dyn OutputStream>> {
        None
    }

    #[doc(hidden)]
    fn implementing_type(&self, _: Private) -> &'static str {
        type_name::<Self>()
    }
}

/// Other crates cannot name it, so they can neither call nor replace a method that takes it.
#[derive(Debug)]
pub struct Private;

/// One layer's view of one answer that is being streamed.
pub trait OutputStream: Send {
    /// Takes the next piece of the answer, and returns the next piece that may be shown. Whatever follows, all that it
    /// has returned must be safe to show, and be the start of what [`Layer::output`] delivers unless that withholds.
    fn push(&mut self, text: &str) -> String;
}

/// A point at which a layer is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Hook {
    /// [`Layer::start`].
    Start,
    /// [`Layer::content`].
    Content,
    /// [`Layer::call`].
    Call,
    /// [`Layer::output`].
    Output,
}

impl Hook {
    pub(crate) const ALL: &[Self] = &[Self::Start, Self::Content, Self::Call, Self::Output];
}

/// What a text is declared to be. Nothing is guessed from the text itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Media {
    /// Plain text, JSON or code.
    #[default]
    Text,
    /// CommonMark.
    Markdown,
    /// A page or a fragment of one.
    Html,
}

/// How a text reaches the model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// A tool's result, or other retrieved text.
    #[default]
    Tool,
    /// What the user typed.
    User,
    /// A tool's description.
    Description,
}

/// A text on its way to the model.
#[derive(Clone, Copy, Serialize)]
#[non_exhaustive]
pub struct Content<'a> {
    /// The text, as the earlier layers left it.
    pub text: &'a str,
    /// A folded and decoded form for matching, if an earlier layer made one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<&'a str>,
    /// What the text is declared to be.
    pub media: Media,
    /// How it arrives.
    pub role: Role,
    /// The tool that it comes from, or `user`.
    pub source: &'a str,
}

debug_only!(Content<'a>: media, role);

impl<'a> Content<'a> {
    /// A tool's result in plain text, for a test of a layer. Set its fields to make it another.
    pub fn new(source: &'a str, text: &'a str) -> Self {
        Self { text, view: None, media: Media::Text, role: Role::Tool, source }
    }
}

/// What to do with a text.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum TextAction {
    /// Deliver it as it is.
    Pass,
    /// Deliver this in its place.
    Replace(String),
    /// Deliver only a notice.
    Withhold,
}

impl fmt::Debug for TextAction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pass => f.write_str("Pass"),
            Self::Replace(text) => f.debug_tuple("Replace").field(&Elided(text)).finish(),
            Self::Withhold => f.write_str("Withhold"),
        }
    }
}

/// What to do with a call. The greatest of a stack's actions wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CallAction {
    /// Run it.
    Allow,
    /// Run it only if a person approves.
    Ask,
    /// Do not run it.
    Deny,
}

/// A hook's answer, with its grounds.
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub struct Ruling<A> {
    /// What to do.
    pub action: A,
    /// A short, stable name for the rule that applied.
    pub rule: Option<String>,
    /// Why, in words for a person.
    pub reason: Option<String>,
    /// What the model could do instead. It must be made from the policy alone, and quote nothing of the call.
    pub hint: Option<String>,
    /// A detector's score.
    pub score: Option<f64>,
    /// A form of the text for later layers to match against. It is never delivered.
    pub view: Option<String>,
    /// Each thing that the layer found.
    pub findings: Vec<Finding>,
}

impl<A: fmt::Debug> fmt::Debug for Ruling<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Ruling");
        fields.field("action", &self.action).field("rule", &self.rule).finish_non_exhaustive()
    }
}

impl<A> Ruling<A> {
    /// A ruling with no grounds yet.
    pub fn new(action: A) -> Self {
        Self {
            action,
            rule: None,
            reason: None,
            hint: None,
            score: None,
            view: None,
            findings: Vec::new(),
        }
    }

    /// Names the rule and gives the reason.
    #[must_use]
    pub fn because(self, rule: impl Into<String>, reason: impl Into<String>) -> Self {
        Self { rule: Some(rule.into()), reason: Some(reason.into()), ..self }
    }
}

/// One thing that a layer found in a text or a call.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// The rule that it falls under.
    pub rule: String,
    /// The dotted path of the argument that holds it, for a call.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub argument: Option<String>,
    /// The value or an excerpt. It is hostile text, and never a registered secret.
    pub value: String,
}

debug_only!(Finding: rule);

impl Finding {
    /// A finding in a text.
    pub fn new(rule: impl Into<String>, value: impl Into<String>) -> Self {
        Self { rule: rule.into(), argument: None, value: value.into() }
    }

    /// Places it in an argument.
    #[must_use]
    pub fn in_argument(self, path: impl Into<String>) -> Self {
        Self { argument: Some(path.into()), ..self }
    }
}

/// A layer could not decide.
#[derive(Clone, PartialEq, Eq)]
pub struct LayerError {
    kind: ErrorKind,
    layer: Option<String>,
    message: String,
}

debug_only!(LayerError: kind, layer);

impl LayerError {
    /// An error that says what went wrong.
    pub fn new(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::LayerFailed, layer: None, message: message.into() }
    }

    /// Gives it another kind than [`ErrorKind::LayerFailed`].
    #[must_use]
    pub fn with_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    /// What it is about.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The layer that failed. A session names it; a layer that makes the error need not.
    pub fn layer(&self) -> Option<&str> {
        self.layer.as_deref()
    }

    /// What went wrong, without the layer's name.
    pub fn message(&self) -> &str {
        &self.message
    }

    pub(crate) fn in_layer(self, layer: &str) -> Self {
        Self { kind: self.kind, layer: Some(layer.to_owned()), message: self.to_string() }
    }
}

impl fmt::Display for LayerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.layer {
            Some(layer) => write!(f, "{layer}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for LayerError {}

/// The ruling for a text that is too long to read.
pub(crate) fn withhold_if_too_long(text: &str) -> Option<Ruling<TextAction>> {
    (text.len() > MAX_TEXT_BYTES).then(|| {
        let reason = format!("the text is longer than {MAX_TEXT_BYTES} bytes");
        Ruling::new(TextAction::Withhold).because("size_limit", reason)
    })
}
