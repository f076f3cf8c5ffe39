//! Rewrites JavaScript's regular expressions in the syntax that `regex_syntax` parses.

use super::Group;

/// In JSON Schema these classes are ASCII.
const CLASSES: [(char, &str); 4] =
    [('d', "[0-9]"), ('D', "[^0-9]"), ('w', "[0-9A-Z_a-z]"), ('W', "[^0-9A-Z_a-z]")];
const LOOKAROUND: [(&str, Group); 4] = [
    ("?=", Group::Ahead { wanted: true }),
    ("?!", Group::Ahead { wanted: false }),
    ("?<=", Group::Behind { wanted: true }),
    ("?<!", Group::Behind { wanted: false }),
];

pub fn translate(source: &str) -> Option<(String, Vec<Group>)> {
    let mut translator = Translator {
        rest: source,
        written: String::new(),
        groups: Vec::new(),
        captures: Vec::new(),
    };
    while let Some(character) = translator.next() {
        match character {
            '\\' => translator.escape(false)?,
            '[' => translator.class()?,
            '(' => translator.group()?,
            '{' if !starts_count(translator.rest) => translator.written.push_str(r"\{"),
            other => translator.written.push(other),
        }
    }
    Some((translator.written, translator.groups))
}

struct Translator<'a> {
    rest: &'a str,
    written: String,
    groups: Vec<Group>,
    /// The source's own capturing groups: each one's name, and its place in `groups`.
    captures: Vec<(Option<&'a str>, usize)>,
}

impl<'a> Translator<'a> {
    fn next(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let next = characters.next();
        self.rest = characters.as_str();
        next
    }

    fn skip(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn until(&mut self, end: &str) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(taken)
    }

    fn group(&mut self) -> Option<()> {
        self.written.push('(');
        if let Some((_, group)) = LOOKAROUND.iter().find(|(mark, _)| self.skip(mark)) {
            self.groups.push(*group);
            return Some(());
        }
        let name = if self.skip("?<") || self.skip("?P<") { Some(self.until(">")?) } else { None };
        if name.is_some() || !self.rest.starts_with('?') {
            self.captures.push((name, self.groups.len()));
            self.groups.push(Group::Plain);
        }
        Some(())
    }

    fn class(&mut self) -> Option<()> {
        if self.skip("^]") {
            self.written.push_str(r"[\s\S]");
            return Some(());
        }
        self.written.push('[');
        loop {
            match self.next()? {
                ']' => break,
                '\\' => self.escape(true)?,
                '[' if self.rest.starts_with(':') && self.rest.contains(":]") => {
                    let name = self.until(":]")?;
                    self.written.extend(["[", name, ":]"]);
                }
                // These begin a nested class or a set operation in Rust.
                special @ ('[' | '&' | '~') => self.written.extend(['\\', special]),
                '-' if self.written.ends_with('-') && !self.written.ends_with(r"\-") => {
                    self.written.push_str(r"\-");
                }
                other => self.written.push(other),
            }
        }
        self.written.push(']');
        Some(())
    }

    fn escape(&mut self, in_class: bool) -> Option<()> {
        let letter = self.next()?;
        if let Some((_, class)) = CLASSES.iter().find(|(name, _)| *name == letter) {
            self.written.push_str(class);
            return Some(());
        }
        match letter {
            '1'..='9' if !in_class => self.backreference(letter as usize - '1' as usize)?,
            'k' if self.skip("<") => {
                let name = self.until(">")?;
                self.backreference(self.captures.iter().position(|by| by.0 == Some(name))?)?;
            }
            'p' | 'P' | 'u' | 'x' if self.skip("{") => {
                let inside = self.until("}")?;
                self.written.push_str(&format!("\\{letter}{{{inside}}}"));
            }
            '0' => self.written.push_str(r"\x00"),
            'b' if in_class => self.written.push_str(r"\x08"),
            'c' => {
                let control = u32::from(self.next()?) % 32;
                self.written.push_str(&format!("\\x{control:02X}"));
            }
            // Python's end of text.
            'Z' => self.written.push_str(r"\z"),
            _ if matches!(letter, '<' | '>') || !letter.is_ascii() => self.written.push(letter),
            _ => self.written.extend(['\\', letter]),
        }
        Some(())
    }

    fn backreference(&mut self, capture: usize) -> Option<()> {
        let (_, place) = *self.captures.get(capture)?;
        *self.groups.get_mut(place)? = Group::Remembered;
        self.groups.push(Group::Backreference(place as u32 + 1));
        // The parser would simplify a repetition of an empty group.
        self.written.push_str("(x*)");
        Some(())
    }
}

/// A brace that starts no `{2}`, `{2,}` or `{2,5}` stands for itself.
fn starts_count(rest: &str) -> bool {
    rest.starts_with(|first: char| first.is_ascii_digit())
        && rest
            .trim_start_matches(|inner: char| inner.is_ascii_digit() || inner == ',')
            .starts_with('}')
}
