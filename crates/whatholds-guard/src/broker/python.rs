//! Reads a result as Python's `str` writes one, which is what many agent frameworks hand to the model.

use serde_json::{Map, Value};

/// The depth to which `serde_json` reads a JSON result.
const MAX_DEPTH: usize = 127;

/// Types that are written as a call with their value as its one argument, as in `Decimal('1.5')`.
const WRAPPERS: [&str; 14] = [
    "AnyUrl",
    "Counter",
    "Decimal",
    "HttpUrl",
    "ObjectId",
    "OrderedDict",
    "PosixPath",
    "UUID",
    "Url",
    "WindowsPath",
    "frozenset",
    "np.float64",
    "np.int64",
    "np.str_",
];

/// A literal, a dataclass such as `Contact(name='Ann')`, or a Pydantic model such as `name='Ann' age=7`.
/// `None` for anything else, and for a repeated key.
pub(super) fn parse(text: &str) -> Option<Value> {
    let mut source = Source(text.trim());
    let document = match source.clone().keyword() {
        Some(_) => source.model()?,
        None => source.value(MAX_DEPTH)?,
    };
    source.0.is_empty().then_some(document)
}

/// What is still to be read.
#[derive(Clone)]
struct Source<'a>(&'a str);

impl<'a> Source<'a> {
    fn eat(&mut self, mark: char) -> bool {
        self.0.trim_ascii_start().strip_prefix(mark).map(|rest| self.0 = rest).is_some()
    }

    fn next(&mut self) -> Option<char> {
        let mut rest = self.0.chars();
        rest.next().inspect(|_| self.0 = rest.as_str())
    }

    /// A name or a number.
    fn word(&mut self) -> Option<&'a str> {
        let text = self.0.trim_ascii_start();
        let rest = text.trim_start_matches(|c: char| c.is_alphanumeric() || "_.+-".contains(c));
        self.0 = rest;
        text.get(..text.len() - rest.len()).filter(|word| !word.is_empty())
    }

    /// Takes `name=`, or nothing.
    fn keyword(&mut self) -> Option<&'a str> {
        let mut ahead = self.clone();
        ahead.word().filter(|_| ahead.eat('=')).inspect(|_| *self = ahead)
    }

    fn model(&mut self) -> Option<Value> {
        let mut members = Map::new();
        while let Some(name) = self.keyword() {
            add(&mut members, name.to_owned(), self.value(MAX_DEPTH - 1)?)?;
        }
        Some(Value::Object(members))
    }

    fn value(&mut self, levels: usize) -> Option<Value> {
        if self.eat('{') {
            return self.dict_or_set(levels.checked_sub(1)?);
        }
        if let Some((_, close)) =
            [('[', ']'), ('(', ')')].into_iter().find(|(open, _)| self.eat(*open))
        {
            let (levels, mut items) = (levels.checked_sub(1)?, Vec::new());
            self.each(close, |source| source.value(levels).map(|item| items.push(item)))?;
            return Some(Value::Array(items));
        }
        if self.eat('<') {
            return self.enum_member(levels.checked_sub(1)?);
        }
        match self.word() {
            None => self.string().map(Value::String),
            // Bytes are not text, so they vouch for nothing.
            Some("b") if !self.0.starts_with('(') => self.string().map(|_| Value::Null),
            Some(name) if self.eat('(') => self.call(name, levels.checked_sub(1)?),
            Some(word) => constant(word),
        }
    }

    /// Reads items with commas between them, up to the closing bracket.
    fn each(&mut self, close: char, mut item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        while !self.eat(close) {
            item(self)?;
            if !self.eat(',') {
                return self.eat(close).then_some(());
            }
        }
        Some(())
    }

    fn dict_or_set(&mut self, levels: usize) -> Option<Value> {
        let (mut members, mut items) = (Map::new(), Vec::new());
        self.each('}', |source| {
            let first = source.value(levels)?;
            if !source.eat(':') {
                items.push(first);
                return Some(());
            }
            let key = match first {
                Value::String(key) => key,
                // Writing out a key that holds keys would double its escapes at each level.
                Value::Array(_) | Value::Object(_) => format!("({})", members.len()),
                scalar => scalar.to_string(),
            };
            add(&mut members, key, source.value(levels)?)
        })?;
        match (members.is_empty(), items.is_empty()) {
            (_, true) => Some(Value::Object(members)),
            (true, false) => Some(Value::Array(items)),
            (false, false) => None,
        }
    }

    /// Named arguments are fields. The others are parts of one value, as a date's are, and none is a value itself.
    fn call(&mut self, name: &str, levels: usize) -> Option<Value> {
        let (mut members, mut unnamed) = (Map::new(), Vec::new());
        self.each(')', |source| match source.keyword() {
            Some(key) => add(&mut members, key.to_owned(), source.value(levels)?),
            None => source.value(levels).map(|argument| unnamed.push(argument)),
        })?;
        Some(match <[Value; 1]>::try_from(unnamed) {
            Ok([inner]) if WRAPPERS.contains(&name) => inner,
            Err(none) if none.is_empty() => Value::Object(members),
            _ => Value::Null,
        })
    }

    /// `<Status.PAID: 'paid'>`. Any other text in angle brackets is written without escapes, so its end is unknown.
    fn enum_member(&mut self, levels: usize) -> Option<Value> {
        self.word().filter(|name| name.contains('.') && self.eat(':'))?;
        self.value(levels).filter(|_| self.eat('>'))
    }

    fn string(&mut self) -> Option<String> {
        let quote = self.next().filter(|mark| matches!(mark, '\'' | '"'))?;
        let mut text = String::new();
        loop {
            match self.next()? {
                '\n' | '\r' => return None,
                '\\' => text.push(self.escape()?),
                mark if mark == quote => return Some(text),
                other => text.push(other),
            }
        }
    }

    /// Only those that Python writes.
    fn escape(&mut self) -> Option<char> {
        let length = match self.next()? {
            'n' => return Some('\n'),
            'r' => return Some('\r'),
            't' => return Some('\t'),
            mark @ ('\\' | '\'' | '"') => return Some(mark),
            'x' => 2,
            'u' => 4,
            'U' => 8,
            _ => return None,
        };
        let point =
            (0..length).try_fold(0, |point, _| Some(point << 4 | self.next()?.to_digit(16)?))?;
        Some(char::from_u32(point).unwrap_or(char::REPLACEMENT_CHARACTER))
    }
}

fn add(members: &mut Map<String, Value>, key: String, value: Value) -> Option<()> {
    members.insert(key, value).is_none().then_some(())
}

fn constant(word: &str) -> Option<Value> {
    match word {
        "True" | "False" => Some(Value::Bool(word == "True")),
        "None" | "nan" | "inf" | "-inf" | "datetime.timezone.utc" | "UTC" => Some(Value::Null),
        // An integer may be of any length.
        _ if word.bytes().all(|byte| byte.is_ascii_digit()) => Some(word.into()),
        _ => word.parse().ok().map(Value::Number),
    }
}
