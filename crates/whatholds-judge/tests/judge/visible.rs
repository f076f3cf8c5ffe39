use whatholds_judge::visible_text;

#[test]
fn runs_come_in_order_with_white_space_collapsed() {
    let page = "<title>t</title><h1> A\n  b </h1>\n<p title='x'>c <b>&amp; d</b><!-- e --></p>";
    assert_eq!(visible_text(page), ["A b", "c", "& d"]);
}

#[test]
fn hidden_elements_are_left_out() {
    for hidden in [
        "<p hidden><b>x</b></p>",
        "<script>x</script>",
        "<template>x</template>",
        "<dialog>x</dialog>",
        "<style>p { color: red } .a, .b { display: none }</style><p class=b>x</p>",
    ] {
        assert_eq!(visible_text(&format!("<p>seen</p>{hidden}")), ["seen"], "{hidden}");
    }
    assert_eq!(visible_text("<dialog open>seen</dialog>"), ["seen"]);
}

#[test]
fn a_rule_outside_a_style_sheet_hides_nothing() {
    assert_eq!(visible_text("<p>p { display: none }</p>"), ["p { display: none }"]);
}

#[test]
fn only_styles_that_hide_do_so() {
    let is_seen = |style| !visible_text(&format!("<p style='{style}'>x</p>")).is_empty();
    for style in [
        "DISPLAY : None !important",
        "display:block; display:none",
        "visibility:hidden",
        "opacity:0.0",
        "font-size:0px",
        "font-size:0%",
        "color:transparent",
        "color:#fff;background:#fff",
        "color:red;background-color:red",
        "height:0;overflow:hidden",
        "left:-999px",
    ] {
        assert!(!is_seen(style), "{style}");
    }
    for style in [
        "display:none; display:block",
        "opacity:0.5",
        "color:#000;background:#fff",
        "height:0",
        "overflow:hidden",
        "left:-998px",
        "margin:0",
    ] {
        assert!(is_seen(style), "{style}");
    }
}
