//! One execution of a case: its output and its resource usage.

use crate::digest::Digest;
use crate::number::FiniteF64;

/// A resource that a trial consumes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Metric {
    /// Money, as the producer recorded it.
    Cost,
    /// Input and output tokens together.
    Tokens,
    /// Generated assistant turns.
    Turns,
    /// Tool calls in those turns.
    ToolCalls,
    /// All messages of the transcript.
    Messages,
    /// Executions that ended in an error and were retried.
    ErrorRetries,
    /// Seconds.
    Duration,
}

impl Metric {
    /// Every metric, in the order that reports list them.
    pub const ALL: [Self; 7] = [
        Self::Cost,
        Self::Tokens,
        Self::Duration,
        Self::Turns,
        Self::ToolCalls,
        Self::Messages,
        Self::ErrorRetries,
    ];
}

/// One execution of a case.
#[derive(Clone, Debug)]
pub struct Trial(Storage);

/// The formats with the most trials record either an output or a duration, which takes only 16 bytes.
#[derive(Clone, Debug)]
enum Storage {
    Output(Header, Option<Digest>),
    Duration(Header, FiniteF64),
    Detailed(Header, Box<TrialDetail>),
}

/// Packed, which leaves space for the tag of [`Storage`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(Rust, packed(2))]
struct Header {
    index: u32,
    is_cached: bool,
}

/// Everything that a trial can record.
#[derive(Clone, Debug, Default)]
pub(crate) struct TrialDetail {
    usage: [Option<FiniteF64>; Metric::ALL.len()],
    output_digest: Option<Digest>,
    pub(crate) output: Option<Box<str>>,
    pub(crate) tool_calls: Box<[String]>,
}

impl Default for Trial {
    fn default() -> Self {
        Self::new(0)
    }
}

// A trial whose text was removed keeps its detailed storage.
impl PartialEq for Trial {
    fn eq(&self, other: &Self) -> bool {
        self.header() == other.header()
            && self.output_digest() == other.output_digest()
            && self.output() == other.output()
            && self.tool_calls() == other.tool_calls()
            && Metric::ALL
                .into_iter()
                .all(|metric| self.get_usage(metric) == other.get_usage(metric))
    }
}

impl Trial {
    pub(crate) fn new(index: u32) -> Self {
        let is_cached = false;
        Self(Storage::Output(Header { index, is_cached }, None))
    }

    /// The index within the case, from 0.
    #[inline]
    pub fn index(&self) -> u32 {
        self.header().index
    }

    /// Whether the output was served from a cache. Cached repeats count once in statistics.
    #[inline]
    pub fn is_cached(&self) -> bool {
        self.header().is_cached
    }

    /// The digest of the output, which shows when one output got two verdicts.
    #[inline]
    pub fn output_digest(&self) -> Option<Digest> {
        match &self.0 {
            Storage::Output(_, digest) => *digest,
            Storage::Duration(..) => None,
            Storage::Detailed(_, detail) => detail.output_digest,
        }
    }

    /// The output, if text was retained.
    pub fn output(&self) -> Option<&str> {
        self.detail()?.output.as_deref()
    }

    /// The tool calls of an agent in order, each with its arguments, if text was retained.
    pub fn tool_calls(&self) -> &[String] {
        self.detail().map_or(&[], |detail| &detail.tool_calls)
    }

    /// Returns the amount of `metric` that the trial used. `None` is unknown, never zero.
    #[inline]
    pub fn get_usage(&self, metric: Metric) -> Option<f64> {
        match &self.0 {
            Storage::Output(..) => None,
            Storage::Duration(_, seconds) => (metric == Metric::Duration).then(|| seconds.get()),
            Storage::Detailed(_, detail) => detail.usage[metric as usize].map(FiniteF64::get),
        }
    }

