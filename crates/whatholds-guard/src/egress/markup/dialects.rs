//! What the dialects of Markdown make of a text. Each is parsed only when a question needs it.

use std::cell::OnceCell;
use std::iter;

use pulldown_cmark::Options;

use super::layout::{Layout, holding};
use super::plain::Plain;

/// GitHub's extensions, each with the mark that a text needs for it to matter.
const EXTENSIONS: [(&str, Options); 3] =
    [("|", Options::ENABLE_TABLES), ("[^", Options::ENABLE_FOOTNOTES), ("$", Options::ENABLE_MATH)];

pub(super) struct Layouts<'a> {
    text: &'a str,
    plain: OnceCell<Plain>,
    main: OnceCell<Layout>,
    others: OnceCell<Vec<Layout>>,
}

impl<'a> Layouts<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, plain: OnceCell::new(), main: OnceCell::new(), others: OnceCell::new() }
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

    /// Whether `at` is in code of a plain form, which every dialect takes for code too.
    pub fn is_code(&self, at: usize) -> bool {
        holding(&self.plain().code, at).is_some() && self.all().all(|layout| layout.is_code(at))
    }

    /// Whether `at` is in the destination of a plain link, which no client shows as text.
    pub fn is_destination(&self, at: usize) -> bool {
        holding(&self.plain().destinations, at).is_some_and(|destination| {
            let label_end = destination.start - "](".len();
            self.all().all(|layout| layout.link_closed_at(label_end).is_some())
        })
    }

    fn plain(&self) -> &Plain {
        self.plain.get_or_init(|| Plain::of(self.text))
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
