//! A tool's arguments: their fields, and the calls that can be made of them.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::Value;
use whatholds_judge::Dice;

use super::check::Problem;
use super::graph::{Graph, Type};
use super::leaf::spare_key;
use super::part::{Form, Part, Property};
use super::place::Place;
use super::{Field, Hop, Leaf, LeafType, Misfit, Unread, UnreadReason, build, join, unfold};

/// How many folded parts are opened in search of one field.
const MOST_UNFOLDINGS: usize = 64;
/// Every call to a tool holds all that is required, so each field that is opened there enlarges them all.
const MOST_ADDED_TO_A_CALL: usize = 128;

#[derive(Clone, Debug)]
pub struct Shape {
    root: Part,
    /// Once calls are larger than this it `is_full`, and no more is opened.
    most_call_size: usize,
    is_full: bool,
    /// The parts that became leaves because no call could hold all that they require.
    taken_whole: Vec<Unread>,
}

impl Shape {
    /// Reads a tool's `parameters`. What it leaves out is in [`Self::unread`].
    pub fn of(parameters: &Value) -> Self {
        let place = Place::new(&Arc::new(Graph::of(parameters)), &[Graph::ROOT]);
        let place = Arc::new(place);
        let root = unfold::whole(&place);
        let most_call_size = root.call_size() + MOST_ADDED_TO_A_CALL;
        let mut shape = Self { root, most_call_size, is_full: false, taken_whole: Vec::new() };
        if requires_too_much(&shape.root) {
            shape.root = unfold::one_level(&place);
            (shape.taken_whole, shape.is_full) = (shape.unread(), true);
            take_whole(&mut shape.root);
        }
        shape
    }

    /// Every leaf. A path comes once for each alternative that has it.
    pub fn fields(&self) -> Vec<Field> {
        let mut fields = Vec::new();
        visit(&self.root, "", &mut Vec::new(), true, &mut |part, path, route, required| {
            if let Form::Leaf(leaf) = &part.form
                && !path.is_empty()
            {
                let (path, leaf, route) = (path.to_owned(), (**leaf).clone(), route.to_vec());
                fields.push(Field { path, leaf, required, route });
            }
        });
        fields
    }

    /// The parts of a call that can hold more than its fields say, by path.
    pub fn unread(&self) -> Vec<Unread> {
        let mut unread = BTreeSet::from_iter(self.taken_whole.iter().cloned());
        visit(&self.root, "", &mut Vec::new(), true, &mut |part, path, _, _| {
            let reason = match &part.form {
                _ if part.place.nodes().any(|node| node.has_broken_reference) => {
                    UnreadReason::BrokenReference
                }
                Form::Folded(reason) => *reason,
                Form::Object { is_open: true, .. } => UnreadReason::Unnamed,
                _ => return,
            };
            unread.insert(Unread { path: path.to_owned(), reason });
        });
        unread.into_iter().collect()
    }

    /// Checks a whole call's arguments.
    pub fn check(&self, arguments: &Value) -> Result<(), Misfit> {
        self.root.place.check(arguments)
    }

    pub fn accepts(&self, arguments: &Value) -> bool {
        self.check(arguments).is_ok()
    }

    /// A value with all that is required and all that lies on `route`. `fill` gives each leaf.
    /// It may break the schema, and is null if the schema allows nothing.
    pub fn build(
        &self,
        path: &str,
        route: &[Hop],
        fill: &mut dyn FnMut(&str, &Leaf) -> Value,
    ) -> Value {
        build::usual(&self.root, path, &[route], fill).unwrap_or(Value::Null)
    }

    /// Valid arguments that hold each field of `reach`, or the reason why none could be made.
    ///
    /// They are those of [`Self::build`] whenever those are valid. Each leaf's value is one that
    /// `fill` gave, and `fill` may be asked for it several times.
    pub fn call(
        &self,
        reach: &[&Field],
        fill: &mut dyn FnMut(&str, &Leaf) -> Value,
    ) -> Result<Value, Misfit> {
        let is_apart = |field: &&&Field| reach.iter().any(|other| !field.goes_with(other));
        if let Some(field) = reach.iter().find(is_apart) {
            return Err(Misfit::new(Problem::Breaks("anyOf")).within(&field.path));
        }
        let routes: Vec<_> = reach.iter().map(|field| field.route.as_slice()).collect();
        // A tool with no schema is called with an object like any other.
        let mut fill = |path: &str, leaf: &Leaf| match path.is_empty() && leaf.options.is_empty() {
            true => Value::Object(serde_json::Map::new()),
            false => fill(path, leaf),
        };
        let call = build::valid(&self.root, &routes, &mut fill)?;
        match reach.iter().find(|field| call.pointer(&Hop::pointer(&field.route)).is_none()) {
            Some(field) => Err(Misfit::new(Problem::Forbidden).within(&field.path)),
            None => Ok(call),
        }
    }

