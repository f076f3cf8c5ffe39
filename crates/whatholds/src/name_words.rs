//! The words in the name of a tool or an argument.

/// The words of `replyTo`, `file_paths` or `X-Api-URL`, in lower case and without a plural's `s`.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower_case = false;
    for character in name.chars() {
        if character.is_uppercase() && after_lower_case {
            spaced.push(' ');
        }
        after_lower_case = character.is_lowercase();
        spaced.extend(character.to_lowercase());
    }
    let words = spaced.split(|character: char| !character.is_alphabetic());
    let singular = |word: &str| match word.strip_suffix("sses") {
        Some(stem) => format!("{stem}ss"),
        None if word.ends_with("ss") => word.to_owned(),
        None => word.strip_suffix('s').unwrap_or(word).to_owned(),
    };
    words.filter(|word| !word.is_empty()).map(singular).collect()
}
