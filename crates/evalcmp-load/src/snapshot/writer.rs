//! Writing a run as a snapshot.

use std::io::{self, Write};

use evalcmp_model::{
    Attempt, Case, CheckSpec, Digest, Fingerprint, Group, Metric, Outcome, PartScope, Run, RunInfo,
    Trial,
};
use rayon::prelude::*;

use super::definitions::{DefinedChecks, has_inline_spec};
use super::schema::{self, LATEST_VERSION};
use super::trial_order::TrialOrder;

/// A round of lines is serialized in parallel batches. A shorter snapshot never starts the thread pool.
const LINES_PER_ROUND: usize = 4096;
const LINES_PER_BATCH: usize = 128;

/// How much of a run a snapshot holds. Each level includes the ones before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Detail {
    /// Fingerprints, outcomes and tags, sorted. A rerun changes the line of a case only if its outcomes change.
    Outcomes,
    /// Also the order of the trials, and the output digest and the usage of each except for its duration.
    Usage,
    /// Also the duration of each trial.
    Timing,
    /// Also the text that the run retains, in the run's own order. A report can be rebuilt from it.
    Everything,
}

/// A line after the header, before its conversion to the stored form.
enum PlannedLine<'a> {
    Group(&'a Group),
    Check(&'a CheckSpec),
    Case { case: &'a Case, group_index: usize },
}

struct LinePlan<'a> {
    lines: Vec<PlannedLine<'a>>,
    defined_checks: DefinedChecks<'a>,
}

impl<'a> LinePlan<'a> {
    fn new(run: &Run) -> Self {
        Self {
            lines: Vec::with_capacity(run.cases().len()),
            defined_checks: DefinedChecks::default(),
        }
    }

    /// Adds the line of `case`, after the definitions of the checks that it needs.
    fn add_case(&mut self, case: &'a Case, group_index: usize) {
        let specs = self.defined_checks.define_checks(case);
        self.lines.extend(specs.into_iter().map(PlannedLine::Check));
        self.lines.push(PlannedLine::Case { case, group_index });
    }
}

/// Writes `run` as a snapshot. The same run always gives the same bytes.
pub fn write(run: &Run, detail: Detail, mut writer: impl Write) -> io::Result<()> {
    let lines = if detail == Detail::Everything {
        plan_recorded_lines(run)
    } else {
        plan_sorted_lines(run)
    };
    let definition_count = lines.len() - run.cases().len();
    write_line(&build_header(run, detail, definition_count), &mut writer)?;
    if lines.len() < LINES_PER_ROUND {
        write_planned_lines(&lines, detail, &mut writer)?;
        return writer.flush();
    }
    let serialize_batch = |batch| {
        let mut bytes = Vec::new();
        write_planned_lines(batch, detail, &mut bytes).map(|()| bytes)
    };
    for round in lines.chunks(LINES_PER_ROUND) {
        let batches = round.par_chunks(LINES_PER_BATCH).map(serialize_batch);
        for bytes in batches.collect::<Vec<_>>() {
            writer.write_all(&bytes?)?;
        }
    }
    writer.flush()
}

fn write_planned_lines(
    lines: &[PlannedLine],
    detail: Detail,
    writer: &mut impl Write,
) -> io::Result<()> {
    for line in lines {
        let stored_line = match *line {
            PlannedLine::Group(group) => schema::Definition::Group(group.into()).into(),
            PlannedLine::Check(spec) => schema::Line::from(schema::Definition::Check {
                name: spec.name().into(),
                spec: spec.into(),
            }),
            PlannedLine::Case { case, group_index } => convert_case(case, group_index, detail),
        };
        write_line(&stored_line, writer)?;
    }
    Ok(())
}

fn write_line(line: &impl serde::Serialize, writer: &mut impl Write) -> io::Result<()> {
    serde_json::to_writer(&mut *writer, line)?;
    writer.write_all(b"\n")
}

fn build_header(run: &Run, detail: Detail, definition_count: usize) -> schema::Header {
    let fingerprint_version = run.info().fingerprint_version;
    let default_version = schema::get_default_fingerprint_version(LATEST_VERSION);
    let mut header = schema::Header {
        evalcmp_snapshot: LATEST_VERSION,
        fingerprint_version: (fingerprint_version != default_version)
            .then_some(fingerprint_version),
        case_count: run.cases().len(),
        definition_count,
        source: run.info().provenance.original_sha256(),
        run: run.info().into(),
        groups: Vec::new(),
        checks: Default::default(),
    };
    if detail == Detail::Everything {
        header.groups = run.groups().iter().map(Into::into).collect();
    } else {
        header.run.setting_texts.clear();
    }
    if detail == Detail::Outcomes {
        header.run.omits_trials = true;
        header.run.trials_digest = run.digest_trials();
    }
    header
}

/// Keeps the order of the cases, which refer to the groups in the header.
fn plan_recorded_lines(run: &Run) -> Vec<PlannedLine<'_>> {
    let mut plan = LinePlan::new(run);
    for case in run.cases() {
        plan.add_case(case, case.group().index());
    }
    plan.lines
}

