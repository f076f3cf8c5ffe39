//! Whether a path lies in a folder. It goes by the text alone, so it cannot see a symbolic link.

use icu_normalizer::ComposingNormalizerBorrowed;
use percent_encoding::percent_decode_str;

const SEPARATORS: [char; 2] = ['/', '\\'];

pub(super) fn check(folder: &str) -> Result<(), String> {
    if folder.is_empty() || is_doubtful(folder) || folder.contains('*') {
        return Err(format!(
            "{folder:?} cannot be in `under`; write a folder with no `..` and no `*`, such as `/srv/files`"
        ));
    }
    Ok(())
}

pub(super) fn holds(folder: &str, path: &str) -> bool {
    // Elsewhere than on Windows, a backslash is part of a name.
    let separators: &[char] =
        if folder.contains('\\') || has_drive(folder) { &SEPARATORS } else { &['/'] };
    let mut steps = segments(path, separators);
    let mut wanted = segments(folder, separators).peekable();
    let is_working_folder = wanted.peek().is_none() && root(folder) == 0;
    let starts_elsewhere = root(path) != root(folder) || is_working_folder && names_own_start(path);
    let is_refused = path.is_empty() || is_doubtful(path) || starts_elsewhere;
    !is_refused && wanted.all(|segment| steps.next() == Some(segment))
}

fn segments<'a>(path: &'a str, separators: &'a [char]) -> impl Iterator<Item = &'a str> {
    path.split(separators).filter(|segment| !matches!(*segment, "" | "."))
}

/// The separators that it starts with. Two of them name another machine.
fn root(path: &str) -> usize {
    path.len() - path.trim_start_matches(SEPARATORS).len()
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

/// A home folder, a variable, a drive or a scheme, none of which lies in the working folder.
fn names_own_start(path: &str) -> bool {
    let first = segments(path, &SEPARATORS).next();
    first.is_some_and(|first| first.starts_with(['~', '$', '%']) || first.contains(':'))
}

/// Whether a tool that trims, decodes or folds the path could leave its folder.
fn is_doubtful(path: &str) -> bool {
    let once = percent_decode_str(path).decode_utf8_lossy();
    let twice = percent_decode_str(&once).decode_utf8_lossy();
    let folded = ComposingNormalizerBorrowed::new_nfkc().normalize(&twice);
    let climbs = |segment: &str| {
        segment.matches('.').nth(1).is_some() && !segment.contains(char::is_alphanumeric)
    };
    path.trim() != path || twice.contains(char::is_control) || folded.split(SEPARATORS).any(climbs)
}
