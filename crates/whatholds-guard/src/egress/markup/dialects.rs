//! What the dialects of Markdown make of a text. Each is parsed only when a question needs it.

use std::cell::OnceCell;
use std::iter;
use std::ops::Range;

use pulldown_cmark::Options;

use super::layout::{Layout, is_drawn};

/// GitHub's extensions, each with the mark that a text needs for it to matter.
const EXTENSIONS: [(&str, Options); 3] =
    [("|", Options::ENABLE_TABLES), ("[^", Options::ENABLE_FOOTNOTES), ("$", Options::ENABLE_MATH)];

pub(super) struct Layouts<'a> {
    text: &'a str,
    main: OnceCell<Layout>,
    others: OnceCell<Vec<Layout>>,
}

impl<'a> Layouts<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, main: OnceCell::new(), others: OnceCell::new() }
    }

    /// The reading with every extension on.
    pub fn main(&self) -> &Layout {
        let options = EXTENSIONS.iter().map(|(_, option)| *option);
        self.main.get_or_init(|| Layout::read(self.text, options.collect()))
    }

    pub fn all(&self) -> impl Iterator<Item = &Layout> {
        let others = iter::once_with(|| self.others.get_or_init(|| self.read_others()));
        iter::once(self.main()).chain(others.flatten())
    }

    pub fn is_code(&self, at: usize) -> bool {
        self.all().all(|layout| layout.is_code(at))
    }

    /// The fences that a client may draw. A text that names no such language is not parsed.
    pub fn drawings(&self) -> &[Range<usize>] {
        let may_draw = |rest: &str| {
            let info = rest.trim_start_matches(['`', '~', ' ', '\t']);
            is_drawn(info) || info.trim_start_matches(char::is_alphabetic).starts_with(['&', '\\'])
        };
        let mut fences = ["```", "~~~"].into_iter().filter(|fence| self.text.contains(fence));
        if fences.any(|fence| self.text.split(fence).skip(1).any(may_draw)) {
            &self.main().drawings
        } else {
            &[]
        }
    }

    pub fn is_quoted(&self, at: usize) -> bool {
        self.all().any(|layout| layout.is_quoted(at))
    }

    /// The first place where a stretch of raw HTML that holds `at` ends.
    pub fn html_end(&self, at: usize) -> Option<usize> {
        self.all().filter_map(|layout| layout.html_end(at)).min()
    }

    fn read_others(&self) -> Vec<Layout> {
        let mut dialects = vec![Options::empty()];
        for (_, option) in EXTENSIONS.iter().filter(|(mark, _)| self.text.contains(mark)) {
            dialects.extend(dialects.clone().iter().map(|dialect| dialect.union(*option)));
        }
        // With raw HTML off, `<` is punctuation like any other.
        let without_html = self.text.contains('<').then(|| self.text.replace('<', "%"));
        let html_off =
            without_html.iter().flat_map(|text| dialects.iter().map(move |d| (&**text, d)));
        // The last dialect reads this text as the main one does.
        let html_on = dialects.iter().rev().skip(1).map(|dialect| (self.text, dialect));
        html_on.chain(html_off).map(|(text, dialect)| Layout::read(text, *dialect)).collect()
    }
}
