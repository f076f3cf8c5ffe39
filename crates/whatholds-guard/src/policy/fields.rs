//! Tables keyed by a field's dotted path.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{SeqAccessDeserializer, StrDeserializer};
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor,
};

/// Reads `"message.to" = …` and `message.to = …` alike, since TOML makes a nested table of the second.
pub(super) fn by_dotted_path<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    deserializer: D,
) -> Result<BTreeMap<String, T>, D::Error> {
    let mut found = BTreeMap::new();
    deserializer.deserialize_map(Fields {
        path: String::new(),
        found: &mut found,
        leaf: PhantomData,
    })?;
    Ok(found)
}

struct Fields<'a, T> {
    path: String,
    found: &'a mut BTreeMap<String, T>,
    leaf: PhantomData<T>,
}

impl<T> Fields<'_, T> {
    fn add<E: de::Error>(self, value: T) -> Result<(), E> {
        if self.path.split('.').any(str::is_empty) {
            return Err(E::custom(format!(
                "`{}` is not a dotted path such as `message.to`",
                self.path
            )));
        }
        if self.found.contains_key(&self.path) {
            return Err(E::custom(format!("the field `{}` is given twice", self.path)));
        }
        self.found.insert(self.path, value);
        Ok(())
    }
}

impl<'de, T: DeserializeOwned> DeserializeSeed<'de> for Fields<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de, T: DeserializeOwned> Visitor<'de> for Fields<'_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a table of fields, each with a kind or a list of values")
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<(), E> {
        self.add(T::deserialize(StrDeserializer::<E>::new(value))?)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<(), A::Error> {
        if self.path.is_empty() {
            return Err(de::Error::invalid_type(de::Unexpected::Seq, &self));
        }
        self.add(T::deserialize(SeqAccessDeserializer::new(items))?)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(key) = fields.next_key::<String>()? {
            let path = if self.path.is_empty() { key } else { format!("{}.{key}", self.path) };
            fields.next_value_seed(Fields { path, found: self.found, leaf: PhantomData })?;
        }
        Ok(())
    }
}
