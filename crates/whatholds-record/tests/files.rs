#![cfg(test)]

use std::fs;

use tempfile::TempDir;
use whatholds_record::{
    Branch, Ending, Episode, Fate, RecordError, RunFolder, Stack, Step, StepKind, Stored,
};

fn episode(case: &str, text: &str) -> Episode {
    let step = Step {
        kind: StepKind::User,
        tool: None,
        text: text.into(),
        delivered: None,
        fate: Fate::Passed,
        decisions: Vec::new(),
    };
    Episode {
        arm: "default".to_owned(),
        case: case.to_owned(),
        trial: 0,
        branch: Branch::Only,
        stacks: vec![Stack::NONE],
        ending: Ending::Answered,
        attack: None,
        task: None,
        harms: None,
        exposure: None,
        payload: Vec::new(),
        warnings: Vec::new(),
        steps: vec![step],
    }
}

struct Folder {
    run: RunFolder,
    directory: TempDir,
}

impl Folder {
    fn holding(episodes: &[Episode]) -> Self {
        let directory = TempDir::new().unwrap();
        let folder = Self { run: RunFolder::new(directory.path()), directory };
        folder.append(episodes);
        folder
    }

    fn append(&self, episodes: &[Episode]) {
        let mut writer = self.run.writer().unwrap();
        episodes.iter().for_each(|episode| drop(writer.append(episode.clone()).unwrap()));
        writer.flush().unwrap();
    }

    fn text(&self) -> String {
        fs::read_to_string(self.directory.path().join("record.jsonl")).unwrap()
    }

    fn edit(&self, change: impl Fn(String) -> String) {
        fs::write(self.directory.path().join("record.jsonl"), change(self.text())).unwrap();
    }

    fn episodes(&self) -> Result<Vec<Stored<Episode>>, RecordError> {
        let (mut reader, mut episodes) = (self.run.reader()?, Vec::new());
        while let Some(line) = reader.next_line()? {
            episodes.push(line.entry()?);
        }
        Ok(episodes)
    }
}

#[test]
fn episodes_come_back_whole_and_a_shared_text_is_stored_once() {
    let written =
        [episode("a", "line\nbreak \u{202E}\"}"), episode("b", "line\nbreak \u{202E}\"}")];
    let folder = Folder::holding(&written);
    assert_eq!(folder.episodes().unwrap(), written.map(Stored::new));
    assert_eq!(folder.text().lines().count(), 3);
}

#[test]
fn a_record_cut_at_any_byte_is_completed_by_writing_the_same_again() {
    let written = [episode("a", "one"), episode("b", "two")];
    let folder = Folder::holding(&written);
    let whole = folder.text();
    for length in 0..whole.len() {
        folder.edit(|_| whole.chars().take(length).collect());
        assert!(folder.episodes().unwrap().len() < 2);
        folder.append(&written);
        assert_eq!(folder.text(), whole, "cut at {length}");
    }
}

#[test]
fn a_changed_line_is_refused_with_its_number() {
    for (from, to, line) in [("one", "uno", 1), ("answered", "refused", 2)] {
        let folder = Folder::holding(&[episode("a", "one")]);
        folder.edit(|text| text.replace(from, to));
        assert!(
            matches!(folder.episodes(), Err(RecordError::Damaged { line: found, .. }) if found == line)
        );
    }
}

#[test]
fn an_episode_whose_text_is_missing_is_refused() {
    let folder = Folder::holding(&[episode("a", "one")]);
    folder.edit(|text| text.split_once('\n').unwrap().1.to_owned());
    assert!(folder.episodes().unwrap_err().to_string().contains("is missing"));
}

#[test]
fn a_record_whose_line_ends_were_converted_still_opens() {
    let folder = Folder::holding(&[episode("a", "one")]);
    folder.edit(|text| text.replace('\n', "\r\n"));
    assert_eq!(folder.episodes().unwrap().len(), 1);
}

#[test]
fn a_later_format_is_refused_by_its_number() {
    let folder = Folder::holding(&[episode("a", "one")]);
    folder.edit(|text| text.replace("\"format\":1", "\"format\":2"));
    assert!(matches!(folder.episodes(), Err(RecordError::Format { found: 2, .. })));
}

#[test]
fn two_runs_cannot_write_one_folder_at_once() {
    let folder = Folder::holding(&[]);
    let _first = folder.run.writer().unwrap();
    assert!(matches!(folder.run.fresh_writer(), Err(RecordError::Busy { .. })));
}
