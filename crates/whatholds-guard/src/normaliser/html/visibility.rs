//! Whether an element's text can be seen, given its style and what it inherits.

use scraper::node::Element;

use super::atom::Atom;
use super::colour::Colour;
use super::css::{DEFAULT_FONT_SIZE, SCREEN_WIDTH};
use super::parse::Page;
use super::sheet::Style;

/// The least that can be read, as a font size or a box's side in pixels, and as opacity or scale.
const LEAST_PIXELS: f32 = 3.5;
const LEAST_SHARE: f32 = 0.1;

/// A shift of this many pixels up or to the left leaves the page. Downwards and to the right it takes more.
const OFF_THE_START: f32 = 500.0;
const OFF_THE_END: f32 = 4000.0;

/// Elements whose content is never drawn, or only by a browser that lacks them.
const UNDRAWN: &[&str] = &[
    "audio", "canvas", "datalist", "iframe", "meter", "noembed", "noframes", "noscript",
    "progress", "rp", "script", "template", "video",
];

#[derive(Clone, Copy)]
pub(super) struct Appearance {
    /// Hidden in a way that no descendant can undo.
    pub is_removed: bool,
    is_invisible: bool,
    opacity: f32,
    font_size: f32,
    /// `None` when it cannot be known.
    ink: Option<Colour>,
    ground: Option<Colour>,
}

impl Appearance {
    pub fn of_page(page: &Page) -> Self {
        let mut elements = page.tree.tree.values().filter_map(|node| node.as_element());
        let is_sheet = |rel: &str| rel.to_ascii_lowercase().contains("stylesheet");
        // A sheet that we cannot read may set either colour.
        let is_known = !elements
            .any(|element| element.name() == "link" && element.attr("rel").is_some_and(is_sheet));
        Self {
            is_removed: false,
            is_invisible: false,
            opacity: 1.0,
            font_size: DEFAULT_FONT_SIZE,
            ink: is_known.then_some(Colour::BLACK),
            ground: is_known.then_some(Colour::WHITE),
        }
    }

    pub fn hides_box(&self) -> bool {
        self.is_removed || self.is_invisible || self.opacity < LEAST_SHARE
    }

    pub fn hides_text(&self) -> bool {
        let is_lost = |ink: Colour| {
            let ink = ink.faded(self.opacity);
            ink.alpha < LEAST_SHARE || self.ground.is_some_and(|ground| ink.is_lost_on(ground))
        };
        self.hides_box() || self.font_size < LEAST_PIXELS || self.ink.is_some_and(is_lost)
    }

    pub fn of_child(mut self, element: &Element, style: &Style) -> Self {
        self.is_removed |= is_undrawn(element);
        if element.name() == "a"
            && element.attr("href").is_some()
            && !style.is_any("color", &["inherit"])
        {
            self.ink = Some(Colour::LINK);
        }
        if style.is_empty() {
            return self;
        }
        self.font_size = self.font_size_under(style);
        self.is_removed |=
            is_switched_off(style) || self.is_clipped(style) || self.is_off_the_page(style);
        self.is_invisible = style.is_any("visibility", &["hidden", "collapse"])
            || self.is_invisible && !style.is_any("visibility", &["visible", "initial"]);
        let filter = arguments(style.get("filter"), "opacity").next();
        for opacity in
            [sole_amount(style.get("opacity")), sole_amount(style.get("fill-opacity")), filter]
        {
            self.opacity *= opacity.and_then(Atom::amount).unwrap_or(1.0).clamp(0.0, 1.0);
        }
        self.paint(element, style);
        self
    }

    fn font_size_under(&self, style: &Style) -> f32 {
        let value = style.get("font-size");
        match sole_amount(value).and_then(|size| size.pixels(self.font_size, self.font_size)) {
            Some(size) => size,
            None if value.is_empty()
                || style.is_any("font-size", &["inherit", "unset", "smaller", "larger"]) =>
            {
                self.font_size
            }
            None => DEFAULT_FONT_SIZE,
        }
    }

    fn paint(&mut self, element: &Element, style: &Style) {
        let is_drawn = element.name.ns == html5ever::ns!(svg);
        let inks =
            ["color", "-webkit-text-fill-color"].into_iter().chain(is_drawn.then_some("fill"));
        for property in inks.filter(|property| !style.get(property).is_empty()) {
            if style.is_any(property, &["none"]) {
                self.ink = Some(Colour::CLEAR);
            } else if !style.is_any(property, &["inherit", "unset", "currentcolor"]) {
                self.ink = Colour::first_in(style.get(property));
            }
        }
        let is_picture = |atom: &Atom| matches!(atom, Atom::Word(word) if word == "url" || word.ends_with("gradient"));
        let has_picture =
            style.get("background").iter().chain(style.get("background-image")).any(is_picture);
        let own = Colour::first_in(style.get("background"));
        self.ground =
            match own.or(self.ink.filter(|_| style.is_any("background", &["currentcolor"]))) {
                // Text in a drawing stands on shapes that we do not lay out.
                _ if has_picture || is_drawn => None,
                Some(own) if own.alpha >= 1.0 => Some(own),
                Some(own) => self.ground.map(|ground| own.over(ground)),
                None if style.get("background").len() > 2 => None,
                None => self.ground,
            };
        // Clear letters cut out of a picture are seen.
        if has_picture && style.is_any("background-clip", &["text"]) {
            self.ink = None;
        }
    }

