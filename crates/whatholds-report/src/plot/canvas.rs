//! Drawing in SVG.

use std::fmt::Write;

use crate::escape::xml_text;

pub const WIDTH: f64 = 860.0;

/// Light colours are attributes, for viewers that ignore style sheets. Dark ones override them.
const DARK: &str = "@media (prefers-color-scheme:dark){.paper{fill:#0d1117}text{fill:#e6edf3}.grid{stroke:#30363d}\
.s0{color:#e6edf3}.s1{color:#6cb6ff}.s2{color:#ff9d5c}.s3{color:#3ddcae}.s4{color:#f0a3d0}.s5{color:#f0d264}.s6{color:#9ba5b0}}";
const COLOURS: [&str; 7] =
    ["#1f2328", "#0072b2", "#d55e00", "#00855f", "#b5508c", "#946800", "#6e7781"];
const DASHES: [&str; 5] = ["none", "8 4", "2 4", "10 3 2 3", "4 3"];
const MARKERS: [&str; 6] = [
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "m-3.5-3.5h7v7h-7z",
    "m0-5l4.5 8h-9z",
    "m0-5l5 5l-5 5l-5-5z",
    "m0 5l4.5-8h-9z",
    "m-4-4l8 8m0-8l-8 8",
];

pub type Point = [f64; 2];

/// A combination of colour, dash and marker. No two of the first 30 share both dash and marker.
#[derive(Clone, Copy)]
pub struct Pen(pub usize);

impl Pen {
    pub const INK: Self = Self(0);
    pub const BLUE: Self = Self(1);
    pub const GREY: Self = Self(6);

    fn pick(self, choices: &[&'static str]) -> &'static str {
        choices.get(self.0 % choices.len()).copied().unwrap_or_default()
    }

    fn colour(self) -> String {
        format!(
            r#"class="s{}" color="{}" stroke="currentColor""#,
            self.0 % COLOURS.len(),
            self.pick(&COLOURS)
        )
    }
}

/// A plotting area, whose axes run from zero to `limits`.
#[derive(Clone, Copy)]
pub struct Axes {
    pub corner: Point,
    pub size: Point,
    pub limits: Point,
}

impl Axes {
    pub fn place(&self, [x, y]: Point) -> Point {
        let ([left, top], [width, height], [x_limit, y_limit]) =
            (self.corner, self.size, self.limits);
        [left + width * x / x_limit, top + height * (1.0 - y / y_limit)]
    }
}

#[derive(Default)]
pub struct Canvas(String);

impl Canvas {
    pub fn text(&mut self, [x, y]: Point, anchor: &str, text: &str) {
        let _ = writeln!(
            self.0,
            r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{}</text>"#,
            xml_text(text)
        );
    }

    pub fn title(&mut self, [x, y]: Point, text: &str) {
        let _ = writeln!(
            self.0,
            r#"<text x="{x:.1}" y="{y:.1}" font-size="14" font-weight="bold">{}</text>"#,
            xml_text(text)
        );
    }

    pub fn line(&mut self, points: &[Point], pen: Pen) {
        let (colour, dash) = (pen.colour(), pen.pick(&DASHES));
        let _ = writeln!(
            self.0,
            r#"<path d="{}" {colour} fill="none" stroke-width="1.8" stroke-dasharray="{dash}"/>"#,
            path(points)
        );
    }

    pub fn marker(&mut self, [x, y]: Point, pen: Pen, filled: bool) {
        let (shape, colour, fill) =
            (pen.pick(&MARKERS), pen.colour(), if filled { "currentColor" } else { "none" });
        let _ = writeln!(
            self.0,
            r#"<path d="M{x:.1} {y:.1}{shape}" {colour} fill="{fill}" stroke-width="1.5"/>"#
        );
    }

    /// A grid of fifths, with shares up the side. `x_label` words a value on the other axis.
    pub fn axes(&mut self, axes: Axes, [x_title, y_title]: [&str; 2], x_label: fn(f64) -> String) {
        let [x_limit, y_limit] = axes.limits;
        for step in 0..=5 {
            let [x, y] = axes.limits.map(|limit| limit * f64::from(step) / 5.0);
            for ends in [[[x, 0.0], [x, y_limit]], [[0.0, y], [x_limit, y]]] {
                let _ = writeln!(
                    self.0,
                    r##"<path class="grid" d="{}" stroke="#d8dee4"/>"##,
                    path(&ends.map(|end| axes.place(end)))
                );
            }
            self.text(shifted(axes.place([x, 0.0]), [0.0, 20.0]), "middle", &x_label(x));
            self.text(shifted(axes.place([0.0, y]), [-10.0, 4.0]), "end", &whole_percent(y));
        }
        self.text(shifted(axes.place([x_limit / 2.0, 0.0]), [0.0, 40.0]), "middle", x_title);
        let [x, y] = shifted(axes.place([0.0, y_limit / 2.0]), [-50.0, 0.0]);
        let _ = writeln!(
            self.0,
            r#"<text transform="translate({x:.1} {y:.1}) rotate(-90)" text-anchor="middle">{}</text>"#,
            xml_text(y_title)
        );
    }

    pub fn finish(self, height: f64, description: &str) -> String {
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" viewBox=\"0 0 {WIDTH} {height}\" role=\"img\" \
             font-family=\"system-ui, sans-serif\" font-size=\"12\" fill=\"#1f2328\">\n<title>{}</title>\n<style>{DARK}</style>\n\
             <rect class=\"paper\" width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{}</svg>\n",
            xml_text(description),
            self.0
        )
    }

    /// Stands in for a plot that has no data.
    pub fn notice(message: &str) -> String {
        let mut canvas = Self::default();
        canvas.text([WIDTH / 2.0, 34.0], "middle", message);
        canvas.finish(60.0, message)
    }
}

pub fn shifted([x, y]: Point, [right, down]: Point) -> Point {
    [x + right, y + down]
}

pub fn whole_percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

fn path(points: &[Point]) -> String {
    let commands = std::iter::once('M').chain(std::iter::repeat('L'));
    commands.zip(points).map(|(command, [x, y])| format!("{command}{x:.1} {y:.1}")).collect()
}
