//! Reading a snapshot into a run.

use std::io::Read;
use std::path::Path;

use compact_str::CompactString;
use evalcmp_model::{
    Attempt, Axis, CaseBuilder, CaseKey, CaseText, CheckSpec, Digest, Fingerprint, FingerprintPart,
    FiniteF64, Group, GroupId, Headline, Lapse, NamedText, PartScope, Run, RunInfo, TableMapping,
    Trial,
};
use foldhash::HashMap;

use super::schema::{self, LATEST_VERSION};
use crate::context::LoadContext;
use crate::error::{LoadErrorCause, Result};
use crate::format::Format;
use crate::io::{FileSignature, InputFile};
use crate::loader::FormatLoader;
use crate::options::{LoadOptions, TextRetention};
use crate::syntax::json::JsonReader;

/// The groups and check specs that case lines refer to.
struct Definitions {
    group_ids: Vec<GroupId>,
    shared_specs: HashMap<CompactString, CheckSpec>,
}

/// Reads snapshots.
pub(crate) struct SnapshotLoader;

impl FormatLoader for SnapshotLoader {
    fn format(&self) -> Format {
        Format::SNAPSHOT
    }

    fn detect_format(&self, signature: &FileSignature) -> bool {
        signature.has_key("evalcmp_snapshot")
    }

    fn load_run(&self, context: &mut LoadContext, input: &mut InputFile) -> Result<Run> {
        input.read_json(|reader| read_lines(context, reader))?;
        Ok(context.builder.finish())
    }
}

/// Returns the table mapping in the header of the snapshot at `path`, without reading its cases.
///
/// Any other file gives `None`, and so does a pipe, which cannot be read twice.
pub fn read_table_mapping(path: &Path) -> Option<TableMapping> {
    const HEADER_START: &[u8] = br#"{"evalcmp_snapshot""#;

    if !path.is_file() {
        return None;
    }
    let input = InputFile::open(path, &LoadOptions::default()).ok()?;
    let mut start = [0; HEADER_START.len()];
    input.open_text(None).ok()?.read_exact(&mut start).ok()?;
    if start != HEADER_START {
        return None;
    }
    let mut text = input.open_text(None).ok()?;
    let header: schema::Header = JsonReader::new(&mut text, &mut Vec::new())
        .read_value()
        .ok()?;
    header.run.table.map(Into::into)
}

fn read_lines(context: &mut LoadContext, reader: &mut JsonReader) -> Result<()> {
    let version = reader
        .read_value::<schema::VersionField>()?
        .evalcmp_snapshot;
    if !(1..=LATEST_VERSION).contains(&version) {
        return Err(LoadErrorCause::UnsupportedVersion {
            format: Format::SNAPSHOT,
            version,
            latest_version: LATEST_VERSION,
        }
        .into());
    }
    let header: schema::Header = reader.reparse_value()?;
    let expected_case_count = header.case_count;
    let expected_definition_count = header.definition_count;
    let mut definitions = apply_header(context, header);

    let mut case_count = 0;
    let mut definition_count = 0;
    reader.read_lines(|reader| {
        let line: schema::Line = reader.read_value()?;
        if let Some(definition) = line.define {
            definition_count += 1;
            apply_definition(context, *definition, &mut definitions);
            return context.check_limits();
        }
        case_count += 1;
        append_case(context, line, &definitions).map_err(|error| reader.locate_error(error))
    })?;
    if case_count != expected_case_count {
        return Err(reader.locate_error(LoadErrorCause::SnapshotCaseCount {
            expected: expected_case_count,
            actual: case_count,
        }));
    }
    if definition_count != expected_definition_count {
        return Err(
            reader.locate_error(LoadErrorCause::SnapshotDefinitionCount {
                expected: expected_definition_count,
                actual: definition_count,
            }),
        );
    }
    Ok(())
}

fn apply_definition(
    context: &mut LoadContext,
    definition: schema::Definition,
    definitions: &mut Definitions,
) {
    match definition {
        schema::Definition::Group(group) => {
            definitions.group_ids = vec![context.builder.add_group(group.into())];
        }
        schema::Definition::Check { name, spec } => {
            let spec = build_check_spec(&name, spec);
            definitions.shared_specs.insert(name, spec);
        }
    }
}

