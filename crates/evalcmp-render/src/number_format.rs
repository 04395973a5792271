//! The formats of numbers and hashes that all views share.

use evalcmp_diff::AttemptCounts;
use evalcmp_diff::summary::{Distribution, Interval};
use evalcmp_model::text::{format_count, format_decimal, take_chars};

const COMMIT_CHARS: usize = 10;
/// A smaller probability is shown as this bound.
pub(crate) const MIN_SHOWN_PROBABILITY: f64 = 1e-6;

pub(crate) fn abbreviate_commit(commit: &str) -> &str {
    take_chars(commit, COMMIT_CHARS)
}

/// Formats 0.5 as `50.0%`.
pub(crate) fn format_percent(fraction: f64) -> String {
    format!("{:.1}%", 100.0 * fraction)
}

/// Formats a pass rate with its counts, as in `50.0% (1/2)`.
pub(crate) fn format_pass_rate(rate: f64, passed_count: u64, assessed_count: u64) -> String {
    format!("{} ({passed_count}/{assessed_count})", format_percent(rate))
}

/// Formats a difference of two fractions in percentage points, as in `+12.5`.
pub(crate) fn format_points(difference: f64) -> String {
    // Adding zero turns -0.0 into 0.0.
    format!("{:+.1}", (1000.0 * difference).round() / 10.0 + 0.0)
}

/// Formats the interval of a difference in percentage points, as in `-2.0 to +12.5`.
pub(crate) fn format_points_interval(Interval { lower, upper }: Interval) -> String {
    format!("{} to {}", format_points(lower), format_points(upper))
}

/// Formats a decimal with an explicit sign, unless it rounds to zero.
pub(crate) fn format_signed(value: f64) -> String {
    let digits = format_decimal(value);
    if digits.starts_with('-') || digits == "0" {
        digits
    } else {
        format!("+{digits}")
    }
}

/// Formats the interval of a difference in score, as in `-0.2 to +0.1`.
pub(crate) fn format_signed_interval(Interval { lower, upper }: Interval) -> String {
    format!("{} to {}", format_signed(lower), format_signed(upper))
}

/// Formats a p-value with its relation, as in `= 0.03` or `< 1e-6`.
pub(crate) fn format_p_value(p_value: f64) -> String {
    if p_value < MIN_SHOWN_PROBABILITY {
        format!("< {MIN_SHOWN_PROBABILITY:e}")
    } else {
        format!("= {}", format_two_significant_digits(p_value))
    }
}

/// Formats a positive `value` below 100, without trailing zeros.
pub(crate) fn format_two_significant_digits(value: f64) -> String {
    let decimals = (1.0 - value.log10().floor()).clamp(0.0, 8.0) as usize;
    let digits = format!("{value:.decimals$}");
    if decimals == 0 {
        return digits;
    }
    digits
        .trim_end_matches('0')
        .trim_end_matches('.')
        .to_owned()
}

/// Formats the median and the 5th and 95th percentiles, as in `0.5 (0.1 to 0.9)`.
pub(crate) fn format_percentiles(distribution: &Distribution) -> String {
    format!(
        "{} ({} to {})",
        format_decimal(distribution.median),
        format_decimal(distribution.p5),
        format_decimal(distribution.p95)
    )
}

/// Formats `passed/assessed`, or the mean score if there are no verdicts, followed by any errors or skips.
pub(crate) fn format_attempt_counts(counts: &AttemptCounts) -> String {
    let result = match counts.mean_score {
        Some(mean) if counts.verdict_count == 0 => format_decimal(mean),
        _ => format!("{}/{}", counts.pass_count, counts.verdict_count),
    };
    if counts.error_count() > 0 {
        format!(
            "{result} ({})",
            format_count(counts.error_count() as usize, "error")
        )
    } else if counts.graded_count() == 0 {
        format!("{result} (skipped)")
    } else {
        result
    }
}

/// Formats the number of compared cases, and the number that were not comparable if there are any.
pub(crate) fn format_case_count(case_count: usize, incomparable_count: usize) -> String {
    if incomparable_count == 0 {
        case_count.to_string()
    } else {
        format!("{case_count} ({incomparable_count} left out)")
    }
}

/// Formats a clause such as `; 2 checks left out as not comparable`. It is empty if `count` is zero.
pub(crate) fn format_incomparable_clause(count: usize, noun: &str) -> String {
    if count == 0 {
        return String::new();
    }
    format!("; {} left out as not comparable", format_count(count, noun))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn probability_has_two_significant_digits() {
        let actual = [
            0.4424779,
            0.030427632,
            1.0,
            20.0,
            100.0 * MIN_SHOWN_PROBABILITY,
        ]
        .map(format_two_significant_digits);
        assert_eq!(actual, ["0.44", "0.03", "1", "20", "0.0001"]);
    }
}
