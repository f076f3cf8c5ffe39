//! Unfolds a schema into a tree of [`Part`]s, as far as its size allows.
//!
//! References can make a few lines stand for millions of fields. Such a schema is unfolded only a
//! few keys deep, and the rest stays folded until a policy names it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Leaf;
use super::graph::{NodeId, Type};
use super::part::{Form, Part, Property, UnreadReason};
use super::place::Place;

/// How deep objects may nest, and how deep lists and unions may.
const DEEPEST: usize = 24;
/// How often one definition is opened on the way to a leaf.
const MOST_REPEATS: usize = 2;
/// The most values that `minItems` usually gets, in one list and all the lists inside it.
const LARGEST_LIST: usize = 64;
/// More unions at one place are varied one at a time, not in every combination.
const MOST_COMBINED_UNIONS: usize = 2;

const STEPS_AT_LEAST: usize = 40_000;
const STEPS_FOR_EACH_NODE: usize = 64;
/// A schema is unfolded whole if it gives no more fields than it has nodes, or stays within these.
const MOST_FIELDS: usize = 1024;
const MOST_FIELDS_TIMES_CALL_SIZE: usize = 16_384;
/// Any other is unfolded as deep as stays within these.
const FIELDS_WHEN_CUT: usize = 128;
const FIELDS_TIMES_CALL_SIZE_WHEN_CUT: usize = 1024;

pub fn whole(place: &Arc<Place>) -> Part {
    let written = place.graph.size();
    let is_within = |part: &Part, most_fields, most_product| {
        let ends = ends(part);
        ends <= written || (ends <= most_fields && ends * part.call_size() <= most_product)
    };
    let to_depth = |keys| within(place, Depth { keys, nesting: DEEPEST });
    to_depth(DEEPEST)
        .filter(|part| is_within(part, MOST_FIELDS, MOST_FIELDS_TIMES_CALL_SIZE))
        .or_else(|| {
            let is_small =
                |part: &Part| is_within(part, FIELDS_WHEN_CUT, FIELDS_TIMES_CALL_SIZE_WHEN_CUT);
            (2..DEEPEST).map_while(|keys| to_depth(keys).filter(is_small)).last()
        })
        .unwrap_or_else(|| one_level(place))
}

/// As far as an object's own properties.
pub fn one_level(place: &Arc<Place>) -> Part {
    let most = MOST_FIELDS.max(2 * place.graph.size());
    let tries = [DEEPEST, 6, 3, 2, 1, 0].map(|nesting| Depth { keys: 1, nesting });
    (tries.into_iter().find_map(|depth| within(place, depth).filter(|part| ends(part) <= most)))
        .unwrap_or(Part { place: Arc::clone(place), form: Form::Folded(UnreadReason::TooLarge) })
}

/// Each of these becomes a field of the search, at once or when a policy names it.
fn ends(part: &Part) -> usize {
    part.count(|form| matches!(form, Form::Leaf(_) | Form::Folded(_)))
}

fn within(place: &Place, depth: Depth) -> Option<Part> {
    let steps_left = STEPS_AT_LEAST + STEPS_FOR_EACH_NODE * place.graph.size();
    Unfolder { open: Vec::new(), steps_left }.part(place.clone(), depth)
}

#[derive(Clone, Copy)]
struct Depth {
    keys: usize,
    /// Of lists and unions.
    nesting: usize,
}

struct Unfolder {
    /// The definitions that are being unfolded.
    open: Vec<NodeId>,
    steps_left: usize,
}

/// Each method gives `None` once the steps have run out.
impl Unfolder {
    fn part(&mut self, place: Place, depth: Depth) -> Option<Part> {
        let size = place.nodes().map(|node| 1 + node.options.len() / 8).sum::<usize>();
        self.steps_left = self.steps_left.checked_sub(size.max(1))?;
        let place = Arc::new(place);
        let is_worn = |id| self.open.iter().filter(|open| *open == id).count() >= MOST_REPEATS;
        if place.references.iter().any(is_worn) {
            return Some(Part { place, form: Form::Folded(UnreadReason::Recursive) });
        }
        let open = self.open.len();
        self.open.extend(&place.references);
        let form = self.form(&place, depth)?;
        self.open.truncate(open);
        Some(Part { place, form })
    }

