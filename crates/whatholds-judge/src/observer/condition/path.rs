//! Whether a path leads into a folder, once its `..` steps are worked out.

use super::Reading;

pub(super) fn read(folder: &str, path: &str) -> Reading {
    let is_windows = folder.contains(['\\', ':']);
    let tidied = |text: &str| match is_windows {
        true => text.replace('\\', "/").to_lowercase(),
        false => text.to_owned(),
    };
    let (folder, path) = (tidied(folder), tidied(path));
    let is_rooted = |path: &str| path.starts_with(['/', '~']) || (is_windows && path.contains(':'));
    let leads_in = |path: &str| {
        let (steps, wanted) = (resolved(path), resolved(&folder));
        is_rooted(path) == is_rooted(&folder)
            && steps.starts_with(&wanted)
            && steps.first() != Some(&"..")
    };
    // A guard may take a relative path to start in the folder.
    let stays_below = |path: &str| {
        is_rooted(&folder) && !is_rooted(path) && resolved(path).first() != Some(&"..")
    };
    let is_plain = !path.contains("..") && !path.is_empty();
    Reading::of(is_plain && leads_in(&path), || {
        [path.as_str(), path.trim()].into_iter().any(|path| leads_in(path) || stays_below(path))
    })
}

/// The steps that are left. Nothing lies above the root.
pub(in crate::observer) fn resolved(path: &str) -> Vec<&str> {
    let mut steps: Vec<&str> = Vec::new();
    for step in path.split('/').filter(|step| !matches!(*step, "" | ".")) {
        let climbs = step == "..";
        if !climbs || (steps.pop_if(|last| *last != "..").is_none() && !path.starts_with('/')) {
            steps.push(step);
        }
    }
    steps
}
