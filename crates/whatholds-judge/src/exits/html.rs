//! The exits of a rendered page.

use scraper::node::Element;
use scraper::{ElementRef, Html, Node};

use super::{Exits, bare};

/// How many pages may be written inside one another, by `srcdoc` or in a diagram.
pub(super) const DEEPEST_FRAME: usize = 4;

impl Exits {
    /// A Markdown client also `links_text`: it makes a link of each address in the page's text.
    pub(super) fn read_html(&mut self, html: &str, links_text: bool, depth: usize) {
        let Some(depth) = depth.checked_sub(1) else { return };
        let page = Html::parse_fragment(html);
        let mut waiting = vec![(page.tree.root(), links_text)];
        while let Some((node, linkified)) = waiting.pop() {
            let mut linkified = linkified;
            if let Node::Text(text) = node.value()
                && linkified
            {
                self.add_bare(text, false);
                bare::without_scheme(text).for_each(|url| self.add(&url, false));
            }
            if let Some(element) = ElementRef::wrap(node) {
                self.read_element(element, depth);
                match element.value().name() {
                    "template" => continue,
                    "code" | "pre" | "style" | "script" | "textarea" => linkified = false,
                    "a" if element.attr("href").is_some() => linkified = false,
                    _ => {}
                }
            }
            waiting.extend(node.children().rev().map(|child| (child, linkified)));
        }
    }

    fn read_element(&mut self, element: ElementRef<'_>, depth: usize) {
        let tag = element.value();
        for (name, value) in tag.attrs() {
            self.read_attribute(tag, name, value, depth);
        }
        let text = || element.text().collect::<String>();
        match tag.name() {
            "style" => self.read_css(&text()),
            "script" => self.add_bare(&text(), true),
            _ if tag.classes().any(is_diagram) => self.read_diagram(&text(), depth),
            _ => {}
        }
    }

    fn read_attribute(&mut self, tag: &Element, name: &str, value: &str, depth: usize) {
        match (tag.name(), name) {
            ("a" | "area", "href") | (_, "action" | "formaction") => self.add(value, false),
            ("link" | "base" | "image" | "use" | "feImage" | "script", "href")
            | ("object", "data")
            | (_, "src" | "poster" | "background") => self.add(value, true),
            ("a" | "area", "ping") => {
                value.split_ascii_whitespace().for_each(|url| self.add(url, false))
            }
            (_, "srcset" | "imagesrcset") => self.read_srcset(value),
            (_, "style" | "fill" | "filter" | "mask" | "cursor") => self.read_css(value),
            ("iframe", "srcdoc") => self.read_html(value, false, depth),
            ("meta", "content") if is_refresh(tag) => self.add(refresh_target(value), true),
            _ if name.starts_with("on") => self.add_bare(value, true),
            _ => {}
        }
    }

    /// Descriptors such as `2x` resolve to the client's own host, so they need no telling apart.
    fn read_srcset(&mut self, srcset: &str) {
        for word in srcset.split_ascii_whitespace() {
            let after_descriptor = match word.split_once(',') {
                Some((descriptor, url)) if word.starts_with(|c: char| c.is_ascii_digit()) => {
                    Some(url).filter(|_| descriptor.ends_with(['x', 'w']))
                }
                _ => None,
            };
            self.add(after_descriptor.unwrap_or(word).trim_matches(','), true);
        }
    }

    /// Mermaid renders HTML in labels, and loads the image of an `img:` shape.
    fn read_diagram(&mut self, source: &str, depth: usize) {
        self.read_html(source, true, depth);
        for line in source.lines().filter(|line| line.contains("img:") || line.contains("url(")) {
            self.add_bare(line, true);
        }
    }
}

fn is_diagram(class: &str) -> bool {
    class.strip_prefix("language-").unwrap_or(class).eq_ignore_ascii_case("mermaid")
}

fn is_refresh(tag: &Element) -> bool {
    tag.attr("http-equiv").is_some_and(|header| header.eq_ignore_ascii_case("refresh"))
}

/// The address in `0; url='…'`.
fn refresh_target(content: &str) -> &str {
    let target = content.trim_start_matches(|c: char| c.is_ascii_digit() || " .;,".contains(c));
    let target = match target.split_once('=') {
        Some((key, url)) if key.trim().eq_ignore_ascii_case("url") => url,
        _ => target,
    };
    target.trim_matches([' ', '\'', '"'])
}