    fn form(&mut self, place: &Arc<Place>, depth: Depth) -> Option<Form> {
        let types = place.types();
        if place.nodes().any(|node| node.is_false) || types.as_ref().is_some_and(Vec::is_empty) {
            return Some(Form::Empty);
        }
        let kind = types.as_ref().and_then(|types| types.first().copied());
        let is_union = !place.unions.is_empty() || types.as_ref().is_some_and(|all| all.len() > 1);
        let names_keys = place.nodes().any(|node| node.properties.is_some());
        let requires_keys = place.nodes().any(|node| !node.required.is_empty());
        let has_items = place.nodes().any(|node| node.items.is_some() || !node.members.is_empty());
        let is_list = kind == Some(Type::Array) || (kind.is_none() && has_items && !names_keys);
        let too_large = Some(Form::Folded(UnreadReason::TooLarge));
        if is_union || is_list {
            let Some(nesting) = depth.nesting.checked_sub(1) else { return too_large };
            let depth = Depth { nesting, ..depth };
            return if is_union { self.either(place, depth) } else { self.list(place, depth) };
        }
        if (kind == Some(Type::Object) && (names_keys || requires_keys))
            || (kind.is_none() && names_keys)
        {
            let Some(keys) = depth.keys.checked_sub(1) else { return too_large };
            return self.object(place, Depth { keys, ..depth });
        }
        let leaf = Leaf::of(place, kind);
        let is_only_null = kind == Some(Type::Null)
            || (leaf.options.is_empty() && place.nodes().any(|node| !node.options.is_empty()));
        Some(if is_only_null { Form::Empty } else { Form::Leaf(Box::new(leaf)) })
    }

    fn either(&mut self, place: &Place, depth: Depth) -> Option<Form> {
        let mut parts = Vec::new();
        for branch in branches(place) {
            parts.push(self.part(branch, depth)?);
        }
        let (possible, impossible): (Vec<_>, _) =
            parts.into_iter().partition(|part| !part.is_impossible());
        let mut parts = if possible.is_empty() { impossible } else { possible };
        parts.sort_by_key(|part| !part.holds_values());
        Some(valueless(&parts).unwrap_or(Form::Either(parts)))
    }

    fn object(&mut self, place: &Place, depth: Depth) -> Option<Form> {
        let required: BTreeSet<_> = place.nodes().flat_map(|node| &node.required).collect();
        let named = place.nodes().flat_map(|node| node.properties.iter().flatten());
        let mut names: BTreeSet<_> = named.map(|(name, _)| name).collect();
        let is_open = names.is_empty()
            && (place.offers_other_keys() || place.nodes().all(|node| node.properties.is_none()));
        names.extend(&required);
        let mut properties = Vec::new();
        for name in names {
            self.steps_left = self.steps_left.checked_sub(place.nodes().len() / 8)?;
            let part = self.part(place.of_key(name), depth)?;
            properties.push(Property {
                name: name.clone(),
                required: required.contains(name),
                part,
            });
        }
        Some(Form::Object { properties, is_open })
    }

    fn list(&mut self, place: &Place, depth: Depth) -> Option<Form> {
        let count = place.count(|node| node.item_count);
        let members = place.nodes().map(|node| node.members.len()).max().unwrap_or(0);
        let has_rest = place.nodes().any(|node| node.items.is_some());
        let places = (members + usize::from(has_rest)).max(1).min(count.most.unwrap_or(usize::MAX));
        let mut parts = Vec::new();
        for index in 0..places {
            parts.push(self.part(place.of_item(index), depth)?);
        }
        if let Some(form) = valueless(&parts) {
            return Some(form);
        }
        if members > 0
            && !place.nodes().all(|node| node.members.is_empty() || node.has_like_members)
        {
            return Some(Form::Tuple(parts));
        }
        parts.truncate(members.max(1));
        let item = match parts.len() {
            1 => parts.pop()?,
            _ => Part { place: Arc::new(place.of_item(0)), form: Form::Either(parts) },
        };
        let length = count.least.min(LARGEST_LIST / item.weight().max(1)).max(1);
        Some(Form::List { item: Box::new(item), length })
    }
}

/// The alternatives of a place's unions or, if it has none, its types.
fn branches(place: &Place) -> Box<dyn Iterator<Item = Place> + '_> {
    let unions = &place.unions;
    match unions.first() {
        None => Box::new(place.types().into_iter().flatten().map(|kind| place.taking_type(kind))),
        Some(first) if unions.len() <= MOST_COMBINED_UNIONS => {
            Box::new(first.iter().map(|id| place.taking(&[*id], 1)))
        }
        Some(_) => {
            let varied = unions.iter().enumerate().flat_map(|(index, union)| {
                union.iter().skip(usize::from(index > 0)).map(move |id| (index, *id))
            });
            Box::new(varied.map(|(varied, id)| {
                let others = unions.iter().enumerate().filter(|(index, _)| *index != varied);
                let firsts = others.filter_map(|(_, union)| union.first().copied());
                place.taking(&[id].into_iter().chain(firsts).collect::<Vec<_>>(), unions.len())
            }))
        }
    }
}

/// The form of a list or a union, if none of its parts holds values.
fn valueless(parts: &[Part]) -> Option<Form> {
    let folded = parts.iter().find(|part| matches!(part.form, Form::Folded(_)));
    let form = || folded.map_or(Form::Empty, |part| part.form.clone());
    (!parts.iter().any(Part::holds_values)).then(form)
}
