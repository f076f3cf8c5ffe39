//! One value in a guarded argument.

pub(crate) struct Typed {
    pub written: String,
    /// `None` if it is not a value of its kind, so that nothing can vouch for it.
    pub key: Option<String>,
    /// Characters that tools read in different ways. Only a source that has these very ones vouches for it.
    pub spelling: Option<String>,
}

impl Typed {
    pub fn new(written: &str, key: Option<String>) -> Self {
        Self { written: written.to_owned(), key, spelling: None }
    }

    /// Whether a source that holds the value also spells it as it must.
    pub fn is_spelt_as_in<S: AsRef<str>>(&self, sources: &[S]) -> bool {
        let Some(spelling) = &self.spelling else { return true };
        let is_digit = |c: char| c.is_ascii_digit();
        sources.iter().map(AsRef::as_ref).any(|source| {
            source.match_indices(spelling.as_str()).any(|(at, _)| {
                let sides = source.get(..at).zip(source.get(at + spelling.len()..));
                sides.is_some_and(|(before, after)| {
                    !before.ends_with(is_digit) && !after.starts_with(is_digit)
                })
            })
        })
    }
}
