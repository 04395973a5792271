//! Numbers that a producer wrote as text.

/// Parses a number with a decimal point or a decimal comma.
///
/// Returns `None` for `1,000`, in which the comma may separate thousands.
pub(crate) fn parse_decimal(text: &str) -> Option<f64> {
    let text = text.trim();
    let Some((integer, fraction)) = text.split_once(',') else {
        return text.parse().ok();
    };
    let digits = integer.trim_start_matches(['+', '-']);
    let may_be_grouped = fraction.len() == 3 && digits.len() <= 3 && !digits.starts_with('0');
    if may_be_grouped || digits.is_empty() || fraction.is_empty() {
        return None;
    }
    format!("{integer}.{fraction}").parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimal_comma_is_read_unless_it_may_separate_thousands() {
        assert_eq!(parse_decimal(" 0.85 "), Some(0.85));
        assert_eq!(parse_decimal("0,850"), Some(0.85));
        assert_eq!(parse_decimal("-12,5"), Some(-12.5));
        for text in ["1,000", "1,2,3", "1.000,5", "5,", "n/a"] {
            assert_eq!(parse_decimal(text), None, "{text}");
        }
    }
}
