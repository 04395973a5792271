//! The commented policy file.

use evalcmp::{Options, TableMapping};
use toml_writer::{ToTomlValue, TomlStringBuilder};

use super::run_profile::RunProfile;

const MAX_SUGGESTED_CHECK_RULES: usize = 5;

const HEADER: &str = "\
# The settings of evalcmp. Each top-level key is also a flag of `evalcmp diff --help`.
# In CI they are read from the target branch, so an edit takes effect once it is merged.";

const NOISE_AWARE_GATE: &str = "\
# A decrease blocks only if sampling noise does not explain it. `alpha` is the false-alarm rate.
gate = \"noise-aware\"
# alpha = 0.05
# With few attempts, one broken case can pass as noise, and the report asks for a rerun.
# This fails the gate if there are too few attempts to detect such a case.
# require-power = true";

const STRICT_GATE_WITH_REPEATS: &str = "\
# The attempts of each case agreed, so every decrease blocks.
# If reruns of an unchanged system differ, use \"noise-aware\".
gate = \"strict\"";

const STRICT_GATE: &str = "\
# Every decrease blocks, which suits a deterministic system. If reruns of an unchanged
# system differ, run each case several times, save the baseline again, and use \"noise-aware\".
gate = \"strict\"";

const THRESHOLD_COMMENT: &str = "\
# A score that has no verdict of its own passes at or above this value.
# After you change it, save the baseline again with `evalcmp snapshot`.";

const SCORE_DROP: &str = "\
# A score that gets worse by this much blocks, even if its verdict is unchanged.
# score-drop = 0.05";

const ERROR_SHARE: &str = "\
# The first result has errors. A new error is missing evidence, and blocks.
# This tolerates errors in a fraction of the attempts.
# max-error-share = 0.02";

const COST_GATE: &str = "\
# This limits the tokens or the cost of an attempt. After you set it, save the baseline again.
# max-cost-ratio = 1.2";

/// Returns a policy file with the reading settings of `options` and the gate that suits `profile`.
///
/// `is_threshold_guessed` is false if the user chose the threshold.
pub(crate) fn format_policy(
    options: &Options,
    profile: &RunProfile,
    is_threshold_guessed: bool,
) -> String {
    let mut sections = vec![HEADER.to_owned(), format_gate(profile)];
    if let Some(threshold) = options.policy.threshold {
        let request = if is_threshold_guessed {
            "# CONFIRM: the first result has fractional scores, and this threshold is a guess.\n"
        } else {
            ""
        };
        let value = threshold.to_toml_value();
        sections.push(format!("{request}{THRESHOLD_COMMENT}\nthreshold = {value}"));
    }
    sections.push(SCORE_DROP.to_owned());
    if profile.has_errors {
        sections.push(ERROR_SHARE.to_owned());
    }
    sections.push(COST_GATE.to_owned());
    sections.push(format_reading_settings(options));

    // In TOML, tables follow all top-level keys.
    sections.push(format_table(&options.table));
    for rule in &options.policy.renames {
        sections.push(format!(
            "# Some names contain the identity of an object, which changes on every run.\n\
             [[rename]]\nregex = '{}'\nreplace = '{}'\nscope = [\"case\", \"check\"]",
            rule.regex, rule.replacement,
        ));
    }
    for (name, range) in profile
        .unusual_score_ranges
        .iter()
        .take(MAX_SUGGESTED_CHECK_RULES)
    {
        sections.push(format!(
            "# CONFIRM: this check has scores from {} to {}. Higher is taken to be better, and\n\
             # `score-drop` is in its own units. This rule would suit a latency or a cost.\n\
             # [[check]]\n# match = {}\n# direction = \"lower\"\n# relative-score-drop = 0.2",
            range.start(),
            range.end(),
            quote_string(name),
        ));
    }
    sections.retain(|section| !section.is_empty());
    sections.join("\n\n") + "\n"
}

fn format_gate(profile: &RunProfile) -> String {
    match profile.varying_case_count {
        0 if profile.has_repeats => STRICT_GATE_WITH_REPEATS.to_owned(),
        0 => STRICT_GATE.to_owned(),
        count => format!(
            "# The attempts differed in {count} of the first result's cases.\n{NOISE_AWARE_GATE}"
        ),
    }
}

fn format_reading_settings(options: &Options) -> String {
    let mut lines = Vec::new();
    if let Some(format) = options.format {
        lines.push(format!("format = {}", quote_string(format.name())));
    }
    if !options.policy.lower_is_better.is_empty() {
        let patterns = options.policy.lower_is_better.iter().map(String::as_str);
        lines.push(format!("lower-is-better = {}", format_list(patterns)));
    }
    if options.transcript_metrics {
        lines.push("transcript-metrics = true".to_owned());
    }
    lines.join("\n")
}

fn format_table(mapping: &TableMapping) -> String {
    let mut settings = mapping.list_columns();
    settings.extend(mapping.encoding.as_deref().map(|name| ("encoding", name)));
    if settings.is_empty() {
        return String::new();
    }
    let mut lines = vec!["# How the result table is read.\n[table]".to_owned()];
    for entries in settings.chunk_by(|(key, _), (next_key, _)| key == next_key) {
        let (key, first_name) = entries[0];
        let value = match entries {
            [_] => quote_string(first_name),
            _ => format_list(entries.iter().map(|(_, name)| *name)),
        };
        lines.push(format!("{key} = {value}"));
    }
    lines.join("\n")
}

fn format_list<'a>(texts: impl Iterator<Item = &'a str>) -> String {
    format!("[{}]", Vec::from_iter(texts.map(quote_string)).join(", "))
}

/// The result is one line, so it cannot end a comment.
fn quote_string(text: &str) -> String {
    TomlStringBuilder::new(text).as_basic().to_toml_value()
}
