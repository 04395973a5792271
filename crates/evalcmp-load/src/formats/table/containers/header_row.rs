//! Finds the header among the first rows of a text file or a worksheet, below any title.

use std::cmp::Reverse;

use evalcmp_model::TableMapping;

use crate::formats::table::layout::rate_header;

/// The number of non-empty rows that are searched.
pub(super) const MAX_SEARCHED_ROWS: usize = 30;

/// How much a row looks like the header. A greater rating is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct HeaderRating {
    known_column_count: usize,
    /// A title has one or two cells, even where a spreadsheet pads it to the width of the table.
    is_mostly_filled: bool,
    /// The number of rows from this one on that have as many cells.
    aligned_row_count: usize,
    cell_count: usize,
}

/// Returns the index and the rating of the first best candidate among `rows`.
pub(super) fn find_header_row(
    rows: &[Vec<String>],
    mapping: &TableMapping,
) -> Option<(usize, HeaderRating)> {
    let rate_row = |index: usize| {
        let row = &rows[index];
        let filled_count = row.iter().filter(|cell| !cell.trim().is_empty()).count();
        let aligned_rows = rows[index..]
            .iter()
            .filter(|other| other.len() == row.len());
        HeaderRating {
            known_column_count: if filled_count > 1 {
                rate_header(row, mapping)
            } else {
                0
            },
            is_mostly_filled: filled_count > 1 && filled_count * 2 > row.len(),
            aligned_row_count: aligned_rows.count(),
            cell_count: row.len(),
        }
    };
    (0..rows.len())
        .map(|index| (index, rate_row(index)))
        .max_by_key(|(index, rating)| (*rating, Reverse(*index)))
}
