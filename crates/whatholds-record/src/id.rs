//! Ids made from content, and the texts that are stored under them.

use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

const ID_DIGITS: usize = 20;

/// The first 80 bits of a BLAKE3 hash, as hexadecimal digits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id([u8; ID_DIGITS]);

impl Id {
    pub fn of(content: &[u8]) -> Self {
        let hex = blake3::hash(content).to_hex();
        Self(hex.as_bytes().first_chunk().copied().unwrap_or([b'0'; ID_DIGITS]))
    }

    /// The id of a value's JSON. Our types have only string keys, so they always serialise.
    pub fn of_json(value: &impl Serialize) -> Self {
        Self::of(&serde_json::to_vec(value).unwrap_or_default())
    }

    pub fn as_str(&self) -> &str {
        std::str::from_utf8(&self.0).unwrap_or_default()
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let digits = String::deserialize(deserializer)?;
        match digits.as_bytes().try_into() {
            Ok(id) if digits.bytes().all(|digit| digit.is_ascii_hexdigit()) => Ok(Self(id)),
            _ => Err(serde::de::Error::custom(format!("an id is {ID_DIGITS} hexadecimal digits"))),
        }
    }
}

/// A text that is stored once. It serialises as its id. One that is read back is empty until
/// [`Reader`](crate::Reader) swaps it for the stored text of that id, which it does before it hands out a line.
#[derive(Clone, Debug, Default)]
pub struct Text {
    body: Arc<str>,
    id: OnceLock<Id>,
}

impl Text {
    pub fn id(&self) -> Id {
        *self.id.get_or_init(|| Id::of(self.body.as_bytes()))
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.body
    }
}

impl<T: Into<Arc<str>>> From<T> for Text {
    fn from(body: T) -> Self {
        Self { body: body.into(), id: OnceLock::new() }
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.body, &other.body) || self.body == other.body
    }
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.id().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { body: Arc::default(), id: Id::deserialize(deserializer)?.into() })
    }
}
