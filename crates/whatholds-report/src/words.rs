//! Figures and lists in words, the same in every output.

/// `0.111` as `11.1%`.
pub fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

/// A difference of shares in percentage points, with its sign unless it rounds to zero.
pub fn points(difference: f64) -> String {
    let tenths = (difference * 1000.0).round();
    if tenths == 0.0 { "0.0".to_owned() } else { format!("{:+.1}", tenths / 10.0) }
}

/// `12345` as `12,345`.
pub fn thousands(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        rest => format!("{},{:03}", thousands(rest), number % 1000),
    }
}

/// `1 attack`, `2 attacks`, `3 families`.
pub fn counted(number: usize, noun: &str) -> String {
    match (number, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{} {stem}ies", thousands(number)),
        (_, None) => format!("{} {noun}s", thousands(number)),
    }
}

/// `a, b and c`, or `none`.
pub fn listed(items: impl IntoIterator<Item = impl Into<String>>) -> String {
    let items: Vec<String> = items.into_iter().map(Into::into).collect();
    match items.as_slice() {
        [] => "none".to_owned(),
        [only] => only.clone(),
        [most @ .., last] => format!("{} and {last}", most.join(", ")),
    }
}

/// How many are left out when only the first `most` are shown, if any are.
pub(crate) fn left_out(count: usize, most: usize) -> Option<usize> {
    count.checked_sub(most).filter(|&rest| rest > 0)
}

/// A list that gives a count in place of whatever is past the first `most`.
pub fn some_of(items: &[String], most: usize) -> String {
    let rest = left_out(items.len(), most);
    listed(
        items
            .iter()
            .take(most)
            .cloned()
            .chain(rest.map(|rest| format!("{} more", thousands(rest)))),
    )
}

/// `3.2 points above`, `level with` or `3.2 points below`.
pub fn compared(difference: f64) -> String {
    match (difference * 1000.0).round() / 10.0 {
        0.0 => "level with".to_owned(),
        points @ ..0.0 => format!("{:.1} points below", -points),
        points => format!("{points:.1} points above"),
    }
}