    fn lengths<'a>(&self, value: &'a [Atom]) -> impl Iterator<Item = f32> + use<'a> {
        let font_size = self.font_size;
        value.iter().filter_map(move |atom| atom.pixels(font_size, SCREEN_WIDTH))
    }

    fn is_clipped(&self, style: &Style) -> bool {
        let is_tiny = |property| {
            let size = sole_amount(style.get(property))
                .and_then(|size| size.pixels(self.font_size, SCREEN_WIDTH));
            size.is_some_and(|size| size < LEAST_PIXELS)
        };
        let is_shut = style.is_any("overflow", &["hidden", "clip", "auto", "scroll"])
            && ["width", "height", "max-width", "max-height"].into_iter().any(is_tiny);
        let is_empty_rectangle = matches!(self.lengths(style.get("clip")).collect::<Vec<_>>()[..],
            [top, right, bottom, left] if (right - left).min(bottom - top) < LEAST_PIXELS);
        let path = style.get("clip-path");
        let is_zero = |atom: &Atom| atom.amount() == Some(0.0);
        is_shut
            || is_empty_rectangle
            || matches!(path, [inset, Atom::Share(share)] if inset.is("inset") && *share >= 0.5)
            || arguments(path, "inset")
                .any(|side| matches!(side, Atom::Share(share) if *share >= 1.0))
            || ["circle", "ellipse"]
                .iter()
                .any(|shape| arguments(path, shape).next().is_some_and(is_zero))
            || style.is_any("clip-path", &["polygon"]) && arguments(path, "polygon").all(is_zero)
    }

    fn is_off_the_page(&self, style: &Style) -> bool {
        let is_far = |shift: f32| shift <= -OFF_THE_START || shift >= OFF_THE_END;
        // A percentage may be of a small box: `translate(-50%, -50%)` centres one.
        let is_far_length = |atom: &Atom| match atom {
            Atom::Share(share) => share.abs() >= 5.0,
            _ => atom.pixels(self.font_size, 0.0).is_some_and(is_far),
        };
        let moves = |property: &&str| style.get(property).iter().any(is_far_length);
        let is_placed = style.is_any("position", &["absolute", "fixed", "relative"]);
        let is_pushed =
            |property| self.lengths(style.get(property)).any(|shift| shift.abs() >= OFF_THE_END);
        let translates =
            |function: &&str| arguments(style.get("transform"), function).any(is_far_length);
        ["text-indent", "margin", "margin-left", "margin-top", "translate"].iter().any(moves)
            || is_placed
                && (["left", "top"].iter().any(moves) || is_pushed("right") || is_pushed("bottom"))
            || ["translate", "translatex", "translatey", "translate3d"].iter().any(translates)
    }
}

/// In a drawing, only some elements show the text that stands directly in them.
pub(super) fn draws_own_text(element: &Element) -> bool {
    element.name.ns != html5ever::ns!(svg)
        || matches!(element.name(), "a" | "foreignObject" | "text" | "textPath" | "title" | "tspan")
}

fn is_undrawn(element: &Element) -> bool {
    let has = |attribute| element.attrs().any(|(name, _)| name == attribute);
    has("hidden")
        || has("popover")
        || match element.name() {
            "dialog" => !has("open"),
            "object" => has("data"),
            "input" => element.attr("type").is_some_and(|kind| kind.eq_ignore_ascii_case("hidden")),
            "annotation" | "annotation-xml" | "defs" | "desc" | "metadata" | "symbol"
            | "mphantom" => element.name.ns != html5ever::ns!(html),
            name => UNDRAWN.contains(&name),
        }
}

fn is_switched_off(style: &Style) -> bool {
    let is_tiny = |atom: &Atom| atom.amount().is_some_and(|factor| factor.abs() < LEAST_SHARE);
    let transform = style.get("transform");
    let shrinks = |function: &&str| arguments(transform, function).take(2).any(is_tiny);
    style.is_any("display", &["none"])
        || style.is_any("content-visibility", &["hidden"])
        || style.get("scale").iter().any(is_tiny)
        || style.get("zoom").iter().any(|zoom| is_tiny(zoom) && zoom.amount() != Some(0.0))
        || ["scale", "scalex", "scaley", "scale3d"].iter().any(shrinks)
        || style.is_any("transform", &["matrix"])
            && arguments(transform, "matrix").take(4).all(is_tiny)
}

/// The amounts that follow a function's name.
fn arguments<'a>(value: &'a [Atom], function: &'a str) -> impl Iterator<Item = &'a Atom> {
    value
        .iter()
        .skip_while(|atom| !atom.is(function))
        .skip(1)
        .take_while(|atom| atom.amount().is_some())
}

/// A value's one amount, even inside `calc()`. Arithmetic is not worked out.
fn sole_amount(value: &[Atom]) -> Option<&Atom> {
    let mut amounts = value.iter().filter(|atom| atom.amount().is_some());
    amounts.next().filter(|_| amounts.next().is_none())
}
