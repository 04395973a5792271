//! Compares two texts word by word, and clips them around their differences.

use std::borrow::Cow;

use evalcmp_model::text::take_chars;
use evalcmp_model::{Paired, RunSide};
use similar::algorithms::IdentifyDistinct;
use similar::{Algorithm, DiffOp, DiffTag, capture_diff};
use unicode_segmentation::UnicodeSegmentation;

/// The compared part of a text is at most this many times as long as the displayed part, which bounds the time.
const WINDOW_FACTOR: usize = 3;
/// The characters that are kept on each side of a difference.
const CONTEXT_CHARS: usize = 100;
/// Equal text of at most this length joins the differences around it.
const MAX_JOINING_BYTES: usize = 2;
/// Texts longer than this are not marked if they have less than `MIN_SHARED_FRACTION` in common.
const MAX_ALWAYS_MARKED_BYTES: usize = 240;
const MIN_SHARED_FRACTION: f64 = 0.35;

/// A part of a displayed text.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Segment<'a> {
    Plain(&'a str),
    /// Text that the other run does not have.
    Changed(Cow<'a, str>),
    /// The number of characters that are not displayed.
    Omitted(usize),
}

/// A part of both texts that is either equal or different throughout.
#[derive(Clone, Copy)]
struct Hunk {
    is_equal: bool,
    byte_counts: Paired<usize>,
}

/// Returns `text`, without its middle if it is longer than `max_chars`.
pub(crate) fn clip_text(text: &str, max_chars: usize) -> Vec<Segment<'_>> {
    let tail_chars = max_chars / 3;
    clip_middle(text, max_chars - tail_chars, tail_chars, Segment::Plain)
}

/// Marks the differences between `texts`, and clips each to about `max_chars` characters around them.
pub(crate) fn diff_texts(texts: Paired<&str>, max_chars: usize) -> Paired<Vec<Segment<'_>>> {
    let hunks = find_hunks(texts, WINDOW_FACTOR * max_chars);
    if is_rewritten(&hunks) {
        return texts.map(|text| clip_text(text, max_chars));
    }
    let needs_clipping = texts
        .iter()
        .any(|text| text.chars().nth(max_chars).is_some());
    let mut remainders = texts;
    let mut segments: Paired<Vec<Segment>> = Paired::default();
    let mut remaining_chars = max_chars;
    for (index, hunk) in hunks.iter().enumerate() {
        if needs_clipping && remaining_chars == 0 {
            break;
        }
        let parts = Paired::from_fn(|side| &remainders[side][..hunk.byte_counts[side]]);
        let hunk_segments = if !needs_clipping {
            build_whole_segments(hunk, parts)
        } else if hunk.is_equal {
            let head_chars = if index == 0 { 0 } else { CONTEXT_CHARS };
            let tail_chars = if index + 1 == hunks.len() {
                0
            } else {
                CONTEXT_CHARS
            };
            parts.map(|part| clip_middle(part, head_chars, tail_chars, Segment::Plain))
        } else {
            build_changed_segments(parts, remaining_chars.max(CONTEXT_CHARS))
        };
        let char_counts = hunk_segments
            .as_ref()
            .map(|side| count_displayed_chars(side));
        remaining_chars =
            remaining_chars.saturating_sub(char_counts.baseline.max(char_counts.current));
        for (side, new_segments) in RunSide::BOTH.into_iter().zip(hunk_segments) {
            segments[side].extend(new_segments);
            remainders[side] = &remainders[side][hunk.byte_counts[side]..];
        }
    }
    for side in RunSide::BOTH {
        if !remainders[side].is_empty() {
            segments[side].push(Segment::Omitted(remainders[side].chars().count()));
        }
    }
    segments
}

