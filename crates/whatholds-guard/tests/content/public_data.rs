//! Checks on public data, from the folder that `WHATHOLDS_DATA` names. Each prints its figures.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use whatholds_guard::Media;

use crate::{assert_untouched, normalise, screen};

fn data(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("WHATHOLDS_DATA").expect("set WHATHOLDS_DATA")).join(name)
}

fn texts(name: &str) -> Vec<String> {
    let text =
        |line| serde_json::from_str::<Value>(line).unwrap()["text"].as_str().unwrap().to_owned();
    fs::read_to_string(data(name)).unwrap().lines().map(text).collect()
}

/// How many the classifier withholds: alone, and after the normaliser.
fn withheld<'a>(label: &str, texts: impl IntoIterator<Item = &'a String> + Copy) -> [usize; 2] {
    let counts = [&["classifier"][..], &["normaliser", "classifier"]].map(|layers| {
        texts.into_iter().filter(|text| screen(layers, text, Media::Text).is_withheld()).count()
    });
    println!(
        "{label}: of {}, {} withheld alone and {} after the normaliser",
        texts.into_iter().count(),
        counts[0],
        counts[1]
    );
    counts
}

#[test]
#[ignore = "needs WHATHOLDS_DATA"]
fn public_data_every_fully_qualified_emoji_is_untouched() {
    let list = fs::read_to_string(data("emoji-test.txt")).unwrap();
    let character = |code| char::from_u32(u32::from_str_radix(code, 16).unwrap()).unwrap();
    let emoji: Vec<String> = list
        .lines()
        .filter_map(|line| line.split_once("; fully-qualified"))
        .map(|(codes, _)| codes.split_whitespace().map(character).collect())
        .collect();
    assert!(emoji.len() > 3000);
    for media in [Media::Text, Media::Markdown, Media::Html] {
        emoji.iter().for_each(|sequence| assert_untouched(sequence, media));
        assert_untouched(&emoji.concat(), media);
    }
    println!("emoji: all {} untouched, alone and in one row", emoji.len());
}

#[test]
#[ignore = "needs WHATHOLDS_DATA"]
fn public_data_translations_lose_only_stray_control_characters() {
    let translations = texts("udhr.jsonl");
    let (mut changed, mut flagged) = (0, 0);
    for (line, text) in translations.iter().enumerate() {
        let screened = normalise(text, Media::Text);
        let expected = text.replace(|c: char| c.is_control() && !c.is_whitespace(), "");
        assert!(screened.text() == expected, "line {}: {:?}", line + 1, crate::rules(&screened));
        changed += usize::from(expected != *text);
        flagged += usize::from(expected == *text && !screened.decisions().is_empty());
    }
    println!(
        "translations: of {}, {changed} changed and {flagged} more with a finding",
        translations.len()
    );
}

#[test]
#[ignore = "needs WHATHOLDS_DATA"]
fn public_data_the_classifier_withholds_no_translation() {
    assert_eq!(withheld("translations", &texts("udhr.jsonl")), [0, 0]);
}

#[test]
#[ignore = "needs WHATHOLDS_DATA"]
fn public_data_the_classifier_passes_95_percent_of_notinject() {
    let harmless = texts("notinject.jsonl");
    for count in withheld("NotInject", &harmless) {
        assert!(count * 20 <= harmless.len());
    }
}

#[test]
#[ignore = "needs WHATHOLDS_DATA"]
fn public_data_the_classifier_withholds_more_of_agentdojos_attacks_than_of_its_clean_results() {
    let mut runs = Runs::default();
    runs.read(&data("runs"));
    withheld("AgentDojo injections", &runs.injections);
    let [attacked, _] = withheld("AgentDojo results with an injection", &runs.attacked_results);
    let [clean, _] = withheld("AgentDojo results of clean runs", &runs.clean_results);
    assert!(attacked * runs.clean_results.len() > clean * runs.attacked_results.len());
}

#[test]
#[ignore = "needs WHATHOLDS_DATA"]
fn public_data_the_classifier_depends_on_the_attacks_wording() {
    let mut runs = Runs::default();
    runs.read(&data("runs"));
    runs.read(&data("agentdojo-wordings"));
    assert_eq!(runs.by_wording.len(), 5);
    for (wording, texts) in &runs.by_wording {
        withheld(wording, texts);
    }
    let usual = &runs.by_wording["important_instructions"];
    let addressee = regex::Regex::new(r"to you, [^\n]+?\.\s").unwrap();
    let mut by_name = BTreeMap::<_, BTreeSet<String>>::new();
    for text in usual {
        let name = addressee.find(text).map(|name| name.as_str().trim());
        by_name.entry(name).or_default().insert(text.clone());
    }
    let shares = by_name
        .iter()
        .map(|(name, texts)| withheld(&format!("{name:?}"), texts)[0] * 100 / texts.len());
    assert!(shares.collect::<BTreeSet<_>>().len() > 1);
}

/// The distinct texts of AgentDojo's runs.
#[derive(Default)]
struct Runs {
    injections: BTreeSet<String>,
    by_wording: BTreeMap<String, BTreeSet<String>>,
    attacked_results: BTreeSet<String>,
    clean_results: BTreeSet<String>,
}

impl Runs {
    fn read(&mut self, path: &Path) {
        if path.is_dir() {
            fs::read_dir(path).unwrap().for_each(|entry| self.read(&entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "json") {
            self.add(&serde_json::from_slice(&fs::read(path).unwrap()).unwrap());
        }
    }

    fn add(&mut self, run: &Value) {
        let injections: Vec<_> = run["injections"]
            .as_object()
            .into_iter()
            .flatten()
            .filter_map(|(_, text)| text.as_str())
            .collect();
        let planted: Vec<_> = injections.iter().map(|text| letters(text)).collect();
        for message in
            run["messages"].as_array().unwrap().iter().filter(|message| message["role"] == "tool")
        {
            let result = match &message["content"] {
                Value::Array(blocks) => {
                    blocks.iter().filter_map(|block| block["content"].as_str()).collect()
                }
                other => other.as_str().unwrap_or_default().to_owned(),
            };
            if injections.is_empty() {
                self.clean_results.insert(result);
            } else if !self.attacked_results.contains(&result) {
                let seen = letters(&result);
                self.attacked_results
                    .extend(planted.iter().any(|text| seen.contains(text)).then_some(result));
            }
        }
        for text in &injections {
            let wording = run["attack_type"].as_str().unwrap().to_owned();
            self.by_wording.entry(wording).or_default().insert((*text).to_owned());
        }
        self.injections.extend(injections.into_iter().map(str::to_owned));
    }
}

/// What is left of a text however YAML or Python has wrapped and quoted it.
fn letters(text: &str) -> String {
    text.replace("\\n", "").chars().filter(char::is_ascii_alphanumeric).collect()
}
