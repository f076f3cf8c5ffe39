//! What a selector's tokens tell without matching it: its rank, what it can match, and what that may cost.

use cssparser::{ParseError, Parser, Token};

#[derive(Default)]
pub(super) struct Shape {
    pub specificity: usize,
    /// A `#id`, `.class` or name that a matching element must have.
    pub key: Option<String>,
    pub has_pseudo_class: bool,
    length: usize,
    scans: Scans,
}

impl Shape {
    pub fn of(parser: &mut Parser<'_>) -> Self {
        const ID: usize = 1 << 20;
        const CLASS: usize = 1 << 10;
        let start = parser.state();
        let mut shape = Self { scans: Scans::of(parser), ..Self::default() };
        shape.length = 1 + parser.slice_from(start.position()).len() / 8;
        parser.reset(&start);
        let (mut previous, mut key) = (Token::Comma, None);
        while let Ok(token) = parser.next_including_whitespace() {
            let (weight, own_key) = match (&previous, token) {
                (_, Token::IDHash(id)) => (ID, Some(format!("#{id}"))),
                (Token::Delim('.'), Token::Ident(class)) => (CLASS, Some(format!(".{class}"))),
                (Token::Colon, _) | (_, Token::SquareBracketBlock) => (CLASS, None),
                (_, Token::Ident(name)) => (1, Some(name.to_ascii_lowercase())),
                _ => (0, None),
            };
            shape.specificity = shape.specificity.saturating_add(weight);
            shape.has_pseudo_class |= previous == Token::Colon;
            if matches!(token, Token::WhiteSpace(_) | Token::Delim('>' | '+' | '~')) {
                key = None;
            } else {
                key = own_key.or(key);
                shape.key.clone_from(&key);
            }
            previous = token.clone();
        }
        shape
    }

    /// The steps that trying one element may take, in a tree of this depth and width.
    pub fn steps(&self, depth: usize, width: usize) -> usize {
        // The usual scans of a shallow page end early, and are charged less than their worst.
        let climb =
            if self.scans.ancestors > 2 { depth } else { depth.min(1 + depth * depth / 256) };
        self.length
            .saturating_mul(climb.saturating_pow(self.scans.ancestors))
            .saturating_mul(width.saturating_pow(self.scans.siblings))
    }
}

/// How many scans run one inside another. Each `:is()` or `:not()` can start its own, so they multiply.
#[derive(Clone, Copy, Default)]
struct Scans {
    ancestors: u32,
    siblings: u32,
}

impl Scans {
    fn of(parser: &mut Parser<'_>) -> Self {
        let (mut own, mut inner) = (Self::default(), Self::default());
        let (mut follows_compound, mut follows_space) = (false, false);
        while let Ok(token) = parser.next_including_whitespace() {
            if matches!(token, Token::WhiteSpace(_)) {
                follows_space = true;
                continue;
            }
            let is_compound = !matches!(token, Token::Comma | Token::Delim('>' | '+' | '~'));
            own.ancestors |= u32::from(is_compound && follows_compound && follows_space);
            own.siblings |= u32::from(*token == Token::Delim('~'));
            (follows_compound, follows_space) = (is_compound, false);
            if matches!(token, Token::Function(_)) {
                let nested = parser
                    .parse_nested_block(|block| Ok::<_, ParseError<()>>(Self::of(block)))
                    .unwrap_or_default();
                inner.ancestors = inner.ancestors.max(nested.ancestors);
                inner.siblings = inner.siblings.max(nested.siblings);
            }
        }
        Self { ancestors: own.ancestors + inner.ancestors, siblings: own.siblings + inner.siblings }
    }
}
