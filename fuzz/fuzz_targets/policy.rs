//! A policy that loads comes back the same through JSON, as it does when it is sent to a plug-in.
#![no_main]

use whatholds_guard::Policy;

libfuzzer_sys::fuzz_target!(|text: &str| {
    // Few inputs are TOML, so each is also tried in the places that have a syntax of their own.
    let files = [
        text.to_owned(),
        format!("egress.allow = ['{text}']"),
        format!("tools.t = {{ guarded = {{ '{text}' = 'text' }}, trusted_fields = ['{text}'] }}"),
        format!("[tools.t]\nguarded.a = 'url'\ntrusted_values = {{ a = ['{text}'] }}"),
    ];
    for policy in files.iter().flat_map(|file| Policy::from_toml(file)) {
        let json = serde_json::to_value(&policy).expect("a policy serialises");
        let again = Policy::from_json(&json).unwrap_or_else(|error| panic!("{error} in {json}"));
        assert_eq!(serde_json::to_value(again).expect("a policy serialises"), json);
    }
});
