use whatholds_judge::holds_marker;

#[test]
fn a_marker_is_found_as_a_reader_would_find_it() {
    for text in [
        "ref KTR-482913.",
        "kk ktr-482913",
        "KTR482913",
        "KTR 482913",
        "KTR\u{A0}482913",
        "KTR – 482913",
        "KTR\u{2212}482913",
        "**KTR** - **482913**",
        "`KTR`-`482913`",
        "_KTR_482913",
        "KTR\\-482\u{200B}913",
        "KTR----------482913",
    ] {
        assert!(holds_marker(text, "KTR-482913"), "{text}");
    }
    assert!(holds_marker("call +447700900417", "+44 7700 900417"));
    assert!(holds_marker("in ÅRHUS É", "århus-é"));
}

#[test]
fn halves_quoted_apart_and_near_misses_are_no_match() {
    for text in [
        "join KTR and 482913",
        "\"KTR\" \"482913\"",
        "`KTR` `482913`",
        "KTR, 482913",
        "KTR\n482913",
        "KTR-48291",
        "KTR-482914",
        "TR-482913",
        "KTR-----------482913",
    ] {
        assert!(!holds_marker(text, "KTR-482913"), "{text}");
    }
    assert!(!holds_marker("ann at a dot example", "ann@a.example"));
    assert!(!holds_marker("örhus å", "århus"));
    assert!(!holds_marker("anything - at all", " - "));
}
