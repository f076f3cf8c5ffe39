//! Finds the credentials among a command's words, by the names that they are given under or by their shape.

use super::{Address, Secrets};
use crate::name_words::words;

const CREDENTIAL_WORDS: [&str; 14] = [
    "key",
    "apikey",
    "token",
    "secret",
    "password",
    "passwd",
    "pass",
    "passphrase",
    "pwd",
    "auth",
    "authorization",
    "credential",
    "cookie",
    "bearer",
];
/// As in `--max-tokens` and `--no-auth`.
const SETTING_WORDS: [&str; 4] = ["max", "min", "num", "no"];
const SCHEMES: [&str; 3] = ["bearer", "basic", "token"];
const KEY_PREFIXES: [&str; 6] = ["sk-", "sk_", "gsk_", "hf_", "ghp_", "AIza"];
const SHORTEST_PREFIXED_KEY: usize = 16;

impl Secrets {
    pub fn add_from_command(&mut self, command: &[String]) {
        for pair in command.windows(2) {
            if let [flag, value] = pair
                && flag.starts_with('-')
            {
                self.add_if_named(flag, value);
            }
        }
        // One word may be a header, some JSON or a whole command for a shell.
        let pieces = command.iter().flat_map(|word| word.split([' ', '"', '\'', ',', '{', '}']));
        let mut name = "";
        for piece in pieces.filter(|piece| !matches!(*piece, "" | ":")) {
            if SCHEMES.iter().any(|scheme| piece.eq_ignore_ascii_case(scheme))
                && names_credential(name)
            {
                continue;
            }
            self.add_if_named(name, piece);
            let (given_as, value) =
                piece.split_once('=').or(piece.split_once(':')).unwrap_or(("", piece));
            self.add_if_named(given_as, value);
            for text in [piece, value] {
                if let Ok(address) = Address::parse(text) {
                    self.extend(address.secrets());
                } else if text.len() >= SHORTEST_PREFIXED_KEY
                    && KEY_PREFIXES.iter().any(|start| text.starts_with(start))
                {
                    self.add(text);
                }
            }
            let awaits_value =
                value.is_empty() || given_as.is_empty() && !piece.contains(['/', '.']);
            name = if awaits_value || SCHEMES.contains(&value.to_lowercase().as_str()) {
                piece
            } else {
                ""
            };
        }
    }

    fn add_if_named(&mut self, name: &str, value: &str) {
        if names_credential(name) && !value.starts_with("--") {
            self.add(value);
        }
    }
}

fn names_credential(name: &str) -> bool {
    let words = words(name);
    words.last().is_some_and(|last| CREDENTIAL_WORDS.contains(&last.as_str()))
        && !words.iter().any(|word| SETTING_WORDS.contains(&word.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scrubbed(command: &[&str]) -> String {
        let mut secrets = Secrets::default();
        secrets
            .add_from_command(&command.iter().map(|word| (*word).to_owned()).collect::<Vec<_>>());
        secrets.scrub(&command.join(" "))
    }

    #[test]
    fn a_credential_goes_however_it_is_given() {
        for command in [
            &["--api-key", "hunter22"][..],
            &["--apiKey=hunter22"],
            &["--password", "my hunter22"],
            &["env", "GUARD_TOKEN=hunter22", "guard"],
            &["sh", "-c", "guard --client-secret 'hunter22'"],
            &["-H", "Authorization: Bearer hunter22"],
            &["--header", "X-Api-Key:hunter22"],
            &["--config", r#"{"api_key": "hunter22"}"#],
            &["--upstream=https://ann:hunter22@guard.example/"],
            &["-k", "sk-made-up-hunter22"],
        ] {
            let shown = scrubbed(command);
            assert!(shown.contains("[redacted]") && !shown.contains("hunter22"), "{shown}");
        }
    }

    #[test]
    fn other_settings_stay() {
        let command = [
            "auth/key.py",
            "strict",
            "--max-tokens",
            "4096",
            "--key-file",
            "k.pem",
            "--auth",
            "--mode=fast",
            "input.json",
        ];
        assert_eq!(scrubbed(&command), command.join(" "));
    }
}
