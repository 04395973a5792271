//! The model calls that scorers made, which only a sample's `events` record.

use std::fmt;

use compact_str::CompactString;
use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::syntax::json::{self, TextOr};

/// What a sample's `events` record about its scorers. No other event is kept.
#[derive(Default)]
pub(crate) struct ScorerEvents {
    /// Whether any scorer ran, as far as the events show.
    pub(crate) has_scorer_span: bool,
    pub(crate) calls: Vec<ScorerCall>,
}

/// A model event within the span of a scorer.
pub(crate) struct ScorerCall {
    pub(crate) score_key: CompactString,
    pub(crate) model: CompactString,
    pub(crate) role: Option<CompactString>,
    pub(crate) config: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Event<'a> {
    event: LenientText<'a>,
    id: LenientText<'a>,
    #[serde(rename = "type")]
    span_type: LenientText<'a>,
    name: LenientText<'a>,
    /// `begin` or `end`, in the `step` events that older logs have in place of spans.
    action: LenientText<'a>,
    model: LenientText<'a>,
    role: LenientText<'a>,
    /// Parsed only for the calls of a scorer.
    config: Option<&'a RawValue>,
}

impl Event<'_> {
    fn begins_scorer(&self) -> bool {
        let is_begin = self.event.as_text() == Some("span_begin")
            || (self.event.as_text() == Some("step") && self.action.as_text() == Some("begin"));
        is_begin && self.span_type.as_text() == Some("scorer")
    }

    fn ends_scorer(&self, begin: &Self) -> bool {
        if self.event.as_text() == Some("step") {
            return self.action.as_text() == Some("end")
                && self.span_type.as_text() == Some("scorer");
        }
        self.event.as_text() == Some("span_end") && self.id.as_text() == begin.id.as_text()
    }
}

/// A field that is text in the events of interest, and may have another type in other events.
type LenientText<'a> = TextOr<'a, IgnoredAny>;

impl<'de> Deserialize<'de> for ScorerEvents {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(EventsVisitor)
    }
}

struct EventsVisitor;

impl<'de> Visitor<'de> for EventsVisitor {
    type Value = ScorerEvents;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list of events")
    }

    // Scorers run one after another, so each event between a begin and its end belongs to that scorer.
    fn visit_seq<A: SeqAccess<'de>>(self, mut events: A) -> Result<ScorerEvents, A::Error> {
        let mut scorer_events = ScorerEvents::default();
        let mut open_scorer: Option<Event> = None;
        while let Some(event) = events.next_element::<Event>()? {
            let Some(begin) = &open_scorer else {
                if event.begins_scorer() {
                    scorer_events.has_scorer_span = true;
                    open_scorer = Some(event);
                }
                continue;
            };
            if event.ends_scorer(begin) {
                open_scorer = None;
            } else if event.event.as_text() == Some("model")
                && let Some(model) = event.model.as_text()
            {
                scorer_events.calls.push(ScorerCall {
                    score_key: begin.name.as_text().map_or_default(Into::into),
                    model: model.into(),
                    role: event.role.as_text().map(Into::into),
                    config: event
                        .config
                        .map_or(Ok(Value::Null), Value::deserialize)
                        .map_err(json::convert_nested_error::<A::Error>)?,
                });
            }
        }
        Ok(scorer_events)
    }
}
