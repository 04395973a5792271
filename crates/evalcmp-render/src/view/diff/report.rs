//! Assembles the view of a comparison.

use evalcmp_diff::Diff;

use super::attributes::build_attributes_section;
use super::findings::{build_changes_section, build_failure_section};
use super::generalization::build_generalization_section;
use super::inputs::build_inputs_section;
use super::policy::build_pending_policy_section;
use super::requirements::build_requirements_section;
use super::runs::build_runs_section;
use super::scores::build_scores_section;
use super::slices::build_slices_section;
use super::statistics::build_statistics_section;
use super::suites::build_suites_section;
use super::summary::build_summary_section;
use super::usage::build_usage_section;
use super::warnings::build_warnings_section;
use crate::command_line::CommandLine;
use crate::messages;
use crate::view::finding::{FindingScope, FindingTable};
use crate::view::report::View;

impl<'a> From<&'a Diff> for View<'a> {
    fn from(diff: &'a Diff) -> Self {
        Self::from_command(diff, &CommandLine::default())
    }
}

impl<'a> View<'a> {
    /// Creates the view of `diff`, whose next steps repeat the arguments of `command`.
    pub fn from_command(diff: &'a Diff, command: &CommandLine) -> Self {
        let mut explanations = Vec::from_iter(messages::describe_rerun_noise(diff));
        explanations.extend(messages::list_caveats(diff));
        explanations.extend(
            diff.reasons
                .iter()
                .map(|reason| messages::describe_failure_reason(reason, diff)),
        );
        explanations.extend(messages::describe_common_causes(diff));
        Self {
            status: messages::get_verdict_status(diff),
            verdict: messages::describe_verdict(diff),
            explanations,
            next_steps: messages::list_next_steps(diff, command),
            blockers: Some(FindingTable::new(diff, FindingScope::Blocking)),
            full_output_name: "diff.json",
            sections: vec![
                build_pending_policy_section(diff),
                build_runs_section(diff),
                build_warnings_section(diff),
                build_summary_section(diff),
                build_slices_section(diff),
                build_changes_section(diff),
                build_failure_section(diff),
                build_statistics_section(diff),
                build_requirements_section(diff),
                build_scores_section(diff),
                build_generalization_section(diff),
                build_usage_section(diff),
                build_suites_section(diff),
                build_attributes_section(diff),
                build_inputs_section(diff),
            ],
        }
    }
}