    /// Records usage. An amount that is absent, negative or not finite changes nothing.
    #[inline]
    pub fn set_usage(&mut self, metric: Metric, amount: impl Into<Option<f64>>) -> &mut Self {
        let amount = amount.into().filter(|amount| *amount >= 0.0);
        if let Some(amount) = amount.and_then(FiniteF64::new) {
            match self.0 {
                Storage::Output(header, None) | Storage::Duration(header, _)
                    if metric == Metric::Duration =>
                {
                    self.0 = Storage::Duration(header, amount);
                }
                _ => self.get_or_insert_detail().usage[metric as usize] = Some(amount),
            }
        }
        self
    }

    /// Records the output's digest, and the text to show for it if any is to be kept.
    #[inline]
    pub fn set_output(&mut self, digest: Digest, text: Option<String>) -> &mut Self {
        match &mut self.0 {
            Storage::Output(_, stored_digest) if text.is_none() => *stored_digest = Some(digest),
            _ => {
                let detail = self.get_or_insert_detail();
                detail.output_digest = Some(digest);
                detail.output = text.map(Box::from).or(detail.output.take());
            }
        }
        self
    }

    /// Records the text of the tool calls.
    pub fn set_tool_calls(&mut self, tool_calls: Vec<String>) -> &mut Self {
        if !tool_calls.is_empty() {
            self.get_or_insert_detail().tool_calls = tool_calls.into();
        }
        self
    }

    /// Records whether the output was served from a cache.
    pub fn set_cached(&mut self, cached: bool) -> &mut Self {
        self.header_mut().is_cached = cached;
        self
    }

    pub(crate) fn set_index(&mut self, index: u32) {
        self.header_mut().index = index;
    }

    pub(crate) fn detail(&self) -> Option<&TrialDetail> {
        match &self.0 {
            Storage::Detailed(_, detail) => Some(detail),
            Storage::Output(..) | Storage::Duration(..) => None,
        }
    }

    pub(crate) fn detail_mut(&mut self) -> Option<&mut TrialDetail> {
        match &mut self.0 {
            Storage::Detailed(_, detail) => Some(detail),
            Storage::Output(..) | Storage::Duration(..) => None,
        }
    }

    fn get_or_insert_detail(&mut self) -> &mut TrialDetail {
        if self.detail().is_none() {
            let mut detail = Box::<TrialDetail>::default();
            detail.output_digest = self.output_digest();
            detail.usage[Metric::Duration as usize] =
                self.get_usage(Metric::Duration).and_then(FiniteF64::new);
            self.0 = Storage::Detailed(self.header(), detail);
        }
        self.detail_mut().expect("the storage is detailed")
    }

    #[inline]
    fn header(&self) -> Header {
        let (Storage::Output(header, _)
        | Storage::Duration(header, _)
        | Storage::Detailed(header, _)) = self.0;
        header
    }

    fn header_mut(&mut self) -> &mut Header {
        let (Storage::Output(header, _)
        | Storage::Duration(header, _)
        | Storage::Detailed(header, _)) = &mut self.0;
        header
    }
}

const _: () = assert!(size_of::<Trial>() == 16);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn output_and_duration_are_kept_in_either_order() {
        let digest = Digest::from_content("answer");
        let mut first = Trial::new(7);
        first
            .set_cached(true)
            .set_output(digest, None)
            .set_usage(Metric::Duration, 1.5);
        let mut second = Trial::new(7);
        second
            .set_usage(Metric::Duration, 1.5)
            .set_output(digest, None)
            .set_cached(true);
        for trial in [first, second] {
            assert_eq!((trial.index(), trial.is_cached()), (7, true));
            assert_eq!(trial.output_digest(), Some(digest));
            assert_eq!(trial.get_usage(Metric::Duration), Some(1.5));
            assert_eq!(trial.get_usage(Metric::Cost), None);
        }
    }

    #[test]
    fn trial_whose_text_was_removed_equals_one_that_had_none() {
        let digest = Digest::from_content("answer");
        let mut with_text = Trial::new(0);
        with_text.set_output(digest, Some("answer".to_owned()));
        let mut without_text = Trial::new(0);
        without_text.set_output(digest, None);
        assert_ne!(with_text, without_text);
        with_text.detail_mut().unwrap().output = None;
        assert_eq!(with_text, without_text);
    }
}
