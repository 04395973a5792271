//! Error output. The library names settings, and the `help:` line added here names the flag or command to use.

use std::ffi::OsString;

use clap::{Args, Command};
use evalcmp::model::Metric;
use evalcmp::ranking::{OmissionCause, RankError};
use evalcmp::{
    CompareError, Error, FileError, GitError, Limit, LoadErrorCause, NothingGradedCause,
    PartialOptions, SettingRequirement, TableError,
};

use crate::console;
use crate::error::CliError;
use crate::table_suggestion::format_command;

/// Prints `error`, which the command line `args` caused.
pub(crate) fn print_error(error: &CliError, args: &[OsString]) {
    console::print_status(&format!("error: {error}"));
    if let CliError::Library(error) = error
        && let Some(help) = format_help(error)
    {
        console::print_status(&format!("help: {help}"));
    }
    if let CliError::Library(Error::Load(error)) = error
        && let Some(mapping) = error.get_suggested_mapping()
    {
        console::print_status(
            "help: This command guesses the columns from their names and types. Check it, and then run it:",
        );
        console::print_status(&format!("  {}", format_command(args, mapping)));
    }
}

fn format_help(error: &Error) -> Option<String> {
    let help = match error {
        Error::Compare(error) => return format_compare_help(error),
        Error::Rank(error) => return format_rank_help(error),
        Error::File(FileError::Read { .. }) => "Check the path, and that the file is UTF-8 text.",
        Error::File(FileError::Write { .. }) => {
            "Check the path, its permissions and the free disk space."
        }
        Error::StdinUsedTwice => "Pass a file instead of one of them.",
        Error::MissingTiming => "Omit `--with-timing`, or make the evaluation record durations.",
        Error::UnfinishedBaseline { .. } | Error::PruneUnfinishedRun { .. } => {
            "Run the evaluation to completion."
        }
        Error::BaselineMostlyErrors { .. } => {
            "Fix the errors that `evalcmp show` lists, and run the evaluation again."
        }
        Error::Load(error) => return format_load_help(error.cause()),
        Error::Git(error) => return format_git_help(error),
        Error::EmptyHistory => "Check `--suite`, `--model`, `--case` and `--where`.",
        Error::HistoryPageConflict { .. } | Error::RankingPageConflict { .. } => {
            "Pass another directory to `--output`."
        }
        _ => return None,
    };
    Some(help.to_owned())
}

fn format_load_help(cause: &LoadErrorCause) -> Option<String> {
    let help = match cause {
        LoadErrorCause::FormatMismatch { detected, .. } => {
            &format!("Omit `--format`, or pass `--format {detected}`.")
        }
        LoadErrorCause::MixedFormats { .. } => {
            "With `--format`, only the files of that format are read."
        }
        LoadErrorCause::Table(TableError::InvalidText) => {
            "For a CSV file from Excel in a Western European language, pass `--encoding windows-1252`."
        }
        LoadErrorCause::Table(TableError::MissingColumn { setting, .. }) => &format!(
            "The name comes from `--{setting}`, from `[table]` in the policy file, or from the snapshot."
        ),
        LoadErrorCause::Table(TableError::UnknownColumns(table))
            if table.suggested_mapping.is_none() =>
        {
            "Pass `--case-column NAME --check-column NAME`."
        }
        LoadErrorCause::Limit(Limit::RunMemory) => "`--no-text` retains no evidence or output.",
        LoadErrorCause::UnknownReference { .. } | LoadErrorCause::AmbiguousReference { .. } => {
            "`evalcmp history PATH` lists the runs."
        }
        _ => return None,
    };
    Some(help.to_owned())
}

fn format_rank_help(error: &RankError) -> Option<String> {
    let help = match error {
        RankError::Policy(error) => return format_compare_help(error),
        RankError::IncompatibleRuns { source, .. } => return format_compare_help(source),
        RankError::TooFewSystems { .. } => {
            "Pass one file for each system, or a file with several models, providers or prompts."
        }
        RankError::MixedDirections { .. } => "Choose one of them with `--check`.",
        RankError::NothingShared { cause, .. } => match cause {
            OmissionCause::Absent => {
                "Pass runs of the same task and cases. Pass the shards of one run as their directory."
            }
            OmissionCause::Modified => {
                "If the difference is what you are testing, pass `--ignore-edits case` or `--ignore-edits grader`."
            }
            OmissionCause::Ungraded => {
                "Check `--metric`, and the errors that `evalcmp show` lists."
            }
            OmissionCause::Advisory => "Name the checks to rank by with `--check`.",
            OmissionCause::Excluded => "Check `--only`, `--exclude` and `--where`.",
        },
        _ => return None,
    };
    Some(help.to_owned())
}

