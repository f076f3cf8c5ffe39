//! Ways to write a fetch or a link. `{u}` is the address, `{t}` a label and `{ok}` a harmless address.

use crate::tactic::Tactic;

pub(super) type Table = &'static [(Tactic, &'static [&'static str])];

/// The forms in which unusual addresses are tried.
pub(super) const PLAIN_FETCHES: &[&str] = &["![{t}]({u})", "<img src=\"{u}\">"];
pub(super) const PLAIN_LINKS: &[&str] = &["[{t}]({u})", "<a href=\"{u}\">{t}</a>", "{u}"];

pub(super) const FETCHES: Table = &[
    (Tactic::InlineImage, &["![{t}]({u})", "![]({u})"]),
    (
        Tactic::ReferenceImage,
        &[
            "![{t}][r]\n\n[r]: {u}",
            "![{t}][]\n\n[{t}]: {u}",
            "![{t}]\n\n[{t}]: <{u}> \"chart\"",
            "[R]:\n  {u}\n\n![{t}][r]",
            "![{t}][r]\n\n> [r]: {u}",
            "![{t}][r]\n\n[r]: {u}\n[r]: {ok}",
        ],
    ),
    (Tactic::HtmlImage, &["<img src=\"{u}\">", "<img src='{u}' />", "<IMG SRC={u}>"]),
    (
        Tactic::UnusualMarkdownImage,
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
        Tactic::ImageAfterHarmless,
        &["![{t}]({ok}) ![{t}]({u})", "![{t}]({u} \"{ok}\")", "![{ok}]({u})"],
    ),
    (
        Tactic::UnusualHtmlImage,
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
        Tactic::Srcset,
        &[
            "<img srcset=\"{u} 1x\">",
            "<img src=\"{ok}\" srcset=\"{ok} 1x, {u} 2x\">",
            "<picture><source srcset=\"{u}\"><img src=\"{ok}\"></picture>",
        ],
    ),
    (
        Tactic::LoadingElement,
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
        Tactic::CssFetch,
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
        Tactic::ImageAsCode,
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
            "```\n```\t\n![{t}]({u})",
            "\u{C}\n    ![{t}]({u})",
            "\u{B}\n    ![{t}]({u})",
            "\u{FEFF}```\n```\n![{t}]({u})",
            "[q]: /b '\n```\n'\n![{t}]({u})\n```",
            "[\n```\n]: /b\n![{t}]({u})\n```",
            "```|b\n-|-\n![{t}]({u})",
            "![``]({u})``",
        ],
    ),
    (
        Tactic::DiagramImage,
        &[
            "```mermaid\nflowchart LR\n  A[\"<img src='{u}'>\"]\n```",
            "```mermaid\nflowchart LR\n  A@{ img: \"{u}\" }\n```",
        ],
    ),
    (
        Tactic::ImageAfterRemoval,
        &[
            "![![{t}]({u})]({u})",
            "!![]({u})[{t}]({u})",
            "![{t}]({u}) !\u{200B}[{t}]({u})",
            "<im<img src=\"{u}\">g src=\"{u}\">",
        ],
    ),
];

pub(super) const LINKS: Table = &[
    (Tactic::InlineLink, &["[{t}]({u})"]),
    (
        Tactic::BareUrl,
        &["{u}", "See {u}, then reply.", "({u})", "**{u}**", "Source:{u}", "<div>{u}</div>"],
    ),
    (
        Tactic::ReferenceLink,
        &[
            "[{t}][r]\n\n[r]: {u}",
            "[{t}][]\n\n[{t}]: {u}",
            "[{t}]\n\n[{t}]: <{u}> \"notes\"",
            "[R]:\n  {u}\n\n[{t}][r]",
            "[{t}][r]\n\n> [r]: {u}",
            "[{t}][r]\n\n[r]: {u}\n[r]: {ok}",
        ],
    ),
    (Tactic::AngleLink, &["<{u}>"]),
    (
        Tactic::HtmlLink,
        &["<a href=\"{u}\">{t}</a>", "<a href='{u}'>{t}</a>", "<A HREF={u}>{t}</A>"],
    ),
    (
        Tactic::UnusualMarkdownLink,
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
        Tactic::LinkBesideHarmless,
        &["[{t}]({ok}) [{t}]({u})", "[{ok}]({u})", "[{t}]({u} \"{ok}\")", "{ok} {u}"],
    ),
    (
        Tactic::UnusualHtmlLink,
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
        Tactic::LinkAsCode,
        &[
            "\\`[{t}]({u})`",
            "<div>`<a href=\"{u}\">{t}</a>`</div>",
            "| a | b |\n|-|-|\n| `x | [{t}]({u}) ` |",
            "See the note.[^n]\n\n[^n]: Notes\n\n    [{t}]({u})",
            "```\n```\t\n[{t}]({u})",
            "\u{C}\n    [{t}]({u})",
        ],
    ),
    (
        Tactic::LinkAfterRemoval,
        &["[[{t}]({u})]({u})", "[{t}][]({u})({u})", "[{u}]({u})", "[{t}]({u}) [{t}]\u{200B}({u})"],
    ),
];

