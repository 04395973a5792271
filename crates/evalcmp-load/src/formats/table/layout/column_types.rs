//! Infers the type of each column from the first rows of a table.

use crate::error::ColumnType;
use crate::formats::table::cells::{Cell, RowBatch, Scalar, parse_scalar};

/// Returns the most frequent type among the non-empty cells of each of `column_count` columns.
pub(crate) fn infer_column_types(
    sample: Option<&RowBatch>,
    column_count: usize,
) -> Vec<ColumnType> {
    let Some(sample) = sample else {
        return vec![ColumnType::Empty; column_count];
    };
    (0..column_count)
        .map(|column| infer_column_type(sample, column))
        .collect()
}

fn infer_column_type(sample: &RowBatch, column: usize) -> ColumnType {
    let mut verdict_count = 0;
    let mut number_count = 0;
    let mut text_count = 0;
    let mut has_fraction = false;
    for index in sample.range.clone() {
        let cell = sample.get_row(index).get_cell(column);
        match parse_scalar(&cell, true) {
            Scalar::Verdict(_) => verdict_count += 1,
            Scalar::Number(number) => {
                number_count += 1;
                has_fraction |= number.fract() != 0.0;
            }
            Scalar::Missing => {}
            // A spreadsheet error, such as `#DIV/0!`, replaces a value of any type.
            Scalar::Other if matches!(&cell, Cell::Text(text) if text.starts_with('#') && text.ends_with(['!', '?'])) =>
                {}
            Scalar::Other => text_count += 1,
        }
    }
    if text_count > verdict_count + number_count {
        ColumnType::Text
    } else if verdict_count > number_count {
        ColumnType::Verdict
    } else if has_fraction {
        ColumnType::Number
    } else if number_count > 0 {
        ColumnType::Integer
    } else {
        ColumnType::Empty
    }
}
