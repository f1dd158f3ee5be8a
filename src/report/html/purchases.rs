//! The units that a schedule owns over time.

use maud::{Markup, html};

use super::chart::{Axis, Chart, Point, STYLES, thin};
use crate::grid::Answer;

const BUCKETS: usize = 100;

pub fn figure(Answer { level, horizon, solution, .. }: &Answer) -> Markup {
    let (schedule, end) = (solution.as_ref().map_or(&[][..], |solution| &solution.schedule), f64::from(*horizon));
    let steps = |(index, component): (usize, &crate::grid::Component)| {
        let (mut owned, mut points) = (component.start as f64, vec![(0.0, component.start as f64)]);
        for (minute, bought) in (1_u32..).zip(schedule).filter(|(_, bought)| bought.contains(&index)) {
            points.push((minute.into(), owned));
            owned += bought.iter().filter(|&&other| other == index).count() as f64;
            points.push((minute.into(), owned));
        }
        points.push((end, owned));
        (points.len() > 2).then(|| (format!("{}: {owned}", component.name), points))
    };
    let lines: Vec<(String, Vec<Point>)> = level.components.iter().enumerate().filter_map(steps).collect();
    let chart = |lines: &[(String, Vec<Point>)]| {
        let most = lines.iter().flat_map(|(_, points)| points).map(|point| point.1).fold(1.0, f64::max);
        let mut chart = Chart::new(Axis::whole(&level.tick, 0.0, end), Axis::up_to("units", most, 1.0), Chart::HALF);
        for (style, (name, points)) in lines.iter().enumerate() {
            chart.line(&format!("s{style}"), &thin(points.iter().copied(), points.len(), BUCKETS));
            chart.explain(&format!("line s{style}"), name);
        }
        chart.render("Purchases over time", None)
    };
    html! { @for some in lines.chunks(STYLES) { (chart(some)) } }
}
