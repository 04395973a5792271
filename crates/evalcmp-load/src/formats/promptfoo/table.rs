//! Converts the table of results version 2 into the rows of version 3.

use serde::de::{Error as _, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::schema::{GradingResult, Prompt, Provider, Response, Row, TestCase, TokenUsage};

/// Separates the reason from the output in the text of a failed cell.
const REASON_SEPARATOR: &str = "\n---\n";

#[derive(Deserialize)]
pub(super) struct Table {
    head: TableHead,
    body: Vec<TableRow>,
}

#[derive(Deserialize)]
struct TableHead {
    prompts: Vec<TableColumn>,
}

#[derive(Deserialize)]
struct TableColumn {
    provider: Option<String>,
    #[serde(flatten)]
    prompt: Prompt,
}

#[derive(Deserialize)]
struct TableRow {
    test: TableTest,
    outputs: Vec<Option<TableCell>>,
}

struct TableTest {
    test_case: TestCase,
    vars: Value,
}

impl<'de> Deserialize<'de> for TableTest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let test = Value::deserialize(deserializer)?;
        let mut test_case = TestCase::deserialize(&test).map_err(D::Error::custom)?;
        // Version 2 cannot strip variables, so a test without `vars` has none.
        test_case.vars = Some(IgnoredAny);
        Ok(Self {
            test_case,
            vars: test["vars"].clone(),
        })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TableCell {
    pass: bool,
    score: Option<Value>,
    #[serde(default)]
    text: String,
    grading_result: Option<GradingResult>,
    cost: Option<f64>,
    latency_ms: Option<f64>,
    token_usage: Option<TokenUsage>,
}

impl Table {
    /// Calls `visit_row` with the row of each cell, and stops at its first error.
    pub(super) fn visit_rows<E>(
        self,
        mut visit_row: impl FnMut(Row) -> Result<(), E>,
    ) -> Result<(), E> {
        for (test_index, table_row) in (0..).zip(self.body) {
            let cells = table_row.outputs.into_iter().zip(&self.head.prompts);
            for (column_index, (cell, column)) in (0..).zip(cells) {
                let Some(cell) = cell else { continue };
                visit_row(Row {
                    test_case: Some(table_row.test.test_case.clone()),
                    vars: table_row.test.vars.clone(),
                    provider: Provider {
                        id: column.provider.clone(),
                        ..Provider::default()
                    },
                    prompt: column.prompt.clone(),
                    prompt_idx: Some(column_index),
                    test_idx: Some(test_index),
                    ..cell.into_row()
                })?;
            }
        }
        Ok(())
    }
}

impl TableCell {
    /// Returns a row that has only the result fields set.
    fn into_row(self) -> Row {
        let mut error = Value::Null;
        let mut output = Value::Null;
        if self.pass {
            output = self.text.into();
        } else if self.grading_result.is_none() {
            error = self.text.into();
        } else {
            let parts = self.text.split_once(REASON_SEPARATOR);
            output = parts.map_or(&*self.text, |(_, output)| output).into();
        }
        let token_usage = self.token_usage.unwrap_or_default();
        Row {
            success: Some(self.pass),
            score: self.score,
            error,
            grading_result: self.grading_result,
            response: Some(Response {
                output: output.into(),
                token_usage,
                ..Response::default()
            }),
            cost: self.cost,
            latency_ms: self.latency_ms,
            ..Row::default()
        }
    }
}
