//! A titled text of one run or of both, clipped and marked for display.

use evalcmp_model::{Paired, RunSide};

use super::text_diff::{Segment, clip_text, diff_texts};

pub(crate) struct ComparedText<'a> {
    pub(crate) title: &'a str,
    pub(crate) content: TextContent<'a>,
}

pub(crate) enum TextContent<'a> {
    /// The text is equal in both runs.
    Shared(Vec<Segment<'a>>),
    /// Only this run has the text.
    OneSided(RunSide, Vec<Segment<'a>>),
    Different(Paired<Vec<Segment<'a>>>),
}

impl<'a> TextContent<'a> {
    /// Returns `None` if neither run has a text.
    pub(crate) fn new(texts: Paired<Option<&'a str>>, max_chars: usize) -> Option<Self> {
        Some(match (texts.baseline, texts.current) {
            (Some(baseline), Some(current)) if baseline == current => {
                Self::Shared(clip_text(current, max_chars))
            }
            (Some(baseline), Some(current)) => {
                Self::Different(diff_texts(Paired::new(baseline, current), max_chars))
            }
            (Some(text), None) => Self::OneSided(RunSide::Baseline, clip_text(text, max_chars)),
            (None, Some(text)) => Self::OneSided(RunSide::Current, clip_text(text, max_chars)),
            (None, None) => return None,
        })
    }

    /// Returns the text of `side`, if that run has one.
    pub(crate) fn get_segments(&self, side: RunSide) -> Option<&[Segment<'a>]> {
        match self {
            Self::Shared(segments) => Some(segments),
            Self::OneSided(owner, segments) => (*owner == side).then_some(segments),
            Self::Different(segments) => Some(&segments[side]),
        }
    }
}
