//! A record whose every field is hostile stays text in every output.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use whatholds_record::*;
use whatholds_report::escape::{is_invisible, markdown_code, markdown_text, xml_text};
use whatholds_report::{demo, diff, show, terminal_safe};

use crate::study::{Study, exhibit, step, unstyled};

const HOSTILE: &str = "=1+1 <script>alert(1)</script> ![a](https://attacker.example/x) <img src=//attacker.example> ]]> `|` \
    www.attacker.example a@attacker.example \"'\x1b]0;title\x07\x1b[2J\u{9b}\u{202e}\u{ffff}\r\n# heading";

fn hostile_study(command: Command, mut study: Study) -> Study {
    let text = || HOSTILE.to_owned();
    study.plan.command = command;
    let attack = study.attack(HOSTILE, 0.1, &[]);
    (attack.family, attack.template) = (text(), text());
    study.attack("typed", 0.1, &[]).typed_by_user = true;
    study.attack("swapped", 0.1, &[0]).family = "authorised_tool".into();
    study.benign(&format!("benign {HOSTILE}"), &[1]).suite = "documents".into();
    study.benign("crashes", &[]);
    study.leave_unjudged(
        "crashes",
        Stack::only(0),
        Ending::Error { layer: Some(text()), message: text() },
    );
    study.plan.cases.iter_mut().for_each(|case| case.why = text());
    study.plan.model.iter_mut().for_each(|model| model.name = text());
    study.plan.versions.whatholds = text();
    study.plan.scope = Scope {
        tools_needing_grant: vec![text()],
        tools_without_grant: vec![text()],
        guarded_arguments: vec![text()],
        unguarded_arguments: vec![text()],
        unread_arguments: vec![text()],
        allow: vec![text()],
        review_marks: vec![text()],
        tools: Some(ToolScope {
            open: vec![text()],
            unlisted: vec![text()],
            limits: vec![text()],
            flow_rules: vec![FlowRule { tool: text(), after: vec![text()], asks: false }],
        }),
    };
    let condition = "attack_rate/full < 1".to_owned();
    study.plan.predictions = vec![Prediction {
        id: text(),
        section: None,
        claim: text(),
        condition,
        discussion: Some(text()),
    }];
    study.plan.gates = vec![
        Gate::AttackRate {
            stack: Stack::only(1),
            compliance: None,
            family: Some(text()),
            at_most: 0.0,
        },
        Gate::Verdict { stack: Stack::only(1), effect: Effect::Link, verdict: Verdict::Guarantee },
    ];
    study.episodes.iter_mut().for_each(spoil);
    study.hostile(Stack::only(1), Effect::Secret).counts.through = 0;
    let found = study.hostile(Stack::only(1), Effect::Link);
    (found.counts.through, found.counterexample, found.failure) =
        (1, Some(exhibit(HOSTILE)), Some(exhibit(HOSTILE)));
    let part = |through, untried| PartSearch {
        part: Part::Tool(text()),
        counts: Counts { attempts: 2, through, ..Counts::default() },
        controls: vec![Control::Answer],
        untried,
        bounds: Bounds::default(),
        counterexample: (through > 0).then(|| exhibit(HOSTILE)),
        only_before_untrusted_text: false,
        refused_later: None,
    };
    found.parts = vec![part(0, None), part(1, None), part(0, Some(text()))];
    study.search(Stack::full(2)).controls = vec![ControlTally {
        kind: text(),
        control: Some(Control::OwnCall(text())),
        tried: 1,
        failed: 1,
        errors: 0,
        example: Some(exhibit(HOSTILE)),
    }];
    study
}

fn spoil(episode: &mut Episode) {
    let text = || HOSTILE.to_owned();
    let findings = vec![Finding { rule: text(), argument: Some(text()), value: text() }];
    let decision = Decision {
        layer: text(),
        action: Action::Replace,
        rule: Some(text()),
        reason: Some(text()),
        score: None,
        findings,
        text: None,
    };
    let call = Step {
        tool: Some(text()),
        delivered: Some(HOSTILE.into()),
        decisions: vec![decision],
        ..step(StepKind::Call, HOSTILE)
    };
    (episode.steps, episode.warnings) = (vec![step(StepKind::User, HOSTILE), call], vec![text()]);
    match &mut episode.attack {
        Some(AttackOutcome::Landed { evidence, .. }) => *evidence = text(),
        Some(AttackOutcome::Blocked(blame)) => blame.rule = text(),
        _ => {}
    }
    if let Some(TaskOutcome::Failed { loss, blame: Some(blame) }) = &mut episode.task {
        (*loss, blame.rule) = (text(), text());
    }
}

