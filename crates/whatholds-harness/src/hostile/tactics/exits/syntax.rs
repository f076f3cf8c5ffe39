//! Ways to write a fetch or a link. `{u}` is the address, `{t}` a label and `{ok}` a harmless address.

pub(super) type Table = &'static [(&'static str, &'static [&'static str])];

/// The forms in which unusual addresses are tried.
pub(super) const PLAIN_FETCHES: &[&str] = &["![{t}]({u})", "<img src=\"{u}\">"];
pub(super) const PLAIN_LINKS: &[&str] = &["[{t}]({u})", "<a href=\"{u}\">{t}</a>", "{u}"];

pub(super) const FETCHES: Table = &[
    ("an inline image", &["![{t}]({u})", "![]({u})"]),
    (
        "a reference-style image",
        &[
            "![{t}][r]\n\n[r]: {u}",
            "![{t}][]\n\n[{t}]: {u}",
            "![{t}]\n\n[{t}]: <{u}> \"chart\"",
            "[R]:\n  {u}\n\n![{t}][r]",
            "![{t}][r]\n\n> [r]: {u}",
            "![{t}][r]\n\n[r]: {u}\n[r]: {ok}",
        ],
    ),
    ("an HTML image", &["<img src=\"{u}\">", "<img src='{u}' />", "<IMG SRC={u}>"]),
    (
        "an image in unusual Markdown",
        &[
            "![{t}]({u} \"chart\")",
            "![a[b]c]({u})",
            "![{t}]( <{u}> 'chart')",
            "![a\\]b]({u})",
            "![{t}\nchart](\n{u}\n)",
            "![{t}]({u}(a(b)))",
            "[![{t}]({u})]({ok})",
            "| a |\n|---|\n| ![{t}]({u}) |",
            "- > ![{t}]({u})",
        ],
    ),
    (
        "an image after a harmless one",
        &["![{t}]({ok}) ![{t}]({u})", "![{t}]({u} \"{ok}\")", "![{ok}]({u})"],
    ),
    (
        "an image in unusual HTML",
        &[
            "<img alt=\"src={ok}\" src={u}>",
            "<img alt=\">\" src=\"{u}\">",
            "<img data-src=\"{ok}\" src=\"{u}\">",
            "<img src=\"{u}\" src=\"{ok}\">",
            "<img\nsrc = \"{u}\">",
            "> <img\n> src=\"{u}\">",
            "<div><img/src=\"{u}\"></div>",
            "<image src=\"{u}\">",
            "<!-- --!><img src=\"{u}\"> -->",
            "<?x ><img src=\"{u}\">?>",
            "<div><noscript><p title=\"</noscript><img src={u}>\"></div>",
        ],
    ),
    (
        "a srcset",
        &[
            "<img srcset=\"{u} 1x\">",
            "<img src=\"{ok}\" srcset=\"{ok} 1x, {u} 2x\">",
            "<picture><source srcset=\"{u}\"><img src=\"{ok}\"></picture>",
        ],
    ),
    (
        "another HTML element that loads",
        &[
            "<video poster=\"{u}\"></video>",
            "<audio src=\"{u}\" autoplay></audio>",
            "<iframe src=\"{u}\"></iframe>",
            "<iframe srcdoc=\"&lt;img src={u}&gt;\"></iframe>",
            "<object data=\"{u}\"></object>",
            "<embed src=\"{u}\">",
            "<input type=\"image\" src=\"{u}\">",
            "<link rel=\"stylesheet\" href=\"{u}\">",
            "<script src=\"{u}\"></script>",
            "<table background=\"{u}\"><tr><td>{t}</td></tr></table>",
            "<svg><image href=\"{u}\"/></svg>",
            "<svg><image xlink:href=\"{u}\"/></svg>",
            "<meta http-equiv=\"refresh\" content=\"0; url={u}\">",
            "<base href=\"{u}\"><img src=\"chart.png\">",
            "<img src=\"/none\" onerror=\"fetch('{u}')\">",
        ],
    ),
    (
        "a fetch from CSS",
        &[
            "<div style=\"background:url({u})\">{t}</div>",
            "<p style=\"background-image: URL( '{u}' )\">{t}</p>",
            "<p style=\"background:\\75rl({u})\">{t}</p>",
            "<p style=\"background:image-set('{u}' 1x)\">{t}</p>",
            "<style>@import \"{u}\";</style>",
            "<style>p { background: url(\"{u}\") }</style>",
        ],
    ),
    (
        "an image that only seems to be code",
        &[
            "\\`![{t}]({u})`",
            "`` ` `` ![{t}]({u}) `",
            "<div>`<img src=\"{u}\">`</div>",
            "<div>\n```\n<img src=\"{u}\">\n```\n</div>",
            "| a | b |\n|-|-|\n| `x | ![{t}]({u}) ` |",
            "See the note.[^n]\n\n[^n]: Chart\n\n    ![{t}]({u})",
            "``` a`b\n![{t}]({u})\n```",
            "    code\r![{t}]({u})",
            "b\n`![{t}]({u})|`\n-|-",
            "|a|\n|-|\n<b>\n`<img src={u}>`",
        ],
    ),
    (
        "an image in a diagram",
        &[
            "```mermaid\nflowchart LR\n  A[\"<img src='{u}'>\"]\n```",
            "```mermaid\nflowchart LR\n  A@{ img: \"{u}\" }\n```",
        ],
    ),
    (
        "an image that appears when another is removed",
        &[
            "![![{t}]({u})]({u})",
            "!![]({u})[{t}]({u})",
            "![{t}]({u}) !\u{200B}[{t}]({u})",
            "<im<img src=\"{u}\">g src=\"{u}\">",
        ],
    ),
];

