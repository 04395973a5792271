//! Tables whose cells are built on demand, because a terminal shows ten of what may be a million rows.

use std::borrow::Cow;
use std::sync::Arc;

use super::line::Line;
use super::visibility::{OutputFormat, Visibility};

pub(crate) struct Table<'a> {
    /// The accessible name, if the section's title does not describe the table.
    pub(crate) label: Option<&'static str>,
    pub(crate) layout: TableLayout,
    pub(crate) row_count: usize,
    /// For each row, the filter that its first cell links to. It is empty in a table without such links.
    pub(crate) row_filters: Vec<FindingFilter>,
    columns: Vec<Column<'a>>,
}

/// A filter of the table of changed checks, in the HTML page.
pub(crate) struct FindingFilter {
    pub(crate) name: &'static str,
    pub(crate) value: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TableLayout {
    Standard,
    /// A terminal shows every row.
    Unabridged,
    /// One narrow column for each run.
    Grid,
}

pub(crate) struct Column<'a> {
    pub(crate) title: Cow<'static, str>,
    visibility: Visibility,
    cell_builder: Box<dyn Fn(usize) -> Line<'a> + Send + Sync + 'a>,
}

impl<'a> Column<'a> {
    pub(crate) fn build_cell(&self, row_index: usize) -> Line<'a> {
        (self.cell_builder)(row_index)
    }
}

impl<'a> Table<'a> {
    pub(crate) fn list_columns(&self, format: OutputFormat) -> Vec<&Column<'a>> {
        self.columns
            .iter()
            .filter(|column| column.visibility.is_visible_in(format))
            .collect()
    }
}

/// Builds a [`Table`] whose columns are functions of a `Row`.
pub(crate) struct TableBuilder<'a, Row> {
    table: Table<'a>,
    get_row: Arc<dyn Fn(usize) -> Row + Send + Sync + 'a>,
}

impl<'a, T: Sync> TableBuilder<'a, &'a T> {
    pub(crate) fn from_slice(rows: &'a [T]) -> Self {
        Self::from_fn(rows.len(), |row_index| &rows[row_index])
    }
}

impl<'a, Row: 'a> TableBuilder<'a, Row> {
    pub(crate) fn from_fn(
        row_count: usize,
        get_row: impl Fn(usize) -> Row + Send + Sync + 'a,
    ) -> Self {
        Self {
            table: Table {
                label: None,
                layout: TableLayout::Standard,
                row_count,
                row_filters: Vec::new(),
                columns: Vec::new(),
            },
            get_row: Arc::new(get_row),
        }
    }

    pub(crate) fn from_vec(rows: Vec<Row>) -> Self
    where
        Row: Clone + Send + Sync,
    {
        Self::from_fn(rows.len(), move |row_index| rows[row_index].clone())
    }

    pub(crate) fn with_label(mut self, label: &'static str) -> Self {
        self.table.label = Some(label);
        self
    }

    pub(crate) fn with_layout(mut self, layout: TableLayout) -> Self {
        self.table.layout = layout;
        self
    }

    pub(crate) fn with_row_filters(mut self, build_filter: impl Fn(Row) -> FindingFilter) -> Self {
        let rows = (0..self.table.row_count).map(&*self.get_row);
        self.table.row_filters = rows.map(build_filter).collect();
        self
    }

    /// Adds a column that every output format shows.
    pub(crate) fn with_column(
        self,
        title: impl Into<Cow<'static, str>>,
        build_cell: impl Fn(Row) -> Line<'a> + Send + Sync + 'a,
    ) -> Self {
        self.with_column_in(Visibility::All, title, build_cell)
    }

    /// Adds a column that only the output formats of `visibility` show.
    pub(crate) fn with_column_in(
        mut self,
        visibility: Visibility,
        title: impl Into<Cow<'static, str>>,
        build_cell: impl Fn(Row) -> Line<'a> + Send + Sync + 'a,
    ) -> Self {
        let get_row = Arc::clone(&self.get_row);
        self.table.columns.push(Column {
            title: title.into(),
            visibility,
            cell_builder: Box::new(move |row_index| build_cell(get_row(row_index))),
        });
        self
    }

    /// Removes each column in which every cell is a placeholder.
    pub(crate) fn without_empty_columns(mut self) -> Self {
        let row_count = self.table.row_count;
        self.table.columns.retain(|column| {
            (0..row_count).any(|row_index| !column.build_cell(row_index).is_placeholder())
        });
        self
    }

    pub(crate) fn build(self) -> Table<'a> {
        self.table
    }
}
