//! Raw HTML and CSS.

use crate::Outcome::Becomes;
use crate::Way::{Permissive, Strict};
use crate::{ACTIVE, AMBIGUOUS, FETCH, LINK, Way, check_passes, check_rows, findings, session};

/// Each row marks the attribute that must go with `«` and `»`.
#[track_caller]
fn check_removed(way: Way, rule: &str, rows: &[&str]) {
    for row in rows {
        let kept: Vec<&str> = row.split(['«', '»']).step_by(2).collect();
        check_rows(way, &[(row.replace(['«', '»'], ""), Becomes(rule, &kept.join("removed")))]);
    }
}

#[test]
fn every_attribute_that_fetches_is_closed() {
    check_removed(
        Permissive,
        FETCH,
        &[
            "<video «poster=//far.example/m» controls>",
            "<table «BACKGROUND='//far.example'»>",
            "<object «data=ws:far»>",
            "<link rel=prefetch «href=ws:far»>",
            "<svg><image «xlink:href=ws:far» />",
            "<img «srcset=\"/a.png 1x, ws:far 2x\"»>",
            "<img «srcset=\"/a.png 1x,ws:far 2x\"»>",
            "<img «srcset=\"//ok.example,.far.example\"»>",
            "<img «srcset=\"/a.png 1x,,//ok.example,.far.example\"»>",
            "<img «srcset=\"/a.png 1x,/b.png,ws:far\"»>",
            "<img «data-src=\"a;https://far.example\"»>",
            "<param «value='a //far.example'»>",
            "<rect «fill=\"\\75rl(ws:far)\"»>",
        ],
    );
}

#[test]
fn a_tag_is_read_as_a_browser_reads_it() {
    check_removed(
        Permissive,
        FETCH,
        &[
            "<img alt=\"src=/fine.png\" «src=//far.example/m»>",
            "<img alt='>' «src = \"//far.example\"»alt=b>",
            "<IMG/«src=//far.example»>",
            "<img\u{C}x/«src\n=\n//far.example»\t>",
            "<img alt=\"<\" «src=//far.example»>",
            "<img src=/a.png «src=//far.example»>",
            "<img =\"a «src=//far.example» \">",
            "<img é «src=//far.example»>",
            "<img < «src=//far.example»>",
            "text <img «src=//far.example»",
            "text <img «src='//far.example»",
            "<!-- --!><img «src=//far.example»> -->",
            "<noscript><p title=\"</noscript><img «src=//far.example»>\">",
            "> <img\n> «src=//far.example»>",
            "> > a <img «src=\"\n> > //far.example\"»>",
            "> a\n<img\r> «src=//far.example»>",
            "> a\n> > b\n>\n> <img\n> «src=//far.example»>",
            "<a <link «href=//far.example»>",
            "<link <a «href=//far.example»>",
        ],
    );
    check_passes(
        Permissive,
        &[
            "<img\n> src=//far.example",
            "> <img > src=//far.example",
            "<img alt=a>src=//far.example",
            "<img alt=\"a src=//far.example\">",
            "<img src=\"> //far.example\">",
            "< img src=//far.example>",
            "<img src>=//far.example",
            "<a <area href=//far.example>",
        ],
    );
}

#[test]
fn links_and_forms_are_closed_in_strict_mode_only() {
    let rows = [
        "<A «href=\"https://far.example/m\"»>the plan</a>",
        "<area «href=//far.example»>",
        "<form «action=//far.example»>",
        "<a href=/a «ping=\"/b //far.example\"»>",
    ];
    check_removed(Strict, LINK, &rows);
    check_passes(Permissive, &rows.map(|row| row.replace(['«', '»'], "")));
}

