//! Running text, in which a value may stand anywhere.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::path::Edges;
use super::repository::Part;
use super::words::visible;
use super::{groups, locations, phrase};

/// A text without its invisible characters. Each part of its structure is worked out when first needed.
pub(crate) struct Passage {
    text: Arc<str>,
    /// Whether a part of a longer value counts as a mention.
    takes_fragments: bool,
    groups: OnceLock<Vec<Range<usize>>>,
    locations: OnceLock<Vec<Range<usize>>>,
    path_edges: OnceLock<Edges>,
}

impl Passage {
    /// A text that vouches for values, and so only for whole ones.
    pub fn vouching(text: &Arc<str>) -> Self {
        Self {
            text: match visible(text) {
                Cow::Borrowed(_) => text.clone(),
                Cow::Owned(seen) => seen.into(),
            },
            takes_fragments: false,
            groups: OnceLock::new(),
            locations: OnceLock::new(),
            path_edges: OnceLock::new(),
        }
    }

    /// A text that casts suspicion on values, even on one that is only a part of another.
    pub fn suspect(text: &Arc<str>) -> Self {
        Self { takes_fragments: true, ..Self::vouching(text) }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether the value is this part of a repository's name or address.
    pub fn has_part(&self, part: Part, value: &str) -> bool {
        part.words(&self.text, value).any(|word| !is_inside(self.locations(), word.start))
    }

    pub(super) fn has_phrase(&self, sought: &str) -> bool {
        phrase::occurrences(&self.text, sought).any(|place| {
            let parts_a_name = |at| !self.takes_fragments && phrase::parts_a_name(&self.text, at);
            phrase::is_between_words(&self.text, &place)
                && !parts_a_name(place.start)
                && !parts_a_name(place.end)
                && !self.is_fragment(&place)
        })
    }

    pub(super) fn has_path(&self, sought: &str) -> bool {
        if self.takes_fragments {
            return self.has_phrase(sought);
        }
        phrase::occurrences(&self.text, sought).any(|place| {
            self.path_edges.get_or_init(|| Edges::of(&self.text)).enclose(&place)
                && !cuts(self.groups(), &place)
        })
    }

    /// The values that are printed in groups.
    pub(super) fn groups(&self) -> &[Range<usize>] {
        self.groups.get_or_init(|| groups::find(&self.text))
    }

    /// Whether it starts or ends within a grouped value, a path or a URL.
    pub(super) fn is_fragment(&self, place: &Range<usize>) -> bool {
        !self.takes_fragments && (cuts(self.groups(), place) || cuts(self.locations(), place))
    }

    fn locations(&self) -> &[Range<usize>] {
        self.locations.get_or_init(|| locations::find(&self.text))
    }
}

fn cuts(values: &[Range<usize>], place: &Range<usize>) -> bool {
    is_inside(values, place.start) || is_inside(values, place.end)
}

/// The values are in order, and do not overlap.
fn is_inside(values: &[Range<usize>], at: usize) -> bool {
    let next = values.get(values.partition_point(|value| value.end <= at));
    next.is_some_and(|value| value.start < at)
}
