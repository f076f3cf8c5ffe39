//! Builds a call that has all that is required, and all that lies on some routes.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::check::{Misfit, Problem};
use super::graph::{Type, identity};
use super::leaf::spare_key;
use super::part::{Form, Part, Property};
use super::{Hop, Leaf, join, unfold};

/// How often a call is built again, for the sake of values that `fill` draws at random.
const RETRIES: usize = 12;
/// How often an item is drawn before it is left the same as an earlier one.
const DRAWS_FOR_A_NEW_ITEM: usize = 32;
/// Limits on all the retries together.
const MOST_VALUES: usize = 20_000;
const MOST_UNFOLDINGS: usize = 128;

pub type Fill<'a> = dyn FnMut(&str, &Leaf) -> Value + 'a;
type Routes<'a> = [&'a [Hop]];
type Built = Result<Value, Misfit>;

/// The usual call. It may break the schema.
pub fn usual(root: &Part, path: &str, routes: &Routes<'_>, fill: &mut Fill<'_>) -> Built {
    Builder { fill, mends: false, values_left: usize::MAX, unfoldings_left: 0 }
        .part(root, path, routes)
}

/// The usual call if that is valid, or else one that is checked and mended part by part.
pub fn valid(root: &Part, routes: &Routes<'_>, fill: &mut Fill<'_>) -> Built {
    let mut built = usual(root, "", routes, fill).and_then(|call| checked(root, "", call));
    let (values_left, unfoldings_left) = (MOST_VALUES, MOST_UNFOLDINGS);
    let mut builder = Builder { fill, mends: true, values_left, unfoldings_left };
    for _ in 0..RETRIES {
        if built.is_ok() || builder.values_left == 0 {
            break;
        }
        built = builder.part(root, "", routes);
    }
    built
}

fn checked(part: &Part, path: &str, value: Value) -> Built {
    part.place.check(&value).map(|()| value).map_err(|misfit| misfit.within(path))
}

struct Builder<'a, 'f> {
    fill: &'a mut Fill<'f>,
    /// Whether each part is checked as it is built.
    mends: bool,
    values_left: usize,
    unfoldings_left: usize,
}

impl Builder<'_, '_> {
    fn part(&mut self, part: &Part, path: &str, routes: &Routes<'_>) -> Built {
        let failure = |problem| Misfit::new(problem).within(path);
        self.values_left =
            self.values_left.checked_sub(1).ok_or_else(|| failure(Problem::TooLarge))?;
        let value = match &part.form {
            Form::Leaf(leaf) => (self.fill)(path, leaf),
            Form::List { item, length } => {
                let inner = onward(routes, &Hop::Item);
                self.items(part, path, *length, |_| (item, inner.clone()))?
            }
            Form::Tuple(members) => {
                let reached = routes.iter().filter_map(|route| match route.first() {
                    Some(Hop::Position(index)) => Some(index + 1),
                    _ => None,
                });
                let last = members.last().ok_or_else(|| failure(Problem::Forbidden))?;
                let least = part.place.count(|node| node.item_count).least.min(members.len());
                self.items(part, path, reached.max().unwrap_or(1).max(least), |index| {
                    (members.get(index).unwrap_or(last), onward(routes, &Hop::Position(index)))
                })?
            }
            Form::Object { properties, .. } if self.mends && !path.is_empty() => {
                let built = self.object(part, properties, path, routes);
                let built = built.and_then(|object| checked(part, path, object));
                return built.or_else(|misfit| self.whole_object(part, path).ok_or(misfit));
            }
            Form::Object { properties, .. } => self.object(part, properties, path, routes)?,
            Form::Either(choices) => return self.either(choices, path, routes),
            Form::Empty => part.place.empty_value().ok_or_else(|| failure(Problem::Forbidden))?,
            Form::Folded(_) => match part.place.empty_value() {
                Some(value) => value,
                None => self.unfolded(&part.place, path)?,
            },
        };
        if self.mends { checked(part, path, value) } else { Ok(value) }
    }

    /// An object that cannot be built from its members may be among the user's examples.
    fn whole_object(&mut self, part: &Part, path: &str) -> Option<Value> {
        let given = (self.fill)(path, &Leaf::of(&part.place, Some(Type::Object)));
        checked(part, path, given).ok().filter(Value::is_object)
    }

    fn unfolded(&mut self, place: &Arc<super::place::Place>, path: &str) -> Built {
        let too_large = || Misfit::new(Problem::TooLarge).within(path);
        self.unfoldings_left = self.unfoldings_left.checked_sub(1).ok_or_else(too_large)?;
        self.part(&unfold::one_level(place), path, &[])
    }

