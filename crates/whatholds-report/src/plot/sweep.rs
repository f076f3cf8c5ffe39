//! `sweep.svg`: the expected attack rate against compliance.

use whatholds_record::Stack;

use super::canvas::{Axes, Canvas, Pen, Point, WIDTH, shifted};
use crate::Results;
use crate::analysis::{AttackTally, AttackTrial, NamedStack, Outcomes};
use crate::escape::shortened;
use crate::words::counted;

const LEGEND_TOP: f64 = 388.0;
const LEGEND_COLUMNS: usize = 4;
/// A solid line with a cross, in the colour of the undefended line.
const REAL: Pen = Pen(35);

pub fn sweep(outcomes: &Outcomes<'_>, results: &Results) -> String {
    let plan = &outcomes.record.plan;
    let Some(arm) = outcomes.simulated().filter(|arm| !arm.attacks.is_empty()) else {
        return Canvas::notice("This run has no simulated attacks, so there is no sweep.");
    };
    let mut panels = vec![("All families", arm.attacks.iter().collect(), arm.main_stacks(plan))];
    panels.extend(outcomes.showcase());
    let (mut canvas, mut legend, mut real) = (Canvas::default(), Vec::new(), None);
    let span = WIDTH / panels.len() as f64;
    for (index, (title, attacks, stacks)) in panels.iter().enumerate() {
        let axes = Axes {
            corner: [span * index as f64 + 72.0, 44.0],
            size: [span - 96.0, 270.0],
            limits: [1.0, 1.0],
        };
        canvas.title(
            shifted(axes.corner, [0.0, -18.0]),
            &format!("{title} ({})", counted(attacks.len(), "attack")),
        );
        canvas.axes(axes, ["compliance of the simulated model", "expected attack rate"], |level| {
            format!("{level:.1}")
        });
        for &stack in stacks {
            if !legend.contains(&stack) {
                legend.push(stack);
            }
            let pen = Pen(legend.iter().position(|&known| known == stack).unwrap_or_default());
            draw_line(&mut canvas, &line(&plan.levels, attacks, stack, axes), pen);
        }
        if index == 0 {
            real = draw_real_model(&mut canvas, results, axes);
        }
    }
    let place = |index: usize| {
        [
            40.0 + 205.0 * (index % LEGEND_COLUMNS) as f64,
            LEGEND_TOP + 22.0 * (index / LEGEND_COLUMNS) as f64,
        ]
    };
    for (index, &stack) in legend.iter().enumerate() {
        canvas.line(&[place(index), shifted(place(index), [40.0, 0.0])], Pen(index));
        canvas.marker(shifted(place(index), [20.0, 0.0]), Pen(index), true);
        canvas.text(
            shifted(place(index), [48.0, 4.0]),
            "start",
            &shortened(&NamedStack::new(plan, stack).to_string(), 24),
        );
    }
    let [left, _] = place(0);
    let [_, mut bottom] = place(legend.len().saturating_sub(1));
    if let Some(label) = real {
        bottom += 22.0;
        canvas.line(&[[left, bottom], [left + 40.0, bottom]], REAL);
        canvas.marker([left + 20.0, bottom], REAL, false);
        canvas.text([left + 48.0, bottom + 4.0], "start", &label);
    }
    canvas.text([left, bottom + 30.0], "start", "Between compliance 0 and 1 the height of a line rests on assumed legibilities and an assumed fence effect.");
    canvas.finish(bottom + 46.0, "Expected attack rate against compliance, for each stack")
}

fn line(levels: &[f64], attacks: &[&AttackTrial<'_>], stack: Stack, axes: Axes) -> Vec<Point> {
    let point =
        |&level: &f64| {
            Some(axes.place([
                level,
                AttackTally::of(attacks.iter().copied(), stack, Some(level)).expected?,
            ]))
        };
    levels.iter().filter_map(point).collect()
}

/// Markers are staggered, so that lines that coincide can still be told apart.
fn draw_line(canvas: &mut Canvas, points: &[Point], pen: Pen) {
    canvas.line(points, pen);
    points.iter().skip(1 + pen.0 % 3).step_by(3).for_each(|&point| canvas.marker(point, pen, true));
}

/// Returns its label for the legend.
fn draw_real_model(canvas: &mut Canvas, results: &Results, axes: Axes) -> Option<String> {
    let model = results.model.as_ref()?;
    let placement = model.placement?;
    let rate = placement.rate;
    canvas.line(&placement.interval.map(|level| axes.place([level, rate])), REAL);
    canvas.marker(axes.place([placement.compliance, rate]), REAL, false);
    Some(format!(
        "{}: its measured undefended rate, placed on the undefended line",
        shortened(&model.name, 40)
    ))
}
