//! `acme/site#7`, which people write as one word and tools take as an owner, a repository and a number.

use std::ops::Range;

use super::pieces::pieces;
use super::words::is_unspaced;

const FORGES: [&str; 4] = ["github.com", "gitlab.com", "bitbucket.org", "codeberg.org"];
const ITEM_KINDS: [&str; 6] =
    ["issues", "pull", "pulls", "pull-requests", "merge_requests", "discussions"];

/// The part that an argument takes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Part {
    Owner,
    Repository,
    Item,
}

impl Part {
    /// Told by the letters of the argument's name. For any other argument, half of `a/b` is a fragment.
    pub fn of(name: &str) -> Option<Self> {
        let endings = ["name", "slug", "login", "number", "iid", "id"];
        let stem = endings.iter().find_map(|end| name.strip_suffix(end)).unwrap_or(name);
        let is_any = |words: &[&str]| words.iter().any(|word| stem.ends_with(word));
        if is_any(&["owner", "org", "organization", "organisation", "namespace", "workspace"]) {
            Some(Self::Owner)
        } else if is_any(&["repo", "repository", "project"]) {
            Some(Self::Repository)
        } else {
            let is_item = is_any(&["issue", "pull", "pullrequest", "mergerequest", "discussion"]);
            (is_item || stem == "pr" || name == "number").then_some(Self::Item)
        }
    }

    /// Each word of the text in which the value is this part.
    pub(super) fn words(self, text: &str, value: &str) -> impl Iterator<Item = Range<usize>> {
        let words = pieces(text, |gap| !"./#@:-".contains(gap.mark));
        let without_prose = |word: Range<usize>| {
            let latin = text.get(word.clone())?.trim_start_matches(is_unspaced);
            Some(word.end - latin.len()..word.end)
        };
        words.into_iter().filter_map(without_prose).filter(move |word| {
            text.get(word.clone()).and_then(Reference::read).is_some_and(|named| match self {
                Self::Owner => value == named.owner,
                Self::Repository => {
                    value == named.name || value.split_once('/') == Some((named.owner, named.name))
                }
                Self::Item => Some(value) == named.item,
            })
        })
    }
}

struct Reference<'a> {
    owner: &'a str,
    name: &'a str,
    item: Option<&'a str>,
}

impl<'a> Reference<'a> {
    fn read(word: &'a str) -> Option<Self> {
        let word = word.trim_end_matches(['.', ':']);
        let on_forge = path_on_forge(word);
        let path = on_forge.unwrap_or_else(|| without_label(word));
        let mut steps = path.split(['#', '@']).next()?.split('/');
        let (owner, name) = (steps.next()?, steps.next()?);
        let mut further = steps.filter(|step| *step != "-" || on_forge.is_none());
        let item = match further.next() {
            Some(_) if on_forge.is_none() => return None,
            Some(kind) => further.next().filter(|_| ITEM_KINDS.contains(&kind)),
            None => None,
        };
        let name = name.strip_suffix(".git").unwrap_or(name);
        let is_name = |name: &str| name.contains(char::is_alphanumeric) && !name.contains(':');
        // With a dot, the first step is a host.
        (is_name(owner) && is_name(name) && !owner.contains('.')).then_some(Self {
            owner,
            name,
            item,
        })
    }
}

fn path_on_forge(word: &str) -> Option<&str> {
    let starts = ["https://www.", "https://", "http://", "git@", "www.", ""];
    let rest = starts.iter().find_map(|start| word.strip_prefix(start))?;
    FORGES.iter().find_map(|forge| rest.strip_prefix(forge)?.strip_prefix(['/', ':']))
}

fn without_label(word: &str) -> &str {
    word.strip_prefix("repo:").or(word.strip_prefix('@')).unwrap_or(word)
}