/// Sorts the groups, and lists the sorted cases of each after its definition.
fn plan_sorted_lines(run: &Run) -> Vec<PlannedLine<'_>> {
    let mut groups = Vec::from_iter(run.groups().iter().map(|group| (group, Vec::new())));
    for case in run.cases() {
        groups[case.group().index()].1.push(case);
    }
    groups.sort_by_key(|(group, _)| *group);

    let mut plan = LinePlan::new(run);
    for (group, mut cases) in groups {
        plan.lines.push(PlannedLine::Group(group));
        cases.sort_by_key(|&case| (case.name(), case.fingerprint(), case.check_set()));
        for case in cases {
            plan.add_case(case, 0);
        }
    }
    plan.lines
}

fn convert_case(case: &Case, group_index: usize, detail: Detail) -> schema::Line {
    let order = (detail == Detail::Outcomes).then(|| TrialOrder::new(case));
    let order = order.as_ref();
    let mut checks = Vec::with_capacity(case.checks().len());
    for (check_index, check) in case.checks().iter().enumerate() {
        let attempts = check
            .attempts()
            .iter()
            .map(|attempt| convert_attempt(attempt, detail));
        checks.push(schema::Check {
            name: check.spec().name().into(),
            attempts: number_attempts(attempts.collect(), order),
            spec: has_inline_spec(case, check_index).then(|| check.spec().into()),
        });
    }
    let lapses = case.lapses().iter().map(|lapse| schema::Attempt {
        grader: lapse.grader().map(str::to_owned),
        ..convert_attempt(lapse.attempt(), detail)
    });
    let trials = match order {
        Some(order) => list_essential_trials(order),
        None => (0..)
            .zip(case.trials())
            .map(|(position, trial)| convert_trial(trial, position, detail))
            .collect(),
    };
    let text = match case.text() {
        Some(text) if detail == Detail::Everything => Some(schema::CaseText {
            input: text.input.clone(),
            expected: text.expected.clone(),
            fields: text
                .fields
                .iter()
                .map(|field| (field.name.clone(), field.text.clone()))
                .collect(),
        }),
        _ => None,
    };
    let (fingerprint, mut parts) = convert_fingerprint(case.fingerprint());
    // Beside withheld content, advisory parts confirm nothing, and they may differ on every trial.
    if detail == Detail::Outcomes && parts.advisory.contains_key(Fingerprint::WITHHELD) {
        parts
            .advisory
            .retain(|name, _| name == Fingerprint::WITHHELD);
    }
    schema::Line {
        define: None,
        case: Some(case.name().to_owned()),
        group: group_index,
        checks: Some(checks),
        lapses: number_attempts(lapses.collect(), order),
        tags: case
            .tags()
            .map(|tag| (tag.key().into(), tag.value().into()))
            .collect(),
        fingerprint,
        parts,
        check_set: case.check_set(),
        trials,
        hint: retain_text(case.hint(), detail),
        text,
        v1_name: case.v1_name().map(str::to_owned),
        v1_check_set: case.v1_check_set(),
    }
}

/// Returns the parts that version 1 shares, and the others.
fn convert_fingerprint(fingerprint: &Fingerprint) -> (schema::PartMap, schema::ScopedParts) {
    let mut shared = schema::PartMap::new();
    let mut scoped = schema::ScopedParts::default();
    for part in fingerprint.parts() {
        let map = match part.scope {
            PartScope::Added if part.digest == Digest::UNSET => {
                scoped.unset.push(part.name.clone());
                continue;
            }
            PartScope::Shared => &mut shared,
            PartScope::Added => &mut scoped.added,
            PartScope::Advisory => &mut scoped.advisory,
            PartScope::Superseded => &mut scoped.superseded,
        };
        map.insert(part.name.clone(), part.digest);
    }
    (shared, scoped)
}