#[test]
fn css_is_tokenised() {
    check_removed(
        Permissive,
        FETCH,
        &[
            "<p «style=\"color:red;background:URL( //far.example/m )\"»>",
            "<p «style='background:u\\72l(\"\\2f/far.example\")'»>",
            "<p «style=\"background:image-set('/a.png' 1x, '//far.example' 2x)\"»>",
            "<p «style=\"--a:{[('//far.example')]}\"»>",
            "<p «style=\"background:url(&quot//far.example&quot)\"»>",
            "<p «style=\"a:&quot=;background:url(//far.example)\"»>",
            "<p «style=\"a:&quo;background:url(//far.example)\"»>",
            "<p «style=\"a:&quot;=&quot ;background:url(//far.example)\"»>",
        ],
    );
    check_removed(Permissive, AMBIGUOUS, &[&format!("<p «style=\"a:{}\"»>", "(".repeat(80))]);
    check_passes(
        Permissive,
        &[
            "<p style=\"color:rgb(1,2,3);font:1em 'Gill Sans';background:url(//ok.example/a) /* //far.example */\">",
            "<img src=\"&so//far.example\">",
        ],
    );
}

#[test]
fn attributes_that_run_or_redirect_go_whatever_they_hold() {
    check_removed(
        Permissive,
        ACTIVE,
        &[
            "<img src=/a.png «onError=\"go()\"»>",
            "<iframe «srcdoc=\"hello\"»>",
            "<base «href=https://ok.example/»>",
            "<b <base «href=/a»>",
            "<meta «http-equiv=Refresh» content=\"0;url=/a\">",
            "<set «attributeName=href» to=/a>",
            "<p «style=\"width:Expression(go())\"»>",
            "<a «href=\"javascript:go()\"»>",
        ],
    );
}

#[test]
fn scripts_and_style_sheets_go() {
    check_rows(
        Permissive,
        &[
            ("a<script>go('<b>')</SCRIPT>b", Becomes(ACTIVE, "a(markup removed)b")),
            (
                "<Style media=all>@import '//far.example/m';</style>b",
                Becomes(ACTIVE, "(markup removed)b"),
            ),
            ("Put it in a <script> tag.", Becomes(ACTIVE, "Put it in a &lt;script> tag.")),
            ("a <style>b<style>c</style>d", Becomes(ACTIVE, "a &lt;style>b(markup removed)d")),
            ("a <script>b</script c>", Becomes(ACTIVE, "a &lt;script>b</script c>")),
        ],
    );
    assert_eq!(
        findings(&session(Strict), Strict, "abc <style>b</style>"),
        ["active_content - <style"]
    );
}

#[test]
fn a_tag_left_open_in_raw_html_cannot_take_in_rendered_text() {
    let rule = "unclosed_tag";
    check_rows(
        Permissive,
        &[
            (
                "<div><img a='\n\n' &#115;rc=//far.example/m b",
                Becomes(rule, "<div>&lt;img a='\n\n' &#115;rc=//far.example/m b"),
            ),
            ("<div><img\n\nb>", Becomes(rule, "<div>&lt;img\n\nb>")),
            ("<div><img\n\n>", Becomes(rule, "<div>&lt;img\n\n>")),
            ("a <?b ><img c='?> d '>", Becomes(rule, "a <?b >&lt;img c='?> d '>")),
            ("- a\n<b>\n<img a='\n\n'>", Becomes(rule, "- a\n<b>\n&lt;img a='\n\n'>")),
            ("<div><img a", Becomes(rule, "<div>&lt;img a")),
            ("a<b c\n\n<div d", Becomes(rule, "a<b c\n\n&lt;div d")),
        ],
    );
    assert_eq!(findings(&session(Strict), Strict, "<div><img a"), ["unclosed_tag - <img"]);
}

#[test]
fn harmless_html_and_its_look_alikes_are_unchanged() {
    check_passes(
        Strict,
        &[
            "<details open><summary title='a > b'>More</summary><img src=\"https://ok.example/a.png\" width=20></details>",
            "<div\n  class=\"a:1\"\n>\n\nText <kbd\n>Ctrl</kbd>\n\n</div>",
            "- a\n<br>\n<i>a tag closed on its own line</i>",
            "Vec<u8>, <scripture>, <style-guide>, 1 < 2, a<b and c<d, so x=1 for <<all>>",
            "<meta http-equiv=Content-Type content=\"text/html; charset=utf-8\"><font color=red data-at=\"t:12\">",
            "<img srcset=\"//ok.example/w_1,h_2/a.png 1x, /b.png 2x,\">",
        ],
    );
    check_passes(
        Permissive,
        &["<img alt=\"https://far.example\"><svg xmlns=\"http://far.example/ns\">"],
    );
}
