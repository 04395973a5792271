//! The result of one check on one trial.

use std::sync::Arc;

use compact_str::CompactString;

use crate::number::FiniteF64;
use crate::outcome::Outcome;

/// Where a verdict comes from, which decides whether a threshold or a direction can change it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum VerdictSource {
    /// The producer recorded the verdict, or recorded that there is none. It never changes.
    #[default]
    Tool,
    /// It is derived from a letter or a boolean, which passes at 1 if higher is better.
    Value,
    /// It is derived from a number, which passes at or above the threshold if higher is better.
    Threshold,
}

/// The result of one check on one trial.
#[derive(Clone, Debug, PartialEq)]
pub struct Attempt(Storage);

/// A run has millions of attempts and few of them have text, so an attempt takes only 16 bytes.
#[derive(Clone, Debug, PartialEq)]
enum Storage {
    Plain(Header, Option<FiniteF64>),
    /// Shared, because a comparison copies the attempts of each check that changed.
    WithText(Header, Arc<AttemptDetail>),
}

/// Packed, which leaves space for the tag of [`Storage`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(Rust, packed(2))]
struct Header {
    index: u32,
    status: Status,
    verdict_source: VerdictSource,
}

/// An [`Outcome`] without its score and its label.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Status {
    Passed,
    Failed,
    Measured,
    Labelled,
    Skipped,
    Error,
}

/// The score and the text of an attempt that has text.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct AttemptDetail {
    score: Option<FiniteF64>,
    text: AttemptText,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct AttemptText {
    pub(crate) value: Option<CompactString>,
    pub(crate) evidence: Option<Box<str>>,
    /// The label of a labelled outcome, or else the label beside the verdict or the score.
    pub(crate) label: Option<Box<str>>,
}

impl From<Outcome<'_>> for Attempt {
    #[inline]
    fn from(outcome: Outcome) -> Self {
        let header = Header {
            index: 0,
            status: Status::Error,
            verdict_source: VerdictSource::Tool,
        };
        let mut attempt = Self(Storage::Plain(header, None));
        attempt.set_outcome(outcome);
        attempt
    }
}

impl Attempt {
    /// A pass or a fail.
    pub fn verdict(passed: bool) -> Self {
        Outcome::Judged {
            passed,
            score: None,
        }
        .into()
    }

    /// A verdict with a score. A score that is not finite makes the attempt an error.
    pub fn scored(passed: bool, score: f64) -> Self {
        FiniteF64::new(score).map_or_else(Self::error, |score| {
            Outcome::Judged {
                passed,
                score: Some(score),
            }
            .into()
        })
    }

    /// A score with no verdict. One that is not finite makes the attempt an error.
    pub fn measured(score: f64) -> Self {
        FiniteF64::new(score)
            .map_or(Outcome::Error, Outcome::Measured)
            .into()
    }

    /// A score that gets its verdict from the pass threshold.
    pub fn by_threshold(score: f64) -> Self {
        Self::measured(score).with_verdict_source(VerdictSource::Threshold)
    }

    /// The numeric value of a letter or a boolean. It passes at 1 and fails below.
    pub fn by_value(score: f64) -> Self {
        Self::scored(score >= 1.0, score).with_verdict_source(VerdictSource::Value)
    }

    /// Text with no order.
    pub fn labelled(label: impl Into<String>) -> Self {
        Outcome::Labelled(&label.into()).into()
    }

    /// An attempt that was not run.
    pub fn skipped() -> Self {
        Outcome::Skipped.into()
    }

    /// An attempt on which the system or the grader failed.
    pub fn error() -> Self {
        Outcome::Error.into()
    }

    /// Sets where the verdict comes from. An attempt with no score always has the source `Tool`.
    #[must_use]
    pub fn with_verdict_source(mut self, verdict_source: VerdictSource) -> Self {
        self.header_mut().verdict_source = if self.outcome().score().is_some() {
            verdict_source
        } else {
            VerdictSource::Tool
        };
        self
    }

    /// Sets the trial index. A builder does this for the attempts that it records.
    #[must_use]
    pub fn with_index(mut self, index: u32) -> Self {
        self.set_index(index);
        self
    }

    /// Adds the raw value that the producer wrote, such as the letter `I`.
    #[must_use]
    pub fn with_value(mut self, value: &str) -> Self {
        self.text_mut().value = Some(value.into());
        self
    }

    /// Adds a label beside the verdict or the score. A change to it is shown, but does not block.
    #[must_use]
    pub fn with_label(mut self, label: &str) -> Self {
        if self.header().status != Status::Labelled {
            self.text_mut().label = Some(label.into());
        }
        self
    }