/// Compares `texts` up to `window_chars` characters after their first difference.
fn find_hunks(texts: Paired<&str>, window_chars: usize) -> Vec<Hunk> {
    let prefix_bytes = count_shared_prefix_bytes(texts);
    let tails = texts.map(|text| &text[prefix_bytes..]);
    let windows = tails.map(|tail| take_chars(tail, window_chars));
    let tokens = windows.map(|window| Vec::from_iter(window.split_word_bounds()));

    let mut hunks = vec![Hunk {
        is_equal: true,
        byte_counts: Paired::new(prefix_bytes, prefix_bytes),
    }];
    for operation in diff_tokens(&tokens.baseline, &tokens.current) {
        let (tag, baseline_range, current_range) = operation.as_tag_tuple();
        let ranges = Paired::new(
            &tokens.baseline[baseline_range],
            &tokens.current[current_range],
        );
        let hunk = Hunk {
            is_equal: tag == DiffTag::Equal,
            byte_counts: ranges.map(|tokens| tokens.iter().map(|token| token.len()).sum()),
        };
        append_hunk(&mut hunks, hunk);
    }
    // The windows end at different words, which is not a difference between the texts.
    if windows != tails && hunks.len() > 2 {
        hunks.pop_if(|hunk| !hunk.is_equal);
    }
    hunks
}

/// Numbers the distinct tokens first, because the algorithm compares each of them many times.
fn diff_tokens(baseline: &[&str], current: &[&str]) -> Vec<DiffOp> {
    let ids = IdentifyDistinct::<u32>::new(baseline, 0..baseline.len(), current, 0..current.len());
    capture_diff(
        Algorithm::Myers,
        ids.old_lookup(),
        ids.old_range(),
        ids.new_lookup(),
        ids.new_range(),
    )
}

/// Counts the bytes of the whole words that both texts start with.
fn count_shared_prefix_bytes(texts: Paired<&str>) -> usize {
    let Paired { baseline, current } = texts.map(UnicodeSegmentation::split_word_bounds);
    let shared_words = baseline
        .zip(current)
        .take_while(|(left, right)| left == right);
    shared_words.map(|(word, _)| word.len()).sum()
}

/// Appends `hunk`, and merges two differences that only a space or a punctuation mark separates.
fn append_hunk(hunks: &mut Vec<Hunk>, mut hunk: Hunk) {
    while !hunk.is_equal && hunks.len() > 1 {
        let is_joined =
            |last: &mut Hunk| !last.is_equal || last.byte_counts.baseline <= MAX_JOINING_BYTES;
        let Some(last) = hunks.pop_if(is_joined) else {
            break;
        };
        hunk.byte_counts = Paired::from_fn(|side| last.byte_counts[side] + hunk.byte_counts[side]);
    }
    hunks.push(hunk);
}

/// Whether the texts have so little in common that marks would only hinder reading.
fn is_rewritten(hunks: &[Hunk]) -> bool {
    let count_bytes = |side| {
        hunks
            .iter()
            .map(|hunk| hunk.byte_counts[side])
            .sum::<usize>()
    };
    let shorter_bytes = count_bytes(RunSide::Baseline).min(count_bytes(RunSide::Current));
    let equal_hunks = hunks.iter().filter(|hunk| hunk.is_equal);
    let shared_bytes: usize = equal_hunks.map(|hunk| hunk.byte_counts.baseline).sum();
    shorter_bytes > MAX_ALWAYS_MARKED_BYTES
        && (shared_bytes as f64) < MIN_SHARED_FRACTION * shorter_bytes as f64
}

fn build_whole_segments<'a>(hunk: &Hunk, parts: Paired<&'a str>) -> Paired<Vec<Segment<'a>>> {
    if hunk.is_equal {
        parts.map(|part| clip_middle(part, part.len(), 0, Segment::Plain))
    } else {
        build_changed_segments(parts, parts.baseline.len().max(parts.current.len()))
    }
}

fn build_changed_segments(parts: Paired<&str>, max_chars: usize) -> Paired<Vec<Segment<'_>>> {
    let [baseline_chars, current_chars] = [parts.baseline, parts.current]
        .map(|part| part.chars().filter(|character| !is_invisible(*character)));
    let differs_invisibly = baseline_chars.eq(current_chars);
    let tail_chars = max_chars / 3;
    parts.map(|part| {
        clip_middle(part, max_chars - tail_chars, tail_chars, |text| {
            Segment::Changed(if differs_invisibly {
                reveal_invisible_chars(text).into()
            } else {
                text.into()
            })
        })
    })
}

