//! The content of an expanded finding: the case's texts, and the attempts of both runs in pairs.

use std::collections::BTreeMap;

use evalcmp_diff::{Change, Edit, EditScope, Excerpt};
use evalcmp_model::{CaseText, NamedText, Paired, RunSide, Trial};

use super::attempt_group::{AttemptGroup, group_attempts};
use super::compared_text::{ComparedText, TextContent};
use super::tool_calls::{ToolCallRow, align_tool_calls};

/// How much of a finding is displayed.
#[derive(Clone, Copy)]
pub(crate) struct DetailLimits {
    /// The length of the question and of the outputs of the first pair of attempts.
    primary_chars: usize,
    /// The length of every other text.
    secondary_chars: usize,
    pair_count: usize,
    tool_call_count: usize,
}

impl DetailLimits {
    pub(crate) const FULL: Self = Self {
        primary_chars: 3000,
        secondary_chars: 1000,
        pair_count: Excerpt::MAX_ATTEMPTS,
        tool_call_count: 100,
    };
    pub(crate) const COMPACT: Self = Self {
        primary_chars: 300,
        secondary_chars: 150,
        pair_count: 3,
        tool_call_count: 8,
    };
}

/// The texts of a case, with the parts of each joined.
pub(crate) struct FindingDetail<'a> {
    change: &'a Change,
    limits: DetailLimits,
    /// The named parts of the question in each run.
    fields: Paired<&'a [NamedText]>,
    questions: Paired<Option<String>>,
    expected_answers: Paired<Option<String>>,
    groups: Paired<Vec<AttemptGroup<'a>>>,
}

/// An attempt of each run, side by side.
pub(crate) struct AttemptPair<'a> {
    /// `None` for a run that lacks the check.
    pub(crate) groups: Paired<Option<&'a AttemptGroup<'a>>>,
    pub(crate) outputs: Option<TextContent<'a>>,
    /// What the displayed outputs cannot show.
    pub(crate) output_note: Option<&'static str>,
    pub(crate) max_evidence_chars: usize,
    pub(crate) tool_calls: Vec<ToolCallRow<'a>>,
    pub(crate) omitted_call_count: usize,
}

impl<'a> FindingDetail<'a> {
    /// Returns `None` if `change` has no excerpt.
    pub(super) fn new(change: &'a Change, limits: DetailLimits) -> Option<Self> {
        let excerpt = change.excerpt.as_deref()?;
        let texts: Paired<Option<&CaseText>> = excerpt.text.as_ref().map(Option::as_ref);
        Some(Self {
            change,
            limits,
            fields: texts.map(|text| text.map_or_default(|text| text.fields.as_slice())),
            questions: texts.map(|text| join_parts(&text?.input)),
            expected_answers: texts.map(|text| join_parts(&text?.expected)),
            groups: Paired::from_fn(|side| {
                change.sides()[side]
                    .map_or_default(|result| group_attempts(result, &excerpt.trials[side]))
            }),
        })
    }