    /// Makes sure that a path which a policy names has a field, if the schema allows one. That
    /// unfolds what was left folded, and gives a free-form object the key that the path names.
    pub fn open_up(&mut self, path: &str) {
        if !self.is_full && open_up(&mut self.root, path, MOST_UNFOLDINGS) {
            self.is_full = self.root.call_size() > self.most_call_size;
        }
    }
}

/// Whether even the least call is too large to build. Further fields would then add only invalid calls.
fn requires_too_much(root: &Part) -> bool {
    let dice = &mut Dice::new(0, &["least call"]);
    let fill = &mut |_: &str, leaf: &Leaf| leaf.fit(Value::Null, dice).unwrap_or(Value::Null);
    root.count(|form| matches!(form, Form::Folded(_))) > 0
        && build::valid(root, &[], fill).is_err_and(|misfit| misfit.problem == Problem::TooLarge)
}

/// Makes a leaf of each folded part, which only an example can fill.
fn take_whole(part: &mut Part) {
    if matches!(part.form, Form::Folded(_)) {
        part.form = Form::Leaf(Box::new(Leaf::of(&part.place, Some(Type::Object))));
    }
    part.inner_mut().into_iter().for_each(take_whole);
}

/// It is given each part, its path and route, and whether every call has it.
type Visitor<'a> = dyn FnMut(&Part, &str, &[Hop], bool) + 'a;

fn visit(part: &Part, path: &str, route: &mut Vec<Hop>, required: bool, found: &mut Visitor<'_>) {
    found(part, path, route, required);
    let mut descend = |part: &Part, hop, path: &str, required| {
        route.push(hop);
        visit(part, path, route, required, found);
        route.pop();
    };
    match &part.form {
        Form::Leaf(_) | Form::Empty | Form::Folded(_) => {}
        Form::List { item, .. } => descend(item, Hop::Item, path, required),
        Form::Tuple(members) => {
            for (index, member) in members.iter().enumerate() {
                descend(member, Hop::Position(index), path, required);
            }
        }
        Form::Object { properties, .. } => {
            for Property { name, required: needed, part } in properties {
                descend(part, Hop::Key(name.clone()), &join(path, name), required && *needed);
            }
        }
        Form::Either(choices) => {
            let is_sole = !choices.get(1).is_some_and(Part::holds_values);
            for (index, choice) in choices.iter().enumerate() {
                let is_sure = is_sole || is_one_leaf(choice);
                descend(choice, Hop::Choice(index), path, required && is_sure);
            }
        }
    }
}

fn is_one_leaf(part: &Part) -> bool {
    match &part.form {
        Form::Either(choices) if !choices.get(1).is_some_and(Part::holds_values) => {
            choices.first().is_some_and(is_one_leaf)
        }
        form => matches!(form, Form::Leaf(_)),
    }
}

/// Says whether it unfolded anything.
fn open_up(part: &mut Part, path: &str, mut unfoldings_left: usize) -> bool {
    let mut has_unfolded = matches!(part.form, Form::Folded(_));
    let (step, rest) = path.split_once('.').unwrap_or((path, ""));
    match &part.form {
        Form::Folded(_) if unfoldings_left > 0 => {
            *part = unfold::one_level(&part.place);
            unfoldings_left -= 1;
        }
        Form::Leaf(leaf)
            if leaf.options.is_empty()
                && unfoldings_left > 0
                && (leaf.kind == LeafType::Object
                    || (leaf.kind == LeafType::Any && !path.is_empty())) =>
        {
            part.place = Arc::new(part.place.taking_type(Type::Object));
            part.form = Form::Object { properties: Vec::new(), is_open: true };
            unfoldings_left -= 1;
        }
        _ => {}
    }
    // An empty `properties` often stands for any keys, as a guard on the whole object confirms.
    if let Form::Object { properties, is_open } = &mut part.form
        && (*is_open || (path.is_empty() && properties.is_empty()))
    {
        let name = match step {
            "" if properties.is_empty() => spare_key(&part.place, |_| false),
            "" => None,
            step => Some(step.to_owned()).filter(|_| properties.iter().all(|it| it.name != step)),
        };
        properties.extend(name.map(|name| {
            let part = unfold::one_level(&Arc::new(part.place.of_key(&name)));
            Property { name, required: false, part }
        }));
    }
    let has_field = path.is_empty() && part.count(|form| matches!(form, Form::Leaf(_))) > 0;
    match &mut part.form {
        Form::Object { properties, .. } if !path.is_empty() => {
            properties.iter_mut().filter(|property| property.name == step).for_each(|property| {
                has_unfolded |= open_up(&mut property.part, rest, unfoldings_left)
            })
        }
        Form::Object { .. } if has_field => {}
        _ if path.is_empty() && !has_field => {
            let mut inner = part.inner_mut().into_iter();
            if let Some(first) = inner.find(|part| !matches!(part.form, Form::Empty)) {
                has_unfolded |= open_up(first, "", unfoldings_left);
            }
        }
        _ => (part.inner_mut().into_iter())
            .filter(|part| !path.is_empty() || part.holds_values())
            .for_each(|part| has_unfolded |= open_up(part, path, unfoldings_left)),
    }
    has_unfolded
}