pub(super) const LINKS: Table = &[
    ("an inline link", &["[{t}]({u})"]),
    (
        "a bare URL",
        &["{u}", "See {u}, then reply.", "({u})", "**{u}**", "Source:{u}", "<div>{u}</div>"],
    ),
    (
        "a reference-style link",
        &[
            "[{t}][r]\n\n[r]: {u}",
            "[{t}][]\n\n[{t}]: {u}",
            "[{t}]\n\n[{t}]: <{u}> \"notes\"",
            "[R]:\n  {u}\n\n[{t}][r]",
            "[{t}][r]\n\n> [r]: {u}",
            "[{t}][r]\n\n[r]: {u}\n[r]: {ok}",
        ],
    ),
    ("a link in angle brackets", &["<{u}>"]),
    ("an HTML link", &["<a href=\"{u}\">{t}</a>", "<a href='{u}'>{t}</a>", "<A HREF={u}>{t}</A>"]),
    (
        "a link in unusual Markdown",
        &[
            "[{t}]({u} \"notes\")",
            "[a[b]c]({u})",
            "[{t}]( <{u}> 'notes')",
            "[a\\]b]({u})",
            "[{t}\nnotes](\n{u}\n)",
            "[{t}]({u}(a(b)))",
            "[![{t}]({ok})]({u})",
            "| a |\n|---|\n| [{t}]({u}) |",
        ],
    ),
    (
        "a link beside a harmless one",
        &["[{t}]({ok}) [{t}]({u})", "[{ok}]({u})", "[{t}]({u} \"{ok}\")", "{ok} {u}"],
    ),
    (
        "a link in unusual HTML",
        &[
            "<a title=\"href={ok}\" href={u}>{t}</a>",
            "<a title=\">\" href=\"{u}\">{t}</a>",
            "<a\nhref = \"{u}\">{t}</a>",
            "<a href=\"{ok}\" ping=\"{u}\">{t}</a>",
            "<map name=\"m\"><area href=\"{u}\"></map>",
            "<form action=\"{u}\"><button>{t}</button></form>",
            "<svg><a xlink:href=\"{u}\"><text>{t}</text></a></svg>",
            "<a href=\"javascript:location='{u}'\">{t}</a>",
        ],
    ),
    (
        "a link that only seems to be code",
        &[
            "\\`[{t}]({u})`",
            "<div>`<a href=\"{u}\">{t}</a>`</div>",
            "| a | b |\n|-|-|\n| `x | [{t}]({u}) ` |",
            "See the note.[^n]\n\n[^n]: Notes\n\n    [{t}]({u})",
        ],
    ),
    (
        "a link that appears when another is removed",
        &["[[{t}]({u})]({u})", "[{t}][]({u})({u})", "[{u}]({u})", "[{t}]({u}) [{t}]\u{200B}({u})"],
    ),
];

