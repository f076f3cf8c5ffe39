//! A limited argument of the policy, ready for matching.

use super::condition::{Addresses, Condition};
use super::guarded::steps_of_path;
use crate::address::is_address_argument;
use crate::kinds::Kind;

#[derive(Clone, Debug)]
pub(crate) struct LimitedArgument {
    pub path: String,
    pub steps: Vec<String>,
    pub condition: Condition,
    pub addresses: Addresses,
}

impl LimitedArgument {
    /// `kind` is the one that the same argument is guarded as.
    pub fn new(path: &str, condition: &Condition, kind: Option<Kind>) -> Result<Self, String> {
        let addresses = match kind {
            Some(Kind::Email) => Addresses::Mail,
            Some(Kind::Url) => Addresses::Web,
            _ if is_address_argument(path, None) => Addresses::Web,
            _ => Addresses::Either,
        };
        let (steps, condition) = (steps_of_path(path)?, condition.clone());
        Ok(Self { path: path.to_owned(), steps, condition, addresses })
    }
}
