//! Figures that summarize two runs. None of them decides the gate.
//!
//! A figure that compares the runs omits the checks that are modified, are ungraded in one run or lost
//! coverage, and counts them.

mod check_order;
mod difference;
mod kind_counts;
mod pass_rate;
mod run_summary;
mod scores;
mod settings;
mod slices;
mod usage;

pub(crate) use self::check_order::build_check_sort_key;
pub(crate) use self::difference::summarize_differences;
pub use self::difference::{CheckDifference, PairedDifference};
pub use self::kind_counts::KindCounts;
pub use self::pass_rate::PassRate;
pub use self::run_summary::RunSummary;
pub use self::scores::ScoreSummary;
pub(crate) use self::scores::summarize_scores;
pub use self::settings::SettingChange;
pub(crate) use self::settings::{find_setting_changes, find_setting_text_changes};
pub(crate) use self::slices::SliceSummarizer;
pub use self::slices::{MeanChange, Slice, SliceFigures, SliceScore, SliceStatus};
pub use self::usage::{MetricUsage, SideUsage, Usage};
pub(crate) use self::usage::{Sum, get_known_amount, is_completed_trial, summarize_usage};
pub use crate::error::get_metric_name;
pub use crate::stats::{Distribution, Estimate, Interval};
