//! A row of a samples file, which is one document under one filter.

use std::fmt;

use compact_str::CompactString;
use serde::Deserialize;
use serde::de::{self, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

#[derive(Default)]
pub(super) struct Row {
    pub(super) doc_id: Value,
    pub(super) doc: Value,
    pub(super) target: Value,
    pub(super) resps: Value,
    pub(super) filter: Option<CompactString>,
    /// `None` if the row has no `arguments`.
    pub(super) requests: Option<Requests>,
    /// The name and the value of each metric. Each is a field of the row itself.
    pub(super) metrics: Vec<(CompactString, Value)>,
    pub(super) other_fields: Vec<(CompactString, Value)>,
}

// Implemented by hand because the names of the metrics are data, and the prompts, which are most
// of a row, must not be buffered.
impl<'de> Deserialize<'de> for Row {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Row {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a row of samples")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<Self, A::Error> {
        let mut metric_names: Option<Vec<CompactString>> = None;
        while let Some(key) = fields.next_key::<CompactString>()? {
            match key.as_str() {
                "doc_id" => self.doc_id = fields.next_value()?,
                "doc" => self.doc = fields.next_value()?,
                "target" => self.target = fields.next_value()?,
                "resps" => self.resps = fields.next_value()?,
                "filter" => self.filter = fields.next_value()?,
                "arguments" => self.requests = fields.next_value()?,
                "metrics" => metric_names = fields.next_value()?,
                "filtered_resps" | "doc_hash" | "prompt_hash" | "target_hash" => {
                    fields.next_value::<IgnoredAny>()?;
                }
                _ => self.metrics.push((key, fields.next_value()?)),
            }
        }
        if self.doc_id.is_null() {
            return Err(de::Error::missing_field("doc_id"));
        }
        // Before 0.4.7 there is no list of names, and every remaining field is a metric.
        if let Some(names) = metric_names {
            let other_fields = self.metrics.extract_if(.., |(key, _)| !names.contains(key));
            self.other_fields = other_fields.collect();
        }
        Ok(self)
    }
}

/// The arguments of one request to the model: an object, or an array before 0.4.3.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Request {
    #[serde(rename = "arg_0")]
    _prompt: IgnoredAny,
    /// The continuation to score, as a string, or the options of a generation.
    #[serde(rename = "arg_1")]
    pub(super) continuation: Value,
    #[serde(rename = "arg_2")]
    _media: IgnoredAny,
}

/// The requests of a row in order: an object with the keys `gen_args_{index}`, or an array before 0.4.3.
#[derive(Default)]
pub(super) struct Requests(pub(super) Vec<Request>);

impl<'de> Deserialize<'de> for Requests {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Requests {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object or an array of requests")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self, A::Error> {
        let mut entries: Vec<(CompactString, Request)> = Vec::new();
        while let Some(entry) = fields.next_entry()? {
            entries.push(entry);
        }
        // A file that was saved with sorted keys has `gen_args_10` before `gen_args_2`.
        entries.sort_by(|(a, _), (b, _)| a.len().cmp(&b.len()).then_with(|| a.cmp(b)));
        Ok(Self(
            entries.into_iter().map(|(_, request)| request).collect(),
        ))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(request) = items.next_element()? {
            self.0.push(request);
        }
        Ok(self)
    }
}
