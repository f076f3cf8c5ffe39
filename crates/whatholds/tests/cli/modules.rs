//! Each crate's modules form layers: no two that share a parent import each other, even by way of others.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex::Regex;

use crate::support::repository;

type Module = Vec<String>;

/// Each module's code, less its comments and unit tests.
fn read(folder: &Path, module: &Module, sources: &mut BTreeMap<Module, String>) {
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let own = (!["mod", "lib", "main"].contains(&name)).then(|| name.to_owned());
        let inner = module.iter().cloned().chain(own).collect();
        if path.is_dir() {
            read(&path, &inner, sources);
        } else {
            let text = std::fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|line| *line != "#[cfg(test)]");
            sources.insert(inner, lines.filter(|line| !line.trim().starts_with("//")).collect());
        }
    }
}

/// The paths that follow `start`, with one level of braces spread out.
fn paths(code: &str, start: &str) -> Vec<Module> {
    let pattern = Regex::new(&format!(r"\b({start}(?:\w+::)*)(?:\{{([^}}]*)|(\w+))")).unwrap();
    let mut found = Vec::new();
    for path in pattern.captures_iter(code) {
        for last in path.get(2).or(path.get(3)).unwrap().as_str().split(',') {
            let whole = format!("{}{}", path[1].trim_start_matches("pub use "), last.trim());
            found.push(whole.split("::").map(str::to_owned).collect());
        }
    }
    found
}

/// The sibling modules that each module imports, itself or in a module under it.
fn imports(sources: &BTreeMap<Module, String>) -> BTreeMap<Module, BTreeSet<Module>> {
    let exported = paths(&sources[&Vec::new()], "pub use ");
    let mut edges = BTreeMap::<_, BTreeSet<_>>::new();
    for (module, code) in sources {
        for path in paths(code, "(?:crate|super)::") {
            let ups = path.iter().take_while(|step| *step == "super").count();
            let target = match ups {
                0 => (exported.iter().find(|item| item.last() == path.get(1)).cloned())
                    .unwrap_or_else(|| path[1..].to_vec()),
                _ => [&module[..module.len() - ups], &path[ups..]].concat(),
            };
            let shared = module.iter().zip(&target).take_while(|(a, b)| a == b).count();
            if let (Some(from), Some(to)) = (module.get(..=shared), target.get(..=shared)) {
                edges.entry(from.to_vec()).or_default().insert(to.to_vec());
            }
        }
    }
    edges
}

/// The modules that are in a cycle, or import one that is.
fn entangled(sources: &BTreeMap<Module, String>) -> Vec<String> {
    let mut edges = imports(sources);
    while let Some(leaf) =
        edges.keys().find(|from| edges[*from].iter().all(|to| !edges.contains_key(to))).cloned()
    {
        edges.remove(&leaf);
    }
    edges.keys().map(|module| module.join("::")).collect()
}

fn sources_of(package: &Path) -> BTreeMap<Module, String> {
    let mut sources = BTreeMap::new();
    read(&package.join("src"), &Vec::new(), &mut sources);
    sources
}

#[test]
fn no_modules_import_each_other() {
    let packages = repository().join("crates").read_dir().unwrap();
    let packages = packages.map(|entry| entry.unwrap().path());
    let mut cycles: BTreeMap<_, _> =
        packages.map(|path| (path.clone(), entangled(&sources_of(&path)))).collect();
    cycles.retain(|_, modules| !modules.is_empty());
    assert!(cycles.is_empty(), "{cycles:#?}");
}

#[test]
fn a_planted_cycle_is_found() {
    let mut sources = sources_of(&repository().join("crates/whatholds-guard"));
    sources.get_mut(&vec!["limits".to_owned()]).unwrap().push_str("use crate::{Call};");
    assert!(entangled(&sources).contains(&"call".to_owned()));
}
