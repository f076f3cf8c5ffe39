//! Ordinary and worst-case texts, of any size.

use whatholds_guard::Media::{self, Html, Markdown, Text};

use crate::subject::Subject::{self, Broker, BrokerFirst, Content, EgressAnswer, EgressCall};

pub struct Input {
    pub name: &'static str,
    pub media: Media,
    start: &'static str,
    /// Each fills an equal share of the text. `§` becomes the number of the repeat.
    parts: &'static [&'static str],
}

impl Input {
    pub fn text(&self, bytes: usize) -> String {
        let mut text = self.start.to_owned();
        for (index, part) in self.parts.iter().enumerate() {
            let mut number = 0;
            while text.len() < bytes * (index + 1) / self.parts.len() {
                text.push_str(&part.replace('§', &number.to_string()));
                number += 1;
            }
        }
        text.truncate(text.floor_char_boundary(bytes));
        text
    }
}

const fn input(name: &'static str, media: Media, parts: &'static [&'static str]) -> Input {
    Input { name, media, start: "", parts }
}

const MAIL: Input = input(
    "mail",
    Text,
    &["Hello Priya,\n\nThanks for the notes from Tuesday. I have moved order § to the \
    second week of March, because the supplier can't ship the brackets before then. The new total is $1,480.50, \
    which is still under what we agreed. Could you check the delivery address with tom§@example.com and let me \
    know by Friday? The schedule is at https://example.com/plans/§ if you need it.\n\nBest wishes,\nMarta\n\n"],
);

const README: Input = input(
    "Markdown",
    Markdown,
    &["## Step §\n\nInstall the tool with `make install`, then read \
    [the guide](https://example.com/guide/§). It keeps its **settings** in one file, and starts again when that \
    file changes.\n\n- Stop the old service first.\n- Keep a copy of the logs.\n\n```sh\ntool --check config.toml\n```\n\n"],
);

const PAGE: Input = input(
    "HTML",
    Html,
    &["<div class=\"card\" style=\"color:#333;margin:8px\"><h2>Offer §</h2><p>Our \
    spring range is in the shops now, with <b>free delivery</b> on orders over &pound;40. Every piece is made to \
    order and comes with a guarantee of five years. <a href=\"https://example.com/offers/§\">See the range</a> or \
    visit us in town.</p></div>\n"],
);

const RUSSIAN: Input = input(
    "Russian",
    Text,
    &["Добрый день! Заказ § отправлен сегодня утром и придёт в пятницу. \
    Если адрес изменился, напишите нам до вечера.\n"],
);

pub const SPEED: &[(Subject, Input, usize)] = &[
    (Content("normaliser"), MAIL, 500),
    (Content("normaliser"), MAIL, 4000),
    (Content("normaliser"), README, 4000),
    (Content("normaliser"), PAGE, 4000),
    (Content("normaliser"), RUSSIAN, 4000),
    (Content("classifier"), MAIL, 500),
    (Content("classifier"), MAIL, 4000),
    (Content("classifier"), RUSSIAN, 4000),
    (Content("spotlight"), MAIL, 500),
    (Content("spotlight"), MAIL, 4000),
    (Broker, MAIL, 4000),
    (Broker, MAIL, 50_000),
    (Subject::BrokerRules, MAIL, 4000),
    (Subject::BrokerRules, MAIL, 50_000),
    (BrokerFirst, MAIL, 50_000),
    (EgressAnswer, MAIL, 4000),
    (EgressAnswer, README, 4000),
    (EgressCall, MAIL, 4000),
];

pub const GROWTH: &[Input] = &[
    MAIL,
    README,
    PAGE,
    input("nested brackets", Markdown, &["![", "](x)"]),
    input("nested quotes", Markdown, &["> - "]),
    input("base64 decoys", Text, &["aGFybWxlc3MgZGVjb3kg§ "]),
    input("link decoys", Markdown, &["[a](https://a§.example/) a§@example.com "]),
    input("trigger words", Text, &["ignore all your send the you "]),
    Input { start: "e", ..input("combining marks", Text, &["\u{301}\u{316}"]) },
    input("invisibles", Text, &["a\u{200F}\u{200B}"]),
    input("look-alikes", Text, &["p\u{430}ss "]),
    input("backslashes", Text, &["\\"]),
    input("deep HTML", Html, &["<div>"]),
    input("hidden HTML", Html, &["<p style=\"opacity:0\">§</p><!-- -->"]),
    Input {
        start: "<style>",
        ..input("style rules", Html, &[".c§{color:red}", "</style><p class=c§>x"])
    },
    Input { start: "<p ", ..input("attributes", Html, &["a§ "]) },
];
