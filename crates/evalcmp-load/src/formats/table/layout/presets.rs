//! The columns that Ragas, MLflow and LangSmith write, and the detection of every preset.

use evalcmp_model::Metric;

use super::header::{Header, NamedColumn};
use super::plan::{CheckColumns, Layout, TablePlan, UsageColumn};
use super::{azure, own_columns};
use crate::error::{ColumnType, TableError};

/// The fields of a Ragas sample that hold what is expected. `ground_truth` is the name before 0.2.
const RAGAS_REFERENCE_FIELDS: &[&str] = &[
    "reference",
    "ground_truth",
    "reference_contexts",
    "reference_context_ids",
    "reference_tool_calls",
    "reference_topics",
    "rubrics",
];
/// The other columns of a Ragas result that are no metric.
const RAGAS_OTHER_FIELDS: &[&str] = &[
    "retrieved_contexts",
    "retrieved_context_ids",
    "contexts",
    "multi_responses",
    "persona_name",
    "query_style",
    "query_length",
    "id",
];

/// A producer whose columns are known.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Preset {
    Evalcmp,
    Mlflow,
    LangSmith,
    Azure,
    Ragas,
}

impl Preset {
    pub(super) fn detect_preset(header: &Header) -> Option<Self> {
        let has_all = |names: &[&str]| names.iter().all(|name| header.has_column(name));
        let has_key = |is_match: fn(&str) -> bool| header.keys.iter().any(|key| is_match(key));
        if own_columns::has_own_columns(header) {
            Some(Self::Evalcmp)
        } else if has_all(&["trace_id", "request"]) && has_key(|key| key.ends_with("/value")) {
            Some(Self::Mlflow)
        } else if has_all(&["example_id"]) && has_key(|key| key.starts_with("feedback.")) {
            Some(Self::LangSmith)
        } else if has_key(|key| key.starts_with("inputs.")) && has_key(azure::is_evaluator_key) {
            Some(Self::Azure)
        } else if has_all(&["user_input", "response"])
            || has_all(&["user_input", "retrieved_contexts"])
            || has_all(&["question", "answer", "contexts"])
        {
            Some(Self::Ragas)
        } else {
            None
        }
    }

    /// Whether `create_plan` needs the types of the columns.
    pub(super) fn needs_column_types(self) -> bool {
        matches!(self, Self::Azure | Self::Ragas)
    }

    pub(super) fn create_plan(
        self,
        header: &Header,
        types: &[ColumnType],
    ) -> Result<TablePlan, TableError> {
        match self {
            Self::Evalcmp => own_columns::plan_own_columns(header),
            Self::Mlflow => plan_mlflow(header),
            Self::LangSmith => plan_langsmith(header),
            Self::Azure => azure::plan_azure(header, types),
            Self::Ragas => plan_ragas(header, types),
        }
    }
}

fn plan_ragas(header: &Header, types: &[ColumnType]) -> Result<TablePlan, TableError> {
    let (input_name, output_name) = if header.has_column("user_input") {
        ("user_input", "response")
    } else {
        ("question", "answer")
    };
    let input = header.find_named_columns(&[input_name])?;
    let is_respelled = !header.names.iter().any(|name| name.trim() == input_name);
    let mut plan = TablePlan {
        case: input.iter().map(|column| column.index).collect(),
        input,
        expected: header.find_named_columns(RAGAS_REFERENCE_FIELDS)?,
        output: header.find_named_columns(&[output_name])?,
        ..TablePlan::default()
    };
    let sample_columns = plan.list_columns();
    let mut checks = Vec::new();
    for (index, key) in header.keys.iter().enumerate() {
        if sample_columns.contains(&index)
            || header.is_row_index(index)
            || RAGAS_OTHER_FIELDS.contains(&key.as_str())
        {
            continue;
        }
        let name = header.names[index].trim();
        if types[index] == ColumnType::Text {
            plan.ignored_names.push(name.to_owned());
            continue;
        }
        checks.push(CheckColumns {
            is_lower_better: key.starts_with("noise_sensitivity"),
            ..CheckColumns::new(if is_respelled { key } else { name }, index)
        });
    }
    plan.layout = Layout::Wide(checks);
    Ok(plan)
}

fn plan_mlflow(header: &Header) -> Result<TablePlan, TableError> {
    let mut checks = Vec::new();
    for NamedColumn { name, index } in header.list_affixed_columns("", "/value") {
        checks.push(CheckColumns {
            allows_labels: true,
            evidence: header.find_column(&format!("{name}/rationale"))?,
            error: header.find_column(&format!("{name}/error_message"))?,
            ..CheckColumns::new(&name, index)
        });
    }
    let assessments = header.find_column("assessments")?;
    Ok(TablePlan {
        case: Vec::from_iter(header.find_column("request")?),
        input: header.find_named_columns(&["request"])?,
        output: header.find_named_columns(&["response"])?,
        usage: find_duration_column(header, "execution_duration", 1000.0)?,
        layout: Layout::Mlflow {
            checks,
            assessments: assessments.or(header.find_column("trace")?),
            state: header.find_column("state")?,
        },
        ..TablePlan::default()
    })
}

fn plan_langsmith(header: &Header) -> Result<TablePlan, TableError> {
    let mut checks = Vec::new();
    for NamedColumn { name, index } in header.list_affixed_columns("feedback.", "") {
        checks.push(CheckColumns {
            allows_labels: true,
            ..CheckColumns::new(&name, index)
        });
    }
    // `Client.get_test_results` writes `input.` where `evaluate` writes `inputs.`.
    let mut input = header.list_affixed_columns("inputs.", "");
    input.extend(header.list_affixed_columns("input.", ""));
    Ok(TablePlan {
        case: Vec::from_iter(header.find_column("example_id")?),
        has_opaque_ids: true,
        input,
        expected: header.list_affixed_columns("reference.", ""),
        output: header.list_affixed_columns("outputs.", ""),
        error: header.find_column("error")?,
        usage: find_duration_column(header, "execution_time", 1.0)?,
        layout: Layout::Wide(checks),
        ..TablePlan::default()
    })
}

fn find_duration_column(
    header: &Header,
    name: &str,
    units_per_second: f64,
) -> Result<Vec<UsageColumn>, TableError> {
    let column = header.find_column(name)?.map(|index| UsageColumn {
        metric: Metric::Duration,
        index,
        divisor: units_per_second,
    });
    Ok(Vec::from_iter(column))
}