fn apply_header(context: &mut LoadContext, header: schema::Header) -> Definitions {
    let mut info = RunInfo::from(header.run);
    info.fingerprint_version =
        header
            .fingerprint_version
            .unwrap_or(schema::get_default_fingerprint_version(
                header.evalcmp_snapshot,
            ));
    info.provenance.origin = header.source;
    if !context.sanitizer.retains(TextRetention::Text) {
        info.setting_texts.clear();
    }
    *context.builder.info() = info;

    let group_ids = header
        .groups
        .into_iter()
        .map(|group| context.builder.add_group(group.into()));
    let mut definitions = Definitions {
        group_ids: group_ids.collect(),
        shared_specs: HashMap::default(),
    };
    for (name, stored) in header.checks {
        let spec = build_check_spec(&name, stored);
        definitions.shared_specs.insert(name, spec);
    }
    definitions
}

fn append_case(
    context: &mut LoadContext,
    line: schema::Line,
    definitions: &Definitions,
) -> Result<()> {
    let retention = context.options.retention;
    let (Some(name), Some(checks)) = (line.case, line.checks) else {
        return Err(LoadErrorCause::SnapshotIncompleteCase.into());
    };
    let Some(&group) = definitions.group_ids.get(line.group) else {
        return Err(LoadErrorCause::SnapshotUnknownGroup.into());
    };
    let key = CaseKey::new(&name)
        .in_group(group)
        .with_fingerprint(build_fingerprint(line.fingerprint, line.parts))
        .with_check_set(line.check_set);
    let mut case = context.builder.case(key);
    if let Some(v1_name) = &line.v1_name {
        case.set_v1_name(v1_name);
    }
    if let Some(v1_check_set) = line.v1_check_set {
        case.set_v1_check_set(v1_check_set);
    }
    for (key, value) in &line.tags {
        case.set_tag(key, value);
    }
    if retention >= TextRetention::Evidence {
        case.set_hint(line.hint);
    }
    if retention >= TextRetention::Text {
        case.set_text(line.text.map(build_case_text));
    }
    for check in checks {
        append_check(&mut case, check, definitions, retention)?;
    }
    for (position, lapse) in (0..).zip(line.lapses) {
        case.record_lapse_at(
            lapse.index.unwrap_or(position),
            build_lapse(lapse, retention),
        );
    }
    for (position, trial) in (0..).zip(line.trials) {
        append_trial(&mut case, position, trial, retention);
    }
    context.check_limits()
}

fn append_check(
    case: &mut CaseBuilder,
    check: schema::Check,
    definitions: &Definitions,
    retention: TextRetention,
) -> Result<()> {
    let inline_spec = check
        .spec
        .map(|stored| build_check_spec(&check.name, stored));
    let Some(spec) = inline_spec
        .as_ref()
        .or_else(|| definitions.shared_specs.get(&check.name))
    else {
        return Err(LoadErrorCause::SnapshotUnknownCheck.into());
    };
    for (position, attempt) in (0..).zip(check.attempts) {
        case.record_at(
            attempt.index.unwrap_or(position),
            spec,
            build_attempt(attempt, retention)?,
        );
    }
    Ok(())
}

fn append_trial(
    case: &mut CaseBuilder,
    position: u32,
    stored: schema::Trial,
    retention: TextRetention,
) {
    let mut trial = Trial::default();
    trial.set_cached(stored.cached);
    for (metric, amount) in stored.usage {
        trial.set_usage(metric.into(), amount);
    }
    if let Some(digest) = stored.output_digest {
        let output = if retention >= TextRetention::Text {
            stored.output
        } else {
            None
        };
        trial.set_output(digest, output);
    }
    if retention >= TextRetention::Text {
        trial.set_tool_calls(stored.tool_calls);
    }
    case.set_trial(stored.index.unwrap_or(position), trial);
}

fn build_case_text(stored: schema::CaseText) -> CaseText {
    let mut case_text = CaseText::new(stored.input, stored.expected);
    for (name, text) in stored.fields {
        case_text.fields.push(NamedText { name, text });
    }
    case_text
}

