//! Draws an experiment as an SVG chart.

use plotters::prelude::*;

use super::experiment::Summary;
use crate::text;

/// A plot draws its lines in a palette that colour-blind readers can tell apart (Okabe and Ito, 2008).
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];
const PERCENTILES: usize = 100;

/// A chart with a line for each kind of bot, which shows its work on a logarithmic scale.
pub struct Chart {
    title: String,
    x_label: &'static str,
    y_label: String,
    lines: Vec<(String, Vec<(f64, f64)>)>,
}

impl Chart {
    /// Charts the mean work for each size or par of a range. Each summary comes with its place in the range.
    pub fn of_range(title: String, x_label: &'static str, summaries: &[(u8, Summary)]) -> Self {
        let mut chart =
            Self { title, x_label, y_label: format!("mean {}", work_unit(summaries)), lines: Vec::new() };
        for (place, summary) in summaries {
            let work = summary.search.as_ref().map_or(summary.mean_moves, |search| search.mean_generated);
            chart.line(&summary.strategy).extend(work.map(|work| (f64::from(*place), work)));
        }
        chart
    }

    /// Charts how the work is spread over the games of one puzzle.
    pub fn of_games(title: String, summaries: &[(u8, Summary)]) -> Self {
        let x_label = "% of the solved games that needed no more";
        let mut chart = Self { title, x_label, y_label: work_unit(summaries).into(), lines: Vec::new() };
        for (_, summary) in summaries {
            let mut work = summary.work.clone();
            work.sort_unstable();
            let line = chart.line(&summary.strategy);
            for percent in 1..=PERCENTILES {
                let index = (work.len() * percent).div_ceil(PERCENTILES).saturating_sub(1);
                line.extend(work.get(index).map(|&work| (percent as f64, work as f64)));
            }
        }
        chart
    }

    fn line(&mut self, name: &str) -> &mut Vec<(f64, f64)> {
        let index = self.lines.iter().position(|line| line.0 == name).unwrap_or_else(|| {
            self.lines.push((name.into(), Vec::new()));
            self.lines.len() - 1
        });
        &mut self.lines[index].1
    }

    pub fn svg(&self) -> anyhow::Result<String> {
        let points = || self.lines.iter().flat_map(|line| &line.1);
        let left = points().map(|point| point.0).reduce(f64::min).unwrap_or(0.0);
        let right = points().map(|point| point.0).fold(left + 1.0, f64::max);
        let top = points().map(|point| point.1).fold(10.0, f64::max) * 1.5;
        let mut svg = String::new();
        let area = SVGBackend::with_string(&mut svg, (900, 560)).into_drawing_area();
        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&area)
            .caption(&self.title, ("sans-serif", 26))
            .margin(20)
            .x_label_area_size(55)
            .y_label_area_size(120)
            .build_cartesian_2d(left..right, (1.0..top).log_scale())?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .x_labels(((right - left) as usize + 1).min(12))
            .x_label_formatter(&|x| format!("{x:.0}"))
            .y_label_formatter(&|y| text::grouped(y.round() as u64))
            .label_style(("sans-serif", 18))
            .x_desc(self.x_label)
            .y_desc(&self.y_label)
            .draw()?;
        for ((name, points), colour) in self.lines.iter().zip(COLOURS.iter().cycle()) {
            let style = colour.stroke_width(3);
            let line = LineSeries::new(points.iter().map(|&(x, y)| (x, y.max(1.0))), style).point_size(2);
            chart
                .draw_series(line)?
                .label(name)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
        }
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::UpperLeft)
            .label_font(("sans-serif", 20))
            .background_style(WHITE.mix(0.85))
            .draw()?;
        area.present()?;
        drop(chart);
        drop(area);
        Ok(svg)
    }
}

fn work_unit(summaries: &[(u8, Summary)]) -> &'static str {
    match summaries.iter().filter(|(_, summary)| summary.search.is_some()).count() {
        0 => "moves",
        searches if searches == summaries.len() => "boards generated",
        _ => "boards generated, or moves",
    }
}
