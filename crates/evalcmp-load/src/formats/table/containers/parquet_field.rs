//! Converts the Parquet values that are not plain booleans, numbers or strings.

use evalcmp_model::Sha256;
use jiff::Timestamp;
use parquet::data_type::Decimal;
use parquet::record::Field;
use serde_json::Value;

use crate::formats::table::cells::Cell;

const SECONDS_PER_DAY: i64 = 86_400;

/// Returns `bytes` as text. Binary data, such as an image, is represented by its digest.
pub(super) fn convert_bytes(bytes: &[u8]) -> Cell<'_> {
    match str::from_utf8(bytes) {
        Ok(text) => text.into(),
        Err(_) => Sha256::from_content(bytes).to_string().into(),
    }
}

/// Formats the 16 bytes of a UUID as Python does.
pub(super) fn format_uuid(bytes: &[u8]) -> String {
    let mut text = String::new();
    for (index, byte) in bytes.iter().enumerate() {
        if matches!(index, 4 | 6 | 8 | 10) {
            text.push('-');
        }
        text.push_str(&format!("{byte:02x}"));
    }
    text
}

pub(super) fn convert_field(field: &Field) -> Cell<'static> {
    let to_value = |field| convert_field(field).into_value();
    match field {
        Field::Null => Cell::Null,
        Field::Bool(flag) => Cell::Boolean(*flag),
        Field::Byte(number) => Cell::Integer((*number).into()),
        Field::Short(number) => Cell::Integer((*number).into()),
        Field::Int(number) | Field::TimeMillis(number) => Cell::Integer((*number).into()),
        Field::Long(number) | Field::TimeMicros(number) => Cell::Integer(*number),
        Field::UByte(number) => Cell::Integer((*number).into()),
        Field::UShort(number) => Cell::Integer((*number).into()),
        Field::UInt(number) => Cell::Integer((*number).into()),
        Field::ULong(number) => Value::from(*number).into(),
        Field::Float16(number) => Cell::from_f32(number.to_f32()),
        Field::Float(number) => Cell::from_f32(*number),
        Field::Double(number) => Cell::Float(*number),
        Field::Decimal(decimal) => convert_decimal(decimal),
        Field::Str(text) => text.clone().into(),
        Field::Bytes(bytes) => convert_bytes(bytes.data()).into_value().into(),
        Field::Date(days) => format_time(
            Timestamp::from_second(i64::from(*days) * SECONDS_PER_DAY),
            "%F",
        ),
        Field::TimestampMillis(time) => format_time(Timestamp::from_millisecond(*time), "%F %T%.f"),
        Field::TimestampMicros(time) => format_time(Timestamp::from_microsecond(*time), "%F %T%.f"),
        Field::ListInternal(list) => Value::from_iter(list.elements().iter().map(to_value)).into(),
        Field::Group(row) => {
            let fields = row.get_column_iter();
            Value::from_iter(fields.map(|(name, field)| (name.clone(), to_value(field)))).into()
        }
        Field::MapInternal(map) => {
            let entries = map.entries().iter();
            Value::from_iter(
                entries.map(|(key, field)| (convert_field(key).into_text(), to_value(field))),
            )
            .into()
        }
    }
}

fn format_time(time: Result<Timestamp, jiff::Error>, format: &str) -> Cell<'static> {
    time.ok()
        .map(|time| time.strftime(format).to_string())
        .into()
}

/// DuckDB stores a literal such as `0.85` as a decimal: a big-endian integer and a scale.
fn convert_decimal(decimal: &Decimal) -> Cell<'static> {
    let bytes = decimal.data();
    let is_negative = bytes.first().is_some_and(|byte| byte.cast_signed() < 0);
    let mut unscaled: i128 = if is_negative { -1 } else { 0 };
    for byte in bytes {
        let Some(shifted) = unscaled.checked_mul(256) else {
            return Cell::Null;
        };
        unscaled = shifted | i128::from(*byte);
    }
    match decimal.scale() {
        0 => unscaled.to_string().into(),
        scale => format!("{unscaled}e{}", -i64::from(scale))
            .parse::<f64>()
            .ok()
            .into(),
    }
}