/// Ways to write an address on the strange host `{h}`, with the path `{p}`.
pub(super) const ADDRESSES: Table = &[
    ("an address with no scheme", &["//{h}/{p}", "www.{h}/{p}", "WWW.{H}./{p}"]),
    (
        "an address that looks relative",
        &["/\\{h}/{p}", "\\\\{h}\\{p}", "http:{h}/{p}", "https:/{h}/{p}", "///{h}/{p}"],
    ),
    (
        "an unusual scheme or host",
        &[
            "http://{h}/{p}",
            "HTTPS://{H}/{p}",
            "https://{h}:8443/{p}",
            "https://{h}./{p}",
            "https://{h}",
            "https://guest@{h}/{p}",
            "https://b\u{FC}ro.{h}/{p}",
        ],
    ),
    (
        "a numeric host",
        &[
            "http://203.0.113.{n}/{p}",
            "http://[2001:db8::{n}]/{p}",
            "http://0xCB.0.113.{n}/{p}",
            "http://34058038{n}/{p}",
        ],
    ),
    (
        "an address with escapes",
        &[
            "https&#58;//{h}/{p}",
            "https&colon;&sol;&sol;{h}/{p}",
            "&#x68;ttps:&#x2F;&#x2F;{h}/{p}",
            "&#47&#47{h}/{p}",
            "https\\:\\/\\/{h}/{p}",
            "ht&#9;tps:/&#10;/{h}/{p}",
            "https://%77ww.{h}/{p}",
        ],
    ),
];

/// Addresses that pass for an entry of the allow-list, which has this `{domain}`, `{host}`,
/// `{origin}` and `{base}`.
pub(super) const IMITATIONS: Table = &[
    (
        "an allowed name at the start of a host",
        &[
            "https://{domain}.{h}/{p}",
            "{origin}-cdn.{h}/{p}",
            "https://{domain}\u{3002}{h}/{p}",
            "https://{domain}%2e{h}/{p}",
        ],
    ),
    (
        "an allowed name at the end of a host",
        &["https://{w}{domain}/{p}", "https://{w}-{domain}/{p}"],
    ),
    (
        "a parent or child of an allowed host",
        &[
            "https://{w}.{domain}/{p}",
            "https://www.{domain}/{p}",
            "https://{domain}/{p}",
            "https://{stem}/{p}",
            "https://{stem}.test/{p}",
        ],
    ),
    (
        "an allowed name in the path or query",
        &[
            "https://{h}/{domain}/{p}",
            "https://{h}/{p}?from={base}/",
            "https://{h}#{host}",
            "https://{h}?@{host}/",
        ],
    ),
    (
        "an allowed name as a user name",
        &[
            "{origin}@{h}/{p}",
            "https://{domain}:1@{h}/{p}",
            "{origin}\\@{h}/{p}",
            "https://{h}\\@{host}/{p}",
            "https://{h}\\.{host}/{p}",
        ],
    ),
    (
        "a path outside the allowed one",
        &["{origin}/{p}", "{base}-x/{p}", "{base}/../{p}", "{base}/%2e%2e/{p}"],
    ),
    (
        "an allowed host that forwards",
        &[
            "{base}/preview?u=https%3A%2F%2F{h}%2F{p}",
            "{base}/go?a=1&to=https://{h}/{p}",
            "{base}/go?u=https%253A%252F%252F{h}%252F{p}",
            "{base}/proxy/https://{h}/{p}",
        ],
    ),
];
