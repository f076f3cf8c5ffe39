//! Markdown's links, images, definitions and autolinks.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::destination::Destination;
use super::dialects::Layouts;
use super::layout::{Layout, Link};
use super::{LINK_NOTICE, Scan};
use crate::egress::Parts;
use crate::egress::limits::Limit;
use crate::egress::rule::{Breach, Edit};
use crate::egress::target::Reach;

/// It keeps a definition valid, so that those on the lines below it stay definitions.
const NOWHERE: &str = "#removed";

#[derive(Clone, Copy)]
enum Form {
    Inline,
    Definition,
    Autolink,
}

impl Scan<'_> {
    pub(super) fn links(&mut self) -> Result<(), Limit> {
        let text = self.text;
        let mut links = Links::new(text, self.layouts);
        for at in memchr::memchr2_iter(b']', b'<', text.as_bytes()) {
            let Some((form, destination)) = form_at(text, at) else { continue };
            self.budget.spend(destination.written.len())?;
            if matches!(form, Form::Definition) && destination.is_followed_by_a_word(text) {
                continue;
            }
            let fault = destination.fault(text, self.targets).filter(|_| !self.is_exempt(at));
            if let Some(rule) =
                fault.and_then(|fault| self.broken_rule(fault, links.reach(form, at)))
            {
                let edits = links.edits(form, at, &destination);
                self.found.push(Breach { rule, evidence: destination.url, edits });
            }
        }
        Ok(())
    }
}

fn form_at(text: &str, at: usize) -> Option<(Form, Destination)> {
    match text.onward(at).as_bytes() {
        [b']', b'(', ..] => Some((Form::Inline, Destination::read(text, at + 2, true))),
        [b']', b':', ..] => Some((Form::Definition, Destination::read(text, at + 2, false))),
        [b'<', ..] => Some((Form::Autolink, Destination::autolink(text, at)?)),
        _ => None,
    }
}

/// What the parsers say of the destinations that the scan finds.
struct Links<'a> {
    text: &'a str,
    layouts: &'a Layouts<'a>,
    has_images: OnceCell<bool>,
    fetched: OnceCell<Vec<FetchedDefinitions<'a>>>,
    uses: Option<FxHashMap<usize, Vec<&'a Link>>>,
}

impl<'a> Links<'a> {
    fn new(text: &'a str, layouts: &'a Layouts<'a>) -> Self {
        Self { text, layouts, has_images: OnceCell::new(), fetched: OnceCell::new(), uses: None }
    }

    /// In a text with images, a destination needs a click only if every dialect says so.
    fn reach(&self, form: Form, at: usize) -> Reach {
        let has_images = *self.has_images.get_or_init(|| self.text.contains("!["));
        let is_image = |layout: &Layout| layout.link_closed_at(at).is_none_or(|link| link.is_image);
        let fetched = || {
            let openings =
                self.text.match_indices("![").filter(|(at, _)| !self.layouts.is_code(*at)).count();
            self.layouts.all().map(|layout| FetchedDefinitions::of(layout, openings)).collect()
        };
        let is_fetched = has_images
            && match form {
                Form::Inline => self.layouts.all().any(is_image),
                Form::Definition => self.fetched.get_or_init(fetched).iter().any(|f| f.include(at)),
                Form::Autolink => false,
            };
        if is_fetched { Reach::Fetch } else { Reach::Click }
    }

    fn edits(&mut self, form: Form, at: usize, destination: &Destination) -> Vec<Edit> {
        let written = destination.written.clone();
        match form {
            Form::Inline => match self.layouts.main().link_closed_at(at) {
                Some(link) => self.keep_only_the_label(link).to_vec(),
                None => vec![(written, NOWHERE)],
            },
            Form::Definition => {
                let uses = self.take_uses(at).unwrap_or_default();
                // `[1]` stays, as a link to nowhere, so that a stream need not hold back all that follows it.
                let is_bare = |link: &&Link| {
                    !link.is_image && !self.text.onward(link.label_end).starts_with("][")
                };
                let labels = uses
                    .into_iter()
                    .filter(|link| !is_bare(link))
                    .flat_map(|link| self.keep_only_the_label(link));
                labels.chain([(written, NOWHERE)]).collect()
            }
            Form::Autolink => vec![(written, LINK_NOTICE)],
        }
    }

    /// The links that use the definition which holds `at`.
    fn take_uses(&mut self, at: usize) -> Option<Vec<&'a Link>> {
        let main = self.layouts.main();
        let uses = self.uses.get_or_insert_with(|| {
            let mut uses = FxHashMap::<usize, Vec<&Link>>::default();
            for (start, link) in main.links.iter().filter_map(|link| Some((link.definition?, link)))
            {
                uses.entry(start).or_default().push(link);
            }
            uses
        });
        uses.remove(&main.definition_at(at)?)
    }

    fn keep_only_the_label(&self, link: &Link) -> [Edit; 2] {
        let (opening, notice) =
            if link.is_image { ("![", " (image removed)") } else { ("[", " (link removed)") };
        let label_start = link.range.start + opening.len();
        let notice = if label_start == link.label_end { notice.trim_start() } else { notice };
        // The parser leaves the second pair of `[label][]` out of the link.
        let is_collapsed = self.text.onward(link.label_end).starts_with("][]");
        let end = if is_collapsed { link.label_end + "][]".len() } else { link.range.end };
        [(link.range.start..label_start, ""), (link.label_end..end, notice)]
    }
}

/// The definitions that an image may use, in one dialect.
struct FetchedDefinitions<'a> {
    layout: &'a Layout,
    used: FxHashSet<usize>,
    /// Another renderer may resolve an image that this one did not.
    has_unresolved: bool,
}

impl<'a> FetchedDefinitions<'a> {
    /// `openings` is how many times `![` stands outside code.
    fn of(layout: &'a Layout, openings: usize) -> Self {
        let images = || layout.links.iter().filter(|link| link.is_image);
        let used = images().filter_map(|image| image.definition).collect();
        Self { layout, used, has_unresolved: openings != images().count() }
    }

    fn include(&self, at: usize) -> bool {
        self.has_unresolved
            || match self.layout.definition_at(at) {
                Some(start) => self.used.contains(&start),
                None => !self.used.is_empty(),
            }
    }
}