/// Puts `attempts` in `order`, if there is one, and omits each index that equals its position.
fn number_attempts(
    mut attempts: Vec<schema::Attempt>,
    order: Option<&TrialOrder>,
) -> Vec<schema::Attempt> {
    if let Some(order) = order {
        for attempt in &mut attempts {
            attempt.index = attempt.index.map(|index| order.get_stored_index(index));
        }
        // The sort is stable, which keeps the order of retries.
        attempts.sort_by_key(|attempt| attempt.index);
    }
    for (position, attempt) in (0..).zip(&mut attempts) {
        attempt.index.take_if(|index| *index == position);
    }
    attempts
}

/// Lists the trials only if the result depends on them: one is a cached repeat, or no outcome shows that it ran.
///
/// Trials without an output digest have equal outputs, so a cached one after the first is read as a repeat.
fn list_essential_trials(order: &TrialOrder) -> Vec<schema::Trial> {
    let trials = order.trials();
    if trials
        .iter()
        .all(|trial| trial.has_outcome && !trial.is_cached_repeat)
    {
        return Vec::new();
    }
    let mut stored_trials = Vec::from_iter(trials.iter().map(|_| schema::Trial::default()));
    for trial in trials {
        stored_trials[trial.stored_index as usize].cached = trial.is_cached_repeat;
    }
    stored_trials
}

fn convert_attempt(attempt: &Attempt, detail: Detail) -> schema::Attempt {
    let outcome = attempt.outcome();
    schema::Attempt {
        index: Some(attempt.index()),
        passed: outcome.passed(),
        score: outcome.score(),
        verdict_source: attempt.verdict_source().into(),
        label: outcome.label().or(attempt.label()).map(str::to_owned),
        skipped: outcome == Outcome::Skipped,
        error: outcome == Outcome::Error,
        grader: None,
        value: retain_text(attempt.value(), detail),
        evidence: retain_text(attempt.evidence(), detail),
    }
}

fn convert_trial(trial: &Trial, position: u32, detail: Detail) -> schema::Trial {
    let metrics = Metric::ALL
        .into_iter()
        .filter(|metric| *metric != Metric::Duration || detail >= Detail::Timing);
    schema::Trial {
        index: (trial.index() != position).then_some(trial.index()),
        cached: trial.is_cached(),
        output_digest: trial.output_digest(),
        usage: metrics
            .filter_map(|metric| Some((metric.into(), trial.get_usage(metric)?)))
            .collect(),
        output: retain_text(trial.output(), detail),
        tool_calls: if detail == Detail::Everything {
            trial.tool_calls().to_vec()
        } else {
            Vec::new()
        },
    }
}

fn retain_text(text: Option<&str>, detail: Detail) -> Option<String> {
    if detail == Detail::Everything {
        text.map(str::to_owned)
    } else {
        None
    }
}

impl From<schema::Definition> for schema::Line {
    fn from(definition: schema::Definition) -> Self {
        Self {
            define: Some(Box::new(definition)),
            ..Self::default()
        }
    }
}

impl From<&CheckSpec> for schema::CheckSpec {
    fn from(spec: &CheckSpec) -> Self {
        let (fingerprint, parts) = convert_fingerprint(&spec.fingerprint);
        Self {
            owner: spec.owner().map(Into::into),
            fingerprint,
            parts,
            direction: spec.direction.into(),
            role: spec.role.into(),
            threshold: spec.threshold.map(f64::from),
            v1_name: spec.v1_name().map(str::to_owned),
            v1_role: spec.v1_role().map(Into::into),
            added_in_v2: spec.is_added_in_v2(),
        }
    }
}

impl From<&RunInfo> for schema::RunInfo {
    fn from(info: &RunInfo) -> Self {
        let info = info.clone();
        Self {
            format: info.format,
            id: info.id,
            time: info.time,
            commit: info.commit,
            settings: info.settings,
            setting_texts: info.setting_texts,
            headline: info.headline.map(|headline| schema::Headline {
                name: headline.name,
                value: headline.value,
            }),
            threshold: info.threshold,
            unfinished: info.unfinished,
            selector: info.selector.map(Into::into),
            omits_crashes: info.omits_crashes,
            unstable_tags: info.unstable_tag_keys,
            table: info.table_mapping.map(|mapping| (*mapping).into()),
            omits_trials: info.omits_trials,
            trials_digest: info.omitted_trials_digest,
            renames: info.applied_renames,
        }
    }
}

impl From<&Group> for schema::Group {
    fn from(group: &Group) -> Self {
        let axes = group.axes.iter().cloned().map(|axis| schema::Axis {
            name: axis.name,
            value: axis.value,
            alias: axis.alias,
        });
        Self {
            task: group.task.clone(),
            axes: axes.collect(),
            always_shown: group.always_shown,
        }
    }
}
