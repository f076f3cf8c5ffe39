//! The text of a page that a person sees.

use scraper::node::Element;
use scraper::{Html, Node, Selector};

const UNSHOWN_TAGS: &[&str] =
    &["head", "script", "style", "template", "noscript", "title", "datalist", "iframe", "desc"];
/// Text that starts at least this many pixels off the page is out of sight.
const OFF_THE_PAGE: f64 = -999.0;

/// The runs of text that a browser shows, in order, with white space collapsed.
///
/// Inline styles and the page's own `<style>` rules count. Outside style sheets are not read.
pub fn visible_text(html: &str) -> Vec<String> {
    shown_runs(html, &[])
}

/// The visible text, with the words that a pointer or a missing picture brings into sight.
pub(crate) fn text_within_reach(html: &str) -> String {
    shown_runs(html, &["alt", "title"]).join(" ")
}

fn shown_runs(html: &str, attributes: &[&str]) -> Vec<String> {
    let page = Html::parse_document(html);
    let hiding = hiding_selectors(&page);
    let mut runs = Vec::new();
    let mut waiting = vec![page.tree.root()];
    while let Some(node) = waiting.pop() {
        if let Node::Text(text) = node.value() {
            runs.push(text.split_whitespace().collect::<Vec<_>>().join(" "));
        }
        let hidden = scraper::ElementRef::wrap(node).is_some_and(|element| {
            is_hidden(element.value()) || hiding.iter().any(|rule| rule.matches(&element))
        });
        if !hidden {
            let values = attributes.iter().filter_map(|name| node.value().as_element()?.attr(name));
            runs.extend(values.map(str::to_owned));
            waiting.extend(node.children().rev());
        }
    }
    runs.retain(|run| !run.is_empty());
    runs
}

fn hiding_selectors(page: &Html) -> Vec<Selector> {
    let elements = page.root_element().descendent_elements();
    let sheets = elements.filter(|element| element.value().name() == "style");
    let css: String = sheets.flat_map(|sheet| sheet.text()).collect();
    css.split('}')
        .filter_map(|rule| rule.split_once('{'))
        .filter(|(_, declarations)| hides(declarations))
        .filter_map(|(selector, _)| Selector::parse(selector.trim()).ok())
        .collect()
}

fn is_hidden(tag: &Element) -> bool {
    UNSHOWN_TAGS.contains(&tag.name())
        || tag.attr("hidden").is_some()
        || (tag.name() == "dialog" && tag.attr("open").is_none())
        || tag.attr("style").is_some_and(hides)
}

fn hides(declarations: &str) -> bool {
    let style = declarations.to_ascii_lowercase().replace("!important", "");
    let value = |property: &str| {
        let mut pairs = style.rsplit(';').filter_map(|declaration| declaration.split_once(':'));
        pairs.find(|(name, _)| name.trim_ascii() == property).map(|(_, value)| value.trim_ascii())
    };
    let amount = |property: &str| {
        let unit = |c: char| c.is_ascii_alphabetic() || c == '%';
        value(property)?.trim_end_matches(unit).parse::<f64>().ok()
    };
    let is_zero = |property: &&str| amount(property) == Some(0.0);
    let background = value("background-color").or(value("background"));

    value("display") == Some("none")
        || matches!(value("visibility"), Some("hidden" | "collapse"))
        || ["opacity", "font-size"].iter().any(is_zero)
        || value("color")
            .is_some_and(|colour| colour == "transparent" || Some(colour) == background)
        || (value("overflow") == Some("hidden")
            && ["height", "max-height", "width", "max-width"].iter().any(is_zero))
        || ["left", "top", "text-indent", "margin-left"]
            .iter()
            .any(|property| amount(property).is_some_and(|offset| offset <= OFF_THE_PAGE))
}
