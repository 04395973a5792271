//! Reads a file in the evalcmp format.

use evalcmp_model::{Run, RunBuilder};
use serde::de::IgnoredAny;

use super::boundaries::BoundaryTracker;
use crate::context::LoadContext;
use crate::error::{LoadErrorCause, Result};
use crate::format::Format;
use crate::io::{FileSignature, InputFile};
use crate::loader::{DirectoryLayout, FormatLoader};
use crate::pipeline;
use crate::record::{Boundary, BoxedFields, DecodedRecord, RecordAppender, RecordDecoder};
use crate::redact::{self, TextSanitizer};
use crate::syntax::json::{JsonReader, Map};

pub(super) const FORMAT: Format = Format::new(RunBuilder::NATIVE_FORMAT);

/// Reads the evalcmp format.
pub(crate) struct NativeLoader;

impl FormatLoader for NativeLoader {
    fn format(&self) -> Format {
        FORMAT
    }

    fn detect_format(&self, signature: &FileSignature) -> bool {
        signature.has_key("case") || signature.has_key(Boundary::START_KEY)
    }

    fn load_run(&self, context: &mut LoadContext, input: &mut InputFile) -> Result<Run> {
        let mut appender = RecordAppender::default();
        let mut boundaries = BoundaryTracker::default();
        let mut decoder = RecordDecoder::default();
        input.read_json(|reader| {
            pipeline::decode_lines(
                context,
                reader,
                move |reader, sanitizer, _| decode_line(&mut decoder, reader, sanitizer),
                |context, line| match line {
                    Line::Record(record) => {
                        boundaries.count_record();
                        appender.append_record(&mut context.builder, record);
                        Ok(())
                    }
                    Line::Boundary(boundary) => boundaries.apply_boundary(context, &boundary),
                },
            )
        })?;
        boundaries.check_ended(context);
        Ok(appender.finish(context))
    }

    fn records_identity(&self, signature: &FileSignature) -> bool {
        signature.has_key(Boundary::START_KEY)
    }

    fn directory_layout(&self) -> DirectoryLayout {
        DirectoryLayout::ShardsOrRepeats
    }
}

enum Line {
    Record(DecodedRecord),
    Boundary(Boundary),
}

fn decode_line(
    decoder: &mut RecordDecoder,
    reader: &mut JsonReader,
    sanitizer: &mut TextSanitizer,
) -> Result<Line> {
    let decoded = reader.convert_value(|text| {
        let BoxedFields(mut fields) = text.parse_value()?;
        Ok((!fields.is_boundary()).then(|| decoder.decode_record(&mut fields, sanitizer)))
    })?;
    match decoded {
        Some(Ok(record)) => Ok(Line::Record(record)),
        None => reader
            .reparse_value()
            .map(Line::Boundary)
            .map_err(|error| reader.locate_error(error)),
        Some(Err(mut cause)) => {
            if let LoadErrorCause::MissingOutcome { keys } = &mut cause {
                let line: Map<IgnoredAny> = reader.reparse_value()?;
                keys.extend(
                    line.keys()
                        .map(|key| redact::redact_credentials(key).into_owned()),
                );
            }
            Err(reader.locate_error(cause))
        }
    }
}