/// Keeps the first `head_chars` and the last `tail_chars` characters of `text`.
fn clip_middle<'a>(
    text: &'a str,
    head_chars: usize,
    tail_chars: usize,
    build_segment: impl Fn(&'a str) -> Segment<'a>,
) -> Vec<Segment<'a>> {
    /// The marker of an omission is about this long itself.
    const MIN_OMITTED_CHARS: usize = 30;

    let omitted_chars = text.chars().count().saturating_sub(head_chars + tail_chars);
    if omitted_chars < MIN_OMITTED_CHARS {
        return Vec::from_iter((!text.is_empty()).then(|| build_segment(text)));
    }
    let head = take_chars(text, head_chars);
    let tail = &text[take_chars(text, head_chars + omitted_chars).len()..];
    let mut segments = Vec::from_iter((!head.is_empty()).then(|| build_segment(head)));
    segments.push(Segment::Omitted(omitted_chars));
    segments.extend((!tail.is_empty()).then(|| build_segment(tail)));
    segments
}

fn count_displayed_chars(segments: &[Segment]) -> usize {
    let char_counts = segments.iter().map(|segment| match segment {
        Segment::Plain(text) => text.chars().count(),
        Segment::Changed(text) => text.chars().count(),
        Segment::Omitted(_) => 0,
    });
    char_counts.sum()
}

fn is_invisible(character: char) -> bool {
    character.is_whitespace()
        || matches!(
            character,
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}'
        )
}

fn reveal_invisible_chars(text: &str) -> String {
    let mut revealed = String::new();
    for character in text.chars() {
        match character {
            ' ' => revealed.push('·'),
            '\t' => revealed.push('⇥'),
            '\r' => revealed.push('␍'),
            '\n' => revealed.push_str("↵\n"),
            _ if is_invisible(character) => {
                revealed.push_str(&format!("⟨U+{:04X}⟩", character as u32))
            }
            _ => revealed.push(character),
        }
    }
    revealed
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Formats each side with `[changed text]` and `<omitted character count>`.
    fn format_diff(baseline: &str, current: &str, max_chars: usize) -> Paired<String> {
        diff_texts(Paired::new(baseline, current), max_chars).map(|segments| {
            let parts = segments.iter().map(|segment| match segment {
                Segment::Plain(text) => (*text).to_owned(),
                Segment::Changed(text) => format!("[{text}]"),
                Segment::Omitted(char_count) => format!("<{char_count}>"),
            });
            parts.collect()
        })
    }

    #[test]
    fn compact_json_is_marked_by_value() {
        let diff = format_diff(
            r#"{"days":30,"unit":"eur"}"#,
            r#"{"days":14,"unit":"eur"}"#,
            100,
        );
        assert_eq!(diff.current, r#"{"days":[14],"unit":"eur"}"#);
    }

    #[test]
    fn japanese_is_marked_by_character() {
        let diff = format_diff("日本の首都は東京です。", "日本の首都は大阪です。", 100);
        assert_eq!(diff.current, "日本の首都は[大阪]です。");
    }

    #[test]
    fn whitespace_difference_is_revealed() {
        let diff = format_diff("one two three", "one\u{a0}two three\n", 100);
        assert_eq!(diff.baseline, "one[·]two three");
        assert_eq!(diff.current, "one[⟨U+00A0⟩]two three[↵\n]");
    }

    #[test]
    fn long_text_is_clipped_around_the_difference() {
        let filler = "word ".repeat(1000);
        let diff = format_diff(
            &format!("{filler}yes {filler}"),
            &format!("{filler}no {filler}"),
            400,
        );
        let context = "word ".repeat(20);
        assert!(
            diff.current
                .starts_with(&format!("<4900>{context}[no] word")),
            "{}",
            diff.current
        );
        assert!(diff.current.len() < 300, "{}", diff.current);
        assert_eq!(diff.current.matches('[').count(), 1, "{}", diff.current);
    }

    #[test]
    fn rewritten_text_is_not_marked() {
        let diff = format_diff(&"alpha ".repeat(50), &"omega ".repeat(50), 400);
        assert_eq!(diff.current, "omega ".repeat(50));
    }
}