fn build_check_spec(name: &str, stored: schema::CheckSpec) -> CheckSpec {
    let mut spec = CheckSpec::new(name)
        .with_fingerprint(build_fingerprint(stored.fingerprint, stored.parts))
        .with_direction(stored.direction.into())
        .with_role(stored.role.into());
    spec.threshold = stored.threshold.and_then(FiniteF64::new);
    if let Some(owner) = &stored.owner {
        spec = spec.with_owner(owner);
    }
    if let Some(v1_name) = &stored.v1_name {
        spec = spec.with_v1_name(v1_name);
    }
    if let Some(v1_role) = stored.v1_role {
        spec = spec.with_v1_role(v1_role.into());
    }
    if stored.added_in_v2 {
        spec.added_in_v2()
    } else {
        spec
    }
}

fn build_fingerprint(shared: schema::PartMap, mut scoped: schema::ScopedParts) -> Fingerprint {
    scoped
        .added
        .extend(scoped.unset.into_iter().map(|name| (name, Digest::UNSET)));
    let maps = [
        (PartScope::Shared, shared),
        (PartScope::Added, scoped.added),
        (PartScope::Advisory, scoped.advisory),
        (PartScope::Superseded, scoped.superseded),
    ];
    maps.into_iter()
        .flat_map(|(scope, map)| {
            map.into_iter().map(move |(name, digest)| FingerprintPart {
                name,
                digest,
                scope,
            })
        })
        .collect()
}

fn build_attempt(stored: schema::Attempt, retention: TextRetention) -> Result<Attempt> {
    let mut label = stored.label;
    let mut attempt = match (stored.passed, stored.score) {
        _ if stored.error => Attempt::error(),
        _ if stored.skipped => Attempt::skipped(),
        (Some(passed), Some(score)) => Attempt::scored(passed, score),
        (Some(passed), None) => Attempt::verdict(passed),
        (None, Some(score)) => Attempt::measured(score),
        (None, None) if let Some(label) = label.take() => Attempt::labelled(label),
        (None, None) => return Err(LoadErrorCause::SnapshotMissingOutcome.into()),
    };
    attempt = attempt.with_verdict_source(stored.verdict_source.into());
    if let Some(label) = &label {
        attempt = attempt.with_label(label);
    }
    if retention >= TextRetention::Evidence {
        attempt = attempt.with_evidence(stored.evidence.unwrap_or_default());
        if let Some(value) = &stored.value {
            attempt = attempt.with_value(value);
        }
    }
    Ok(attempt)
}

fn build_lapse(stored: schema::Attempt, retention: TextRetention) -> Lapse {
    let message = match stored.evidence {
        Some(evidence) if retention >= TextRetention::Evidence => evidence,
        _ => String::new(),
    };
    let lapse = if stored.skipped {
        Lapse::skip(message)
    } else {
        Lapse::error(message)
    };
    match stored.grader {
        Some(grader) => lapse.with_grader(grader),
        None => lapse,
    }
}

impl From<schema::RunInfo> for RunInfo {
    fn from(stored: schema::RunInfo) -> Self {
        let mut info = Self::default();
        info.format = stored.format;
        info.id = stored.id;
        info.time = stored.time;
        info.commit = stored.commit;
        info.settings = stored.settings;
        info.setting_texts = stored.setting_texts;
        info.headline = stored.headline.map(|headline| Headline {
            name: headline.name,
            value: headline.value,
        });
        info.threshold = stored.threshold;
        info.unfinished = stored.unfinished;
        info.selector = stored.selector.map(Into::into);
        info.omits_crashes = stored.omits_crashes;
        info.unstable_tag_keys = stored.unstable_tags;
        info.omits_trials = stored.omits_trials;
        info.omitted_trials_digest = stored.trials_digest;
        info.applied_renames = stored.renames;
        info.table_mapping = stored.table.map(|mapping| Box::new(mapping.into()));
        info
    }
}

impl From<schema::Group> for Group {
    fn from(stored: schema::Group) -> Self {
        let mut group = Self::from_task(stored.task);
        group.always_shown = stored.always_shown;
        for stored_axis in stored.axes {
            let mut axis = Axis::new(stored_axis.name, stored_axis.value);
            axis.alias = stored_axis.alias;
            group.axes.push(axis);
        }
        group
    }
}
