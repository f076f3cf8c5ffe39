//! The addresses that a style sheet loads.

use cssparser::{ParseError, Parser, Token};

use super::Exits;

/// Brackets nested deeper than this are not read.
const DEEPEST: usize = 32;

impl Exits {
    pub(super) fn read_css(&mut self, css: &str) {
        self.read_css_block(&mut Parser::new(css), false, DEEPEST);
    }

    fn read_css_block(&mut self, parser: &mut Parser<'_>, strings_load: bool, depth: usize) {
        let mut after_import = false;
        while let Ok(token) = parser.next().cloned() {
            match &token {
                Token::UnquotedUrl(url) => self.add(url, true),
                Token::QuotedString(url) if strings_load || after_import => self.add(url, true),
                Token::Function(name) => self.read_nested(parser, loads_strings(name), depth),
                Token::CurlyBracketBlock | Token::ParenthesisBlock => {
                    self.read_nested(parser, false, depth);
                }
                _ => {}
            }
            after_import =
                matches!(token, Token::AtKeyword(rule) if rule.eq_ignore_ascii_case("import"));
        }
    }

    fn read_nested(&mut self, parser: &mut Parser<'_>, strings_load: bool, depth: usize) {
        let Some(depth) = depth.checked_sub(1) else { return };
        // A block that does not parse loads nothing more.
        let _ = parser.parse_nested_block(|block| {
            self.read_css_block(block, strings_load, depth);
            Ok::<(), ParseError<()>>(())
        });
    }
}

fn loads_strings(function: &str) -> bool {
    ["url", "src", "image", "image-set", "-webkit-image-set"]
        .iter()
        .any(|name| function.eq_ignore_ascii_case(name))
}