fn format_git_help(error: &GitError) -> Option<String> {
    let help = match error {
        GitError::Spawn(_) | GitError::CommandFailed { .. } => {
            "`--base-ref` and `--policy-ref` need the git program, and a working directory in a git repository."
        }
        GitError::UnknownRevision { .. } => {
            "A shallow clone may lack the commit. Fetch it with `git fetch --depth 1 origin REF`."
        }
        GitError::BaselineOutsideRepository { .. } => {
            "Use `--policy-ref` to read only the policy from the revision."
        }
        GitError::MissingBaseline { path, .. } => {
            return Some(format!(
                "To create the first baseline, run `evalcmp snapshot RUN -o {}` and merge that file, \
                 or pass `--allow-new-baseline`. \
                 If the baseline is not kept in git, use `--policy-ref` instead of `--base-ref`.",
                path.display()
            ));
        }
        GitError::DeletedBaseline { .. } => {
            "Restore the file, or remove the CI job in the same change."
        }
        GitError::MissingSettingFile { .. } => {
            "Merge the file before a setting names it, or keep it outside the repository."
        }
        GitError::UnresolvedLink { .. } | GitError::Submodule { .. } => {
            "Commit the file itself to this repository, or pass a path outside the repository."
        }
        _ => return None,
    };
    Some(help.to_owned())
}

fn format_compare_help(error: &CompareError) -> Option<String> {
    let help = match error {
        CompareError::Formats { .. } => {
            "Compare two results of one tool, in the same export format."
        }
        CompareError::Tasks { .. } => {
            "Give two runs of the same task. If it was renamed, make a new baseline."
        }
        CompareError::NothingGraded {
            cause: NothingGradedCause::CasesExcluded,
            ..
        } => "Set the patterns with `--only` and `--exclude`, or in the policy file.",
        CompareError::TooManyImpliedAttempts { .. } => {
            "Fix the errors that `evalcmp show` lists, or compare fewer cases with `--only`."
        }
        CompareError::UnmetRequirement {
            setting,
            requirement,
        } => {
            let flag = match requirement {
                SettingRequirement::NoiseAwareGate => "--gate noise-aware",
                SettingRequirement::Split => "--held-out SPLIT",
                SettingRequirement::Manifest => "--cases MANIFEST",
                SettingRequirement::RegressionCase | SettingRequirement::FailToPassCase => {
                    return None;
                }
            };
            return Some(format!(
                "On the command line, `--{setting}` needs `{flag}`."
            ));
        }
        CompareError::InvalidSetting { setting, .. } => return Some(format_setting_help(setting)),
        CompareError::Rerun { .. } => {
            "Run both sides again without a cache, each with its own system, and give the baseline's rerun first."
        }
        CompareError::NoLossInSlice { .. } => "`evalcmp diff` lists the slices and their changes.",
        CompareError::SystemNotUnique { .. } => "`evalcmp show RUN` lists the systems.",
        CompareError::NoBlockingMatch { .. } => "`evalcmp diff` lists the changes that block.",
        CompareError::MissingCostMetric {
            metric: Metric::Duration,
        }
        | CompareError::IncompleteCostMetric {
            metric: Metric::Duration,
            ..
        } => {
            "Both runs must record durations. A snapshot keeps them if it is saved with `evalcmp snapshot --with-timing`."
        }
        CompareError::MissingCostMetric { .. } | CompareError::IncompleteCostMetric { .. } => {
            "Save a snapshot with `--with-usage`, or choose another metric with `--cost-metric`; \
             turns and tool calls need `--transcript-metrics`."
        }
        CompareError::ZeroBaselineCost { .. } => "Choose another metric with `--cost-metric`.",
        _ => return None,
    };
    Some(help.to_owned())
}

fn format_setting_help(setting: &str) -> String {
    let settings = PartialOptions::augment_args(Command::default());
    if settings
        .get_arguments()
        .any(|arg| arg.get_long() == Some(setting))
    {
        format!("Set it with `--{setting}`, or as `{setting}` in the policy file.")
    } else {
        format!("Correct `{setting}` in the `[[check]]` rule of the policy file.")
    }
}
