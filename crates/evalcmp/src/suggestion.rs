//! Suggestions for a misspelled key or value.

/// A candidate is suggested only if its Jaro-Winkler similarity to the input exceeds this value.
const MIN_SIMILARITY: f64 = 0.8;

/// Returns a sentence that names the candidate most similar to `input`, or lists all `candidates` if none is similar.
pub(crate) fn format_suggestion(input: &str, candidates: &[&str]) -> String {
    let compute_similarity = |candidate: &str| strsim::jaro_winkler(input, candidate);
    let best_match = candidates
        .iter()
        .max_by(|left, right| compute_similarity(left).total_cmp(&compute_similarity(right)));
    match best_match {
        Some(candidate) if compute_similarity(candidate) > MIN_SIMILARITY => {
            format!("Did you mean `{candidate}`?")
        }
        _ => format!("Expected one of: {}.", candidates.join(", ")),
    }
}
