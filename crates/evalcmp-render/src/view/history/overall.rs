//! The "Overall" section: the pass rate and each mean score over all the cases of each run.

use evalcmp_diff::history::{History, HistoryRun, MeanPoint};
use evalcmp_model::text::format_decimal;

use super::series::{
    MAX_PLOTS, MAX_TIMELINE_WIDTH, build_time_series, describe_omission, describe_omitted_runs,
    draw_sparkline, list_score_names,
};
use crate::document::{Line, Plot, TableBuilder, Visibility};
use crate::view::section::Section;

#[derive(Clone)]
struct MetricSeries<'a> {
    title: Line<'a>,
    points: Vec<MeanPoint>,
}

pub(super) fn build_overall_section(history: &History) -> Section<'_> {
    let metrics = list_metric_series(history);
    let plots = metrics
        .iter()
        .take(MAX_PLOTS)
        .map(|metric| Plot {
            title: metric.title.clone(),
            caption: describe_endpoints(&metric.points),
            data: build_time_series(history, metric.points.clone(), &[], None),
        })
        .collect();
    let omission = describe_omission(metrics.len(), MAX_PLOTS, "plots");
    let table = TableBuilder::from_vec(metrics)
        .with_column("Figure", |metric| metric.title)
        .with_column("Oldest to newest", |metric| {
            draw_sparkline(history, &metric.points)
        })
        .with_column("First and last", |metric| {
            Line::from_text(describe_endpoints(&metric.points))
        })
        .build();
    let mut section = Section::new("Overall");
    section.add_table(Visibility::ExceptHtml, table);
    section.add_paragraph(
        Visibility::ExceptHtml,
        describe_omitted_runs(history, MAX_TIMELINE_WIDTH),
    );
    section.add_plots(plots);
    section.add_paragraph(Visibility::HtmlOnly, omission);
    section
}

fn list_metric_series(history: &History) -> Vec<MetricSeries<'_>> {
    let mut metrics = vec![MetricSeries {
        title: Line::from_text("pass rate"),
        points: collect_points(history, |run| run.summary.pass_rate.to_fraction()),
    }];
    for name in list_score_names(history) {
        metrics.push(MetricSeries {
            title: Line::from_code(name),
            points: collect_points(history, |run| run.scores.get(name).copied()),
        });
    }
    metrics.retain(|metric| !metric.points.is_empty());
    metrics
}

fn collect_points(
    history: &History,
    get_value: impl Fn(&HistoryRun) -> Option<f64>,
) -> Vec<MeanPoint> {
    history
        .runs
        .iter()
        .filter_map(|run| {
            Some(MeanPoint {
                run_number: run.number,
                value: get_value(run)?,
            })
        })
        .collect()
}

fn describe_endpoints(points: &[MeanPoint]) -> String {
    let Some((first, last)) = points.first().zip(points.last()) else {
        return String::new();
    };
    format!(
        "{} in run {}, {} in run {}",
        format_decimal(first.value),
        first.run_number,
        format_decimal(last.value),
        last.run_number
    )
}