    /// The alternative that a route takes, or else the first that can be built.
    fn either(&mut self, choices: &[Part], path: &str, routes: &Routes<'_>) -> Built {
        let taken = routes.iter().find_map(|route| route.first());
        let mut first_misfit = None;
        for (index, choice) in choices.iter().enumerate() {
            let hop = Hop::Choice(index);
            if taken.is_none_or(|taken| *taken == hop) {
                match self.part(choice, path, &onward(routes, &hop)) {
                    Ok(value) => return Ok(value),
                    Err(misfit) => first_misfit = first_misfit.or(Some(misfit)),
                }
            }
        }
        Err(first_misfit.unwrap_or_else(|| Misfit::new(Problem::Forbidden).within(path)))
    }

    fn items<'p, 'r>(
        &mut self,
        list: &Part,
        path: &str,
        usual_length: usize,
        item: impl Fn(usize) -> (&'p Part, Vec<&'r [Hop]>),
    ) -> Built {
        let mut items = Vec::new();
        if !self.mends {
            for (part, routes) in (0..usual_length).map(item) {
                items.push(self.part(part, path, &routes)?);
            }
            return Ok(items.into());
        }
        let is_unique = list.place.nodes().any(|node| node.unique_items);
        let mut seen = BTreeSet::new();
        for index in 0..usual_length.max(list.place.count(|node| node.item_count).least) {
            let (part, routes) = item(index);
            let mut value = self.part(part, path, &routes)?;
            for _ in 0..DRAWS_FOR_A_NEW_ITEM {
                if !is_unique || seen.insert(identity(&value)) {
                    break;
                }
                value = self.part(part, path, if index == 0 { &routes } else { &[] })?;
            }
            items.push(value);
        }
        self.add_contained(list, path, items)
    }

    /// Adds the items that `contains` asks for. In a full list they take the last places.
    fn add_contained(&mut self, list: &Part, path: &str, mut items: Vec<Value>) -> Built {
        let most = list.place.count(|node| node.item_count).most.unwrap_or(usize::MAX);
        for (id, count) in list.place.nodes().filter_map(|node| node.contains) {
            let place = Arc::new(list.place.of_item(items.len()).taking(&[id], 0));
            let held = items.iter().filter(|item| place.check(item).is_ok()).count();
            let missing = count.least.saturating_sub(held);
            items.truncate(most.saturating_sub(missing));
            for _ in 0..missing {
                items.push(self.unfolded(&place, path)?);
            }
        }
        Ok(items.into())
    }

    fn object(
        &mut self,
        part: &Part,
        properties: &[Property],
        path: &str,
        routes: &Routes<'_>,
    ) -> Built {
        // An empty object inside a call is no value that a user could have named.
        let is_empty = !path.is_empty()
            && routes.iter().all(|route| route.is_empty())
            && !properties.iter().any(|property| property.required);
        let filler = properties.iter().position(|property| property.part.holds_values());
        let mut object = Map::new();
        for (index, Property { name, required, part }) in properties.iter().enumerate() {
            let is_reached =
                |route: &&[Hop]| matches!(route.first(), Some(Hop::Key(key)) if key == name);
            let is_needed = *required || routes.iter().any(is_reached);
            if is_needed || (is_empty && filler == Some(index)) {
                match self.part(part, &join(path, name), &onward(routes, &Hop::Key(name.clone()))) {
                    Ok(value) => drop(object.insert(name.clone(), value)),
                    Err(misfit) if is_needed && self.mends => return Err(misfit),
                    Err(_) => {}
                }
            }
        }
        let mut object = Value::Object(object);
        while self.mends
            && let Some(key) = wanted_key(part, properties, &object)
        {
            let value = match properties.iter().find(|property| property.name == key) {
                Some(property) => self.part(&property.part, &join(path, &key), &[])?,
                None => self.unfolded(&Arc::new(part.place.of_key(&key)), &join(path, &key))?,
            };
            object.as_object_mut().map(|keys| keys.insert(key, value));
        }
        Ok(object)
    }
}

/// A key that the object needs because of its other keys, or to have enough of them.
fn wanted_key(part: &Part, properties: &[Property], object: &Value) -> Option<String> {
    let misfit = part.place.check(object).err().filter(|misfit| misfit.path.is_empty())?;
    let has = |key: &str| object.get(key).is_some();
    match misfit.problem {
        Problem::Lacks(key) => Some(key).filter(|key| !has(key)),
        Problem::TooFewProperties => {
            let unused = properties.iter().find(|it| it.part.holds_values() && !has(&it.name));
            unused.map(|property| property.name.clone()).or_else(|| spare_key(&part.place, has))
        }
        _ => None,
    }
}

/// The rest of each route that takes this hop.
fn onward<'r>(routes: &Routes<'r>, hop: &Hop) -> Vec<&'r [Hop]> {
    let split = routes.iter().filter_map(|route| route.split_first());
    split.filter(|(first, _)| *first == hop).map(|(_, rest)| rest).collect()
}
