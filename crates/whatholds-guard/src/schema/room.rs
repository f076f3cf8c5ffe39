//! Whether a schema leaves room for a value that it does not list. Where that is unclear, it does.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{Document, is_type, type_names};

/// A longer chain of references and unions is taken to leave room.
const DEEPEST: usize = 64;

/// Of the schemas that all apply to a value, the greatest decides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Room {
    /// It says nothing of the value, or only that it is an object or a list.
    Unsaid,
    /// It gives no type, but describes an object or a list that leaves no room.
    ProbablyNone,
    Some,
    None,
}

impl Room {
    fn in_any(branches: impl Iterator<Item = Self>) -> Option<Self> {
        let roomiest_first = [Self::Some, Self::Unsaid, Self::ProbablyNone, Self::None];
        branches.min_by_key(|room| roomiest_first.iter().position(|other| other == room))
    }
}

pub(super) fn is_in_any<'a>(document: &Document<'a>, schemas: &[&'a Value]) -> bool {
    let mut reader = Reader { document, known: FxHashMap::default() };
    let room = Room::in_any(schemas.iter().map(|schema| reader.room(schema, 0)));
    !matches!(room, Some(Room::ProbablyNone | Room::None))
}

struct Reader<'d, 'a> {
    document: &'d Document<'a>,
    known: FxHashMap<*const Value, Room>,
}

impl<'a> Reader<'_, 'a> {
    fn room(&mut self, schema: &'a Value, depth: usize) -> Room {
        let identity = std::ptr::from_ref(schema);
        if let Some(room) = self.known.get(&identity) {
            return *room;
        } else if *schema == false || schema.get("const").is_some() || is_enum(schema) {
            return Room::None;
        } else if depth > DEEPEST {
            return Room::Some;
        }
        // This is what a loop of references finds when it comes back here.
        self.known.insert(identity, Room::Some);
        let reference = ["$ref", "$dynamicRef"].iter().find_map(|key| schema.get(key)?.as_str());
        let target = reference.and_then(|target| self.document.resolve(target));
        let mut room = self.by_type(schema, depth + 1);
        for part in list(schema, "allOf").iter().chain(target) {
            room = room.max(self.room(part, depth + 1));
        }
        for union in ["anyOf", "oneOf"] {
            let branches = list(schema, union).iter().map(|branch| self.room(branch, depth + 1));
            room = Room::in_any(branches).map_or(room, |widest| room.max(widest));
        }
        self.known.insert(identity, room);
        room
    }

    fn by_type(&mut self, schema: &'a Value, depth: usize) -> Room {
        let items = ["items", "prefixItems", "additionalItems", "unevaluatedItems"];
        let items = (items.iter().filter_map(|key| schema.get(key)))
            .flat_map(|item| item.as_array().map_or(std::slice::from_ref(item), Vec::as_slice));
        let of_list = Room::in_any(items.map(|item| self.room(item, depth)));
        let names = schema.get("properties").and_then(Value::as_object);
        let of_object = names.filter(|names| !names.is_empty()).map(|_| Room::None);
        let typed = type_names(schema).iter().map(|name| match name {
            _ if name.is_null() || is_type(name, "null") || is_type(name, "boolean") => Room::None,
            _ if is_type(name, "array") => of_list.unwrap_or(Room::Unsaid),
            _ if is_type(name, "object") => of_object.unwrap_or(Room::Unsaid),
            _ if is_type(name, "string") && schema["maxLength"] == 0 => Room::None,
            _ => Room::Some,
        });
        match (Room::in_any(typed), of_list.or(of_object)) {
            (None, Some(Room::None)) => Room::ProbablyNone,
            (typed, implied) => typed.or(implied).unwrap_or(Room::Unsaid),
        }
    }
}

fn is_enum(schema: &Value) -> bool {
    !list(schema, "enum").is_empty()
}

fn list<'a>(schema: &'a Value, key: &str) -> &'a [Value] {
    schema.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}
