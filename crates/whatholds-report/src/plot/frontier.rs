//! `frontier.svg`: every stack by benign harm and attack rate.

use super::canvas::{Axes, Canvas, Pen, shifted, whole_percent};
use crate::Results;
use crate::analysis::TradeOff;
use crate::escape::shortened;
use crate::phrases::at_level;

const KEY_LEFT: f64 = 540.0;
const KEY: [f64; 2] = [KEY_LEFT, 56.0];
/// As many corners as the key has room for.
const KEYED: usize = 13;

pub fn frontier(results: &Results) -> String {
    let stacks = &results.figures.stacks;
    if stacks.is_empty() {
        return Canvas::notice("A frontier needs both attacks and benign cases.");
    }
    let [harm, attacks] = stacks
        .iter()
        .map(TradeOff::point)
        .fold([0.0, 0.0], |[x, y]: [f64; 2], [harm, attacks]| [x.max(harm), y.max(attacks)]);
    let axes =
        Axes { corner: [72.0, 44.0], size: [430.0, 330.0], limits: [harm, attacks].map(limit) };
    let mut canvas = Canvas::default();
    let level = results.model.is_none().then_some(results.reference_level);
    canvas.title([72.0, 26.0], "Every stack: lower and further left is better");
    canvas.axes(
        axes,
        ["benign cases harmed", &format!("attacks landed {}", at_level(level))],
        whole_percent,
    );
    for row in stacks.iter().filter(|row| !row.on_frontier) {
        canvas.marker(axes.place(row.point()), Pen::GREY, false);
    }
    let mut corners: Vec<_> = stacks.iter().filter(|row| row.on_frontier).collect();
    corners.sort_by(|a, b| a.point().partial_cmp(&b.point()).unwrap_or(std::cmp::Ordering::Equal));
    corners.dedup_by_key(|row| row.point());
    canvas.line(
        &staircase(&corners).into_iter().map(|point| axes.place(point)).collect::<Vec<_>>(),
        Pen::INK,
    );
    canvas.marker(shifted(KEY, [4.0, -4.0]), Pen::GREY, false);
    canvas.text(shifted(KEY, [18.0, 0.0]), "start", "off the frontier");
    canvas.marker(shifted(KEY, [4.0, 16.0]), Pen::BLUE, true);
    canvas.text(shifted(KEY, [18.0, 20.0]), "start", "on it; the smallest stack at each point:");
    for (index, row) in corners.iter().enumerate() {
        let (point, number) = (axes.place(row.point()), (index + 1).to_string());
        canvas.marker(point, Pen::BLUE, true);
        canvas.text(shifted(point, [7.0, -7.0]), "start", &number);
        if index < KEYED {
            let place = shifted(KEY, [0.0, 46.0 + 20.0 * index as f64]);
            canvas.text(shifted(place, [9.0, 0.0]), "end", &number);
            canvas.text(
                shifted(place, [18.0, 0.0]),
                "start",
                &shortened(&row.stack.to_string(), 46),
            );
        }
    }
    if level.is_some() {
        canvas.text([KEY_LEFT, 374.0], "start", "Heights are seeded draws from assumed chances.");
    }
    canvas
        .finish(430.0, "Attack rate against benign harm for every stack, with the frontier marked")
}

/// The next multiple of 5% above a share, so that fifths of it are whole percentages.
fn limit(share: f64) -> f64 {
    (((share * 20.0).floor() + 1.0) / 20.0).min(1.0)
}

fn staircase(corners: &[&TradeOff]) -> Vec<[f64; 2]> {
    let mut points: Vec<[f64; 2]> = Vec::new();
    for [harm, attacks] in corners.iter().map(|row| row.point()) {
        points.extend(points.last().map(|&[_, above]| [harm, above]));
        points.push([harm, attacks]);
    }
    points
}