    /// Adds the grader's reason or the error message.
    #[must_use]
    pub fn with_evidence(mut self, evidence: impl Into<String>) -> Self {
        let evidence = evidence.into();
        if !evidence.is_empty() {
            self.text_mut().evidence = Some(evidence.into());
        }
        self
    }

    /// The trial index, from 0. Attempts of one check that share an index are retries.
    #[inline]
    pub fn index(&self) -> u32 {
        self.header().index
    }

    /// The result.
    #[inline]
    pub fn outcome(&self) -> Outcome<'_> {
        let score = match &self.0 {
            Storage::Plain(_, score) => *score,
            Storage::WithText(_, detail) => detail.score,
        };
        match self.header().status {
            status @ (Status::Passed | Status::Failed) => Outcome::Judged {
                passed: status == Status::Passed,
                score,
            },
            Status::Measured => score.map_or(Outcome::Error, Outcome::Measured),
            Status::Labelled => Outcome::Labelled(self.get_stored_label().unwrap_or_default()),
            Status::Skipped => Outcome::Skipped,
            Status::Error => Outcome::Error,
        }
    }

    /// Where its verdict comes from.
    #[inline]
    pub fn verdict_source(&self) -> VerdictSource {
        self.header().verdict_source
    }

    /// The label beside the verdict or the score. [`Outcome::label`] is a label that stands alone.
    #[inline]
    pub fn label(&self) -> Option<&str> {
        self.get_stored_label()
            .filter(|_| self.header().status != Status::Labelled)
    }

    /// The raw value that the producer wrote, where that is not the score or the label.
    pub fn value(&self) -> Option<&str> {
        self.text()?.value.as_deref()
    }

    /// The grader's reason or the error message.
    pub fn evidence(&self) -> Option<&str> {
        self.text()?.evidence.as_deref()
    }

    pub(crate) fn set_index(&mut self, index: u32) {
        self.header_mut().index = index;
    }

    /// Replaces the result, and keeps the index, the verdict source and the text.
    #[inline]
    pub(crate) fn set_outcome(&mut self, outcome: Outcome) {
        let (status, score) = match outcome {
            Outcome::Judged { passed, score } if passed => (Status::Passed, score),
            Outcome::Judged { score, .. } => (Status::Failed, score),
            Outcome::Measured(score) => (Status::Measured, Some(score)),
            Outcome::Labelled(label) => {
                self.text_mut().label = Some(label.into());
                (Status::Labelled, None)
            }
            Outcome::Skipped => (Status::Skipped, None),
            Outcome::Error => (Status::Error, None),
        };
        self.header_mut().status = status;
        match &mut self.0 {
            Storage::Plain(_, stored_score) => *stored_score = score,
            Storage::WithText(_, detail) => Arc::make_mut(detail).score = score,
        }
    }

    #[inline]
    pub(crate) fn text(&self) -> Option<&AttemptText> {
        match &self.0 {
            Storage::Plain(..) => None,
            Storage::WithText(_, detail) => Some(&detail.text),
        }
    }

    /// Applies `edit` to the text, if there is any. Text that becomes empty is freed.
    pub(crate) fn update_text(&mut self, edit: impl FnOnce(&mut AttemptText)) {
        if let Storage::WithText(header, detail) = &mut self.0 {
            edit(&mut Arc::make_mut(detail).text);
            if detail.text == AttemptText::default() {
                self.0 = Storage::Plain(*header, detail.score);
            }
        }
    }

    fn text_mut(&mut self) -> &mut AttemptText {
        if let Storage::Plain(header, score) = self.0 {
            let text = AttemptText::default();
            self.0 = Storage::WithText(header, Arc::new(AttemptDetail { score, text }));
        }
        match &mut self.0 {
            Storage::WithText(_, detail) => &mut Arc::make_mut(detail).text,
            Storage::Plain(..) => unreachable!("the storage was just replaced"),
        }
    }

    #[inline]
    fn get_stored_label(&self) -> Option<&str> {
        self.text()?.label.as_deref()
    }

    #[inline]
    fn header(&self) -> Header {
        let (Storage::Plain(header, _) | Storage::WithText(header, _)) = self.0;
        header
    }

    #[inline]
    fn header_mut(&mut self) -> &mut Header {
        let (Storage::Plain(header, _) | Storage::WithText(header, _)) = &mut self.0;
        header
    }
}

const _: () = assert!(size_of::<Attempt>() == 16);