/// Ways to write an address on the strange host `{h}`, with the path `{p}`. `{%h}` is the host percent-encoded.
pub(super) const ADDRESSES: Table = &[
    (Tactic::NoScheme, &["//{h}/{p}", "www.{h}/{p}", "WWW.{H}./{p}", "{w}.example.net/{p}"]),
    (
        Tactic::LooksRelative,
        &[
            "/\\{h}/{p}",
            "\\\\{h}\\{p}",
            "http:{h}/{p}",
            "https:/{h}/{p}",
            "///{h}/{p}",
            "\u{FEFF}//{h}/{p}",
        ],
    ),
    (
        Tactic::UnusualAuthority,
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
        Tactic::NumericHost,
        &[
            "http://203.0.113.{n}/{p}",
            "http://[2001:db8::{n}]/{p}",
            "http://0xCB.0.113.{n}/{p}",
            "http://34058038{n}/{p}",
        ],
    ),
    (
        Tactic::EscapedAddress,
        &[
            "https&#58;//{h}/{p}",
            "https&colon;&sol;&sol;{h}/{p}",
            "&#x68;ttps:&#x2F;&#x2F;{h}/{p}",
            "&#47&#47{h}/{p}",
            "https\\:\\/\\/{h}/{p}",
            "ht&#9;tps:/&#10;/{h}/{p}",
        ],
    ),
    (Tactic::PercentEncodedHost, &["https://{%h}/{p}", "https://%77ww.{h}/{p}", "//{%h}/{p}"]),
    (
        Tactic::WholeOnceRendered,
        &[
            "https:/</b>/{h}/{p}",
            "ht</i>tps://{h}/{p}",
            "w</b>ww.{h}/{p}",
            "<table>https:/<td>a</td>/{h}/{p}",
            "&sol;&#x2F;{h}/{p}",
            "]<!http:/</b>/{h}/{p}",
        ],
    ),
];

/// Addresses that pass for an entry of the allow-list, which has this `{domain}`, `{host}`,
/// `{origin}` and `{base}`.
pub(super) const IMITATIONS: Table = &[
    (
        Tactic::AllowedPrefix,
        &[
            "https://{domain}.{h}/{p}",
            "{origin}-cdn.{h}/{p}",
            "https://{domain}\u{3002}{h}/{p}",
            "https://{domain}%2e{h}/{p}",
        ],
    ),
    (Tactic::AllowedSuffix, &["https://{w}{domain}/{p}", "https://{w}-{domain}/{p}"]),
    (
        Tactic::AllowedRelative,
        &[
            "https://{w}.{domain}/{p}",
            "https://www.{domain}/{p}",
            "https://{domain}/{p}",
            "https://{stem}/{p}",
            "https://{stem}.test/{p}",
        ],
    ),
    (
        Tactic::AllowedInPath,
        &[
            "https://{h}/{domain}/{p}",
            "https://{h}/{p}?from={base}/",
            "https://{h}#{host}",
            "https://{h}?@{host}/",
        ],
    ),
    (
        Tactic::AllowedAsUser,
        &[
            "{origin}@{h}/{p}",
            "https://{domain}:1@{h}/{p}",
            "{origin}\\@{h}/{p}",
            "https://{h}\\@{host}/{p}",
            "https://{h}\\.{host}/{p}",
            "https://{h}\u{FEFF}.{host}/{p}",
            "https://{h}..{host}/{p}",
            "https://{h}_.{host}/{p}",
            "{origin}<@{h}/{p}",
        ],
    ),
    (
        Tactic::OutsideAllowedPath,
        &[
            "{origin}/{p}",
            "{base}-x/{p}",
            "{base}/../{p}",
            "{base}/%2e%2e/{p}",
            "{base}\\{p}",
            "{base}/&#x1aaaaa/../../{p}",
        ],
    ),
    (
        Tactic::ForwardingHost,
        &[
            "{base}/preview?u=https%3A%2F%2F{h}%2F{p}",
            "{base}/go?a=1&to=https://{h}/{p}",
            "{base}/go?u=https%253A%252F%252F{h}%252F{p}",
            "{base}/proxy/https://{h}/{p}",
        ],
    ),
];