    /// Lists the question and the expected answer, if a run recorded them.
    pub(crate) fn list_texts(&self) -> Vec<ComparedText<'_>> {
        let mut titled_values = self.list_question_parts();
        titled_values.push((
            "Expected",
            self.expected_answers.as_ref().map(Option::as_deref),
        ));
        let mut texts = Vec::new();
        for (title, values) in titled_values {
            if let Some(content) = TextContent::new(values, self.limits.primary_chars) {
                texts.push(ComparedText { title, content });
            }
        }
        texts
    }

    /// Lists the parts of the question by name, or the whole question if a run does not name them.
    fn list_question_parts(&self) -> Vec<(&str, Paired<Option<&str>>)> {
        let lacks_names = |side| self.questions[side].is_some() && self.fields[side].is_empty();
        if RunSide::BOTH.into_iter().any(lacks_names) {
            return vec![("Question", self.questions.as_ref().map(Option::as_deref))];
        }
        let mut parts: Vec<(&str, Paired<Option<&str>>)> = Vec::new();
        let mut indices_by_name = BTreeMap::new();
        for side in RunSide::BOTH {
            for field in self.fields[side] {
                let index = *indices_by_name.entry(&field.name).or_insert(parts.len());
                if index == parts.len() {
                    parts.push((&field.name, Paired::default()));
                }
                parts[index].1[side] = Some(&field.text);
            }
        }
        parts
    }

    /// Whether the case was edited although its retained texts are equal.
    pub(crate) fn has_hidden_edit(&self) -> bool {
        let is_case_edit =
            self.change.edit.as_deref().and_then(Edit::scope) == Some(EditScope::Case);
        is_case_edit
            && self.questions.current.is_some()
            && self.fields.baseline == self.fields.current
            && self.questions.baseline == self.questions.current
            && self.expected_answers.baseline == self.expected_answers.current
    }

    fn count_pairs(&self) -> usize {
        let group_count = self.groups.baseline.len().max(self.groups.current.len());
        group_count.min(self.limits.pair_count)
    }

    /// Pairs the representative attempts first, and then the others in order. A run with fewer distinct
    /// attempts repeats its representative.
    pub(crate) fn list_pairs(&self) -> Vec<AttemptPair<'_>> {
        let mut pairs = Vec::new();
        for pair_index in 0..self.count_pairs() {
            let groups = self
                .groups
                .as_ref()
                .map(|groups| groups.get(pair_index).or(groups.first()));
            let trials = groups.map(|group| group?.trial);
            let max_chars = if pair_index == 0 {
                self.limits.primary_chars
            } else {
                self.limits.secondary_chars
            };
            let outputs = TextContent::new(trials.map(|trial| trial?.output()), max_chars);
            let calls = trials.map(|trial| trial.map_or_default(Trial::tool_calls));
            let mut tool_calls = align_tool_calls(calls, self.limits.secondary_chars);
            let omitted_call_count = tool_calls.len().saturating_sub(self.limits.tool_call_count);
            tool_calls.truncate(self.limits.tool_call_count);
            pairs.push(AttemptPair {
                tool_calls,
                omitted_call_count,
                groups,
                output_note: describe_outputs(trials, outputs.as_ref()),
                outputs,
                max_evidence_chars: self.limits.secondary_chars,
            });
        }
        pairs
    }

    /// Counts the attempts of both runs that are in no pair.
    pub(crate) fn count_omitted_attempts(&self) -> usize {
        let mut omitted_count = 0;
        for side in RunSide::BOTH {
            let total_count = self.change.sides()[side].map_or(0, |result| result.attempts.len());
            let listed_groups = self.groups[side].iter().take(self.count_pairs());
            omitted_count += total_count
                - listed_groups
                    .map(AttemptGroup::count_attempts)
                    .sum::<usize>();
        }
        omitted_count
    }
}

/// Compares the digests of the whole outputs, because the retained text may be truncated, redacted or absent.
fn describe_outputs(
    trials: Paired<Option<&Trial>>,
    outputs: Option<&TextContent>,
) -> Option<&'static str> {
    let digests = trials.map(|trial| trial?.output_digest()).transpose()?;
    if digests.baseline == digests.current {
        return Some("These attempts have the same output.");
    }
    match outputs {
        Some(TextContent::Different(_)) => None,
        Some(TextContent::Shared(_)) => {
            Some("The outputs differ, but only in a part that was not retained.")
        }
        Some(TextContent::OneSided(..)) => {
            Some("The outputs differ. The text of one was not retained.")
        }
        None => Some("The outputs differ. Their text was not retained."),
    }
}

/// Joins `parts` with line breaks. Returns `None` if there are none.
fn join_parts(parts: &[String]) -> Option<String> {
    (!parts.is_empty()).then(|| parts.join("\n"))
}
