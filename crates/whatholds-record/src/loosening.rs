//! A rule of a policy that a later policy relaxes.

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Loosening {
    /// Its place in the policy, such as `tools.send_email.guarded.to`.
    pub key: String,
    /// What changed, as an unescaped clause.
    pub change: String,
}