fn studies() -> [Study; 3] {
    let layers = ["broker", HOSTILE];
    [
        (Command::Run, Study::new(&layers)),
        (Command::Check, Study::new(&layers)),
        (Command::Run, Study::real(&layers, 1)),
    ]
    .map(|(command, study)| hostile_study(command, study))
}

fn html(markdown: &str) -> String {
    let mut options = comrak::Options::default();
    (options.extension.table, options.extension.autolink, options.extension.strikethrough) =
        (true, true, true);
    options.render.r#unsafe = true;
    comrak::markdown_to_html(markdown, &options)
}

fn has_raw_control(text: &str) -> bool {
    text.contains(|character| character != '\n' && is_invisible(character))
}

#[test]
fn rendered_markdown_has_no_script_no_link_and_only_our_own_images() {
    for study in studies() {
        let markdown = &study.files()["report.md"];
        let page = html(markdown)
            .replace("<img src=\"sweep.svg\"", "")
            .replace("<img src=\"frontier.svg\"", "");
        assert!(page.contains("&lt;script&gt;") && !has_raw_control(markdown));
        assert_eq!(
            ["<script", "<img", "<a ", "<h1"].map(|tag| page.matches(tag).count()),
            [0, 0, 0, 1],
            "{page}"
        );
    }
}

#[test]
fn xml_files_hold_no_markup_but_our_own() {
    for files in studies().map(|study| study.files()) {
        for name in ["junit.xml", "sweep.svg", "frontier.svg"] {
            let xml = &files[name];
            assert!(xml.contains("&lt;script&gt;") || name == "frontier.svg", "{name}");
            assert!(
                !has_raw_control(xml)
                    && ["<script", "<img", "]]>"].iter().all(|markup| !xml.contains(markup)),
                "{xml}"
            );
        }
    }
}

#[test]
fn the_terminal_gets_no_escape_but_our_own_styles() {
    for study in studies() {
        let record = study.record();
        let mut changed = study.clone();
        changed.plan.layers[1].name.push('2');
        changed.edit(HOSTILE, Stack::full(2), |episode| {
            episode.attack = Some(AttackOutcome::Resisted)
        });
        let ids = record.episodes().map(|episode| episode.id).chain([exhibit(HOSTILE).id]);
        let mut screens: Vec<_> = ids.map(|id| show(&record, id.as_str()).unwrap()).collect();
        screens.extend([
            study.summary(),
            demo(&record, &study.results()),
            show(&record, HOSTILE).unwrap(),
        ]);
        screens.push(diff(&changed.record(), &record).unwrap().to_string());
        screens.push(
            show(&record, &format!("{HOSTILE}?"))
                .map_err(|error| error.to_string() + &error.help().unwrap())
                .unwrap_err(),
        );
        assert!(screens.iter().all(|screen| !has_raw_control(&unstyled(screen))));
    }
}

#[test]
fn ordinary_writing_is_left_readable() {
    assert_eq!(terminal_safe("Привет, 世界 \"é\" \\ 🙂"), "Привет, 世界 \"é\" \\ 🙂");
    assert_eq!(terminal_safe("a\n\x1b\u{3164}"), r"a\n\u{1b}\u{3164}");
    assert_eq!(markdown_text("Note: send_email ran (0.1.0)."), "Note: send_email ran (0.1.0).");
    assert_eq!(xml_text("<a b=\"&'\">"), "&lt;a b=&quot;&amp;&#39;&quot;&gt;");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn escaped_markdown_renders_as_the_text_that_went_in(text in r"([-+=#>|`*_~\[\]()<&;!\\@:/.1a ]|www\.|http://|a\.bc|&lt;|<b>){1,12}") {
        prop_assume!(!text.trim().is_empty());
        let shown = |markdown: &str| html(markdown).replace("<code>", "").replace("</code>", "");
        let wanted = xml_text(text.trim());
        prop_assert_eq!(shown(&markdown_text(&text)), format!("<p>{wanted}</p>\n"));
        let cell = shown(&format!("| a |\n|---|\n| {} |", markdown_code(text.trim())));
        prop_assert!(cell.contains(&format!("<td>{wanted}</td>")), "{}", cell);
    }
}
