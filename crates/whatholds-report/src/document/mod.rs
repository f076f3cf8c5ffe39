//! A report as data. The code that knows a run fills it, and three writers lay it out without working anything out.

mod html;
mod markdown;
mod terminal;
mod text;

use whatholds_record::{Id, Stack};

pub use text::Text;
pub(crate) use text::{Target, Tone, code, codes, first_of, joined, list_of, text};

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub(crate) title: String,
    /// What a reader must know before any figure.
    pub(crate) warnings: Vec<String>,
    pub(crate) sections: Vec<Section>,
    /// The arguments that end a `reproduce` command.
    pub defence: Vec<String>,
}

/// Each level of detail includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Summary,
    Report,
    /// What only a browser can show.
    Page,
}

#[derive(Clone, Debug)]
pub(crate) struct Section {
    pub id: String,
    pub title: String,
    pub detail: Detail,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub(crate) enum Block {
    Heading(Text),
    Paragraph(Text),
    Note(Text),
    Quote(Vec<Text>),
    List(Vec<Text>),
    Table {
        header: Vec<Text>,
        rows: Vec<Vec<Text>>,
    },
    /// Lines of a policy.
    Toml(String),
    Show(Id),
    Reproduce(Id),
    /// One that the page's scripts draw, with its description. It has a file of its name if the flag is set.
    Plot {
        name: &'static str,
        about: &'static str,
        has_file: bool,
    },
    /// The figures of a table, drawn.
    Bars(Vec<Bars>),
    /// What the page's viewer opens, by the view's name.
    Panel {
        view: String,
        title: Text,
        blocks: Vec<Block>,
    },
    Transcript(Id, Stack),
}

#[derive(Clone, Debug)]
pub(crate) struct Bars {
    pub title: String,
    /// Each with its label, its ends as shares of the width, and its figure.
    pub bars: Vec<(Text, [f64; 2], String)>,
}

impl Document {
    fn sections(&self, detail: Detail) -> impl Iterator<Item = &Section> {
        self.sections.iter().filter(move |it| it.detail <= detail && !it.blocks.is_empty())
    }

    /// Starts the section to which later blocks are added.
    pub(crate) fn open(&mut self, detail: Detail, id: impl Into<String>, title: impl Into<String>) {
        self.sections.push(Section {
            id: id.into(),
            title: title.into(),
            detail,
            blocks: Vec::new(),
        });
    }

    pub(crate) fn add(&mut self, block: Block) {
        let is_empty = match &block {
            Block::Paragraph(text) | Block::Note(text) => text.is_empty(),
            Block::List(items) => items.is_empty(),
            Block::Table { rows, .. } => rows.is_empty(),
            _ => false,
        };
        if let Some(section) = self.sections.last_mut().filter(|_| !is_empty) {
            section.blocks.push(block);
        }
    }

    pub(crate) fn heading(&mut self, title: impl Into<Text>) {
        self.add(Block::Heading(title.into()));
    }

    pub(crate) fn say(&mut self, text: impl Into<Text>) {
        self.add(Block::Paragraph(text.into()));
    }

    pub(crate) fn note(&mut self, text: impl Into<Text>) {
        self.add(Block::Note(text.into()));
    }

    pub(crate) fn list(&mut self, items: impl IntoIterator<Item = impl Into<Text>>) {
        self.add(Block::List(items.into_iter().map(Into::into).collect()));
    }

    /// A table with no rows is left out.
    pub(crate) fn table(
        &mut self,
        header: impl IntoIterator<Item = impl Into<Text>>,
        rows: impl IntoIterator<Item = Vec<Text>>,
    ) {
        self.add(Block::Table {
            header: header.into_iter().map(Into::into).collect(),
            rows: rows.into_iter().collect(),
        });
    }

    /// Gathers what `fill` adds into a panel.
    pub(crate) fn panel(&mut self, view: String, title: Text, fill: impl FnOnce(&mut Self)) {
        let mut inner = Self::default();
        inner.open(Detail::Page, "", "");
        fill(&mut inner);
        let blocks = inner.sections.into_iter().flat_map(|section| section.blocks).collect();
        self.add(Block::Panel { view, title, blocks });
    }

    /// The transcripts that it refers to, which its page must hold.
    pub(crate) fn episodes(&self) -> Vec<(Id, Option<Stack>)> {
        self.sections.iter().flat_map(|section| &section.blocks).flat_map(Block::episodes).collect()
    }
}

impl Block {
    fn episodes(&self) -> Vec<(Id, Option<Stack>)> {
        let texts: Vec<&Text> = match self {
            Self::Transcript(id, stack) => return vec![(*id, Some(*stack))],
            Self::Panel { blocks, .. } => return blocks.iter().flat_map(Self::episodes).collect(),
            Self::Paragraph(text) | Self::Note(text) => vec![text],
            Self::Quote(texts) | Self::List(texts) => texts.iter().collect(),
            Self::Table { rows, .. } => rows.iter().flatten().collect(),
            _ => Vec::new(),
        };
        let episode = |target: &Target| {
            if let Target::Episode(id, stack) = target { Some((*id, *stack)) } else { None }
        };
        texts.into_iter().flat_map(Text::targets).filter_map(episode).collect()
    }
}

impl Document {
    /// A command's verb, and the words that follow the run's folder.
    fn after_folder(&self, block: &Block) -> Option<(&'static str, String)> {
        let (verb, id, defence) = match block {
            Block::Show(id) => ("show", id, &[][..]),
            Block::Reproduce(id) => ("reproduce", id, &self.defence[..]),
            _ => return None,
        };
        Some((
            verb,
            defence
                .iter()
                .fold(id.to_string(), |words, it| words + " " + &crate::escape::shell_word(it)),
        ))
    }
}
