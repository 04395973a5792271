//! Detects the format of a file from its content, and says what the file is if it holds no results.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use encoding_rs::UTF_8;

use crate::error::{LoadError, LoadErrorCause, Result, UnrecognisedContent};
use crate::format::Format;
use crate::io::{FileSignature, InputFile, has_table_extension};
use crate::loader::FormatLoader;
use crate::options::LoadOptions;
use crate::own_output::starts_own_junit_report;
use crate::redact;
use crate::registry::FormatRegistry;
use crate::syntax::json::{self, JsonReader};

/// The length of the prefix from which the syntax of a file is detected.
const HEAD_BYTES: u64 = 4096;

/// Returns the loader for `input`, and sets `input.signature`.
///
/// An explicit format is used for every file except a snapshot.
pub(crate) fn select_loader(
    input: &mut InputFile,
    registry: &FormatRegistry,
) -> Result<Arc<dyn FormatLoader>> {
    if starts_own_junit_report(input.open_text(None)?) {
        return Err(create_unrecognised_error(UnrecognisedContent::Comparison));
    }
    let Some(explicit_loader) = registry.get_explicit_loader() else {
        return detect_loader(input, registry.loaders());
    };
    let candidates = [registry.get_snapshot_loader(), explicit_loader].map(Arc::clone);
    // If the file cannot be read at all, the explicit loader reports that.
    Ok(detect_loader(input, &candidates).unwrap_or_else(|_| Arc::clone(explicit_loader)))
}

/// Returns whether any loader of `registry` detects `input`.
pub(crate) fn is_detectable(input: &mut InputFile, registry: &FormatRegistry) -> bool {
    detect_loader(input, registry.loaders()).is_ok()
}

/// Returns whether `path` is a regular file with results in any format but that of a snapshot.
pub fn holds_original_results(path: &Path) -> bool {
    if !path.is_file() {
        return false;
    }
    let options = LoadOptions::default();
    let detected = InputFile::open(path, &options)
        .and_then(|mut input| detect_loader(&mut input, FormatRegistry::new(&options).loaders()));
    match detected {
        Ok(loader) => loader.format() != Format::SNAPSHOT,
        Err(error) => matches!(
            error.cause(),
            LoadErrorCause::Unrecognised {
                content: UnrecognisedContent::Table(_) | UnrecognisedContent::TextBeforeJson { .. },
                ..
            }
        ),
    }
}

/// Says why `input` could not be loaded as `expected`, if detection explains it better than the loader.
pub(crate) fn explain_mismatch(
    input: &mut InputFile,
    expected: Format,
    registry: &FormatRegistry,
) -> Option<LoadError> {
    match detect_loader(input, registry.loaders()) {
        Ok(loader) => {
            let detected = loader.format();
            Some(LoadErrorCause::FormatMismatch { expected, detected }.into())
        }
        Err(error) if is_other_data(&error) => None,
        Err(error) => Some(error),
    }
}

/// Returns whether `error` says that a file is well-formed JSON or XML that holds no results.
pub(crate) fn is_other_data(error: &LoadError) -> bool {
    matches!(error.cause(), LoadErrorCause::Unrecognised { content, .. } if content.is_other_data())
}

/// Returns the first of `loaders` that detects `input`, and sets `input.signature`.
fn detect_loader(
    input: &mut InputFile,
    loaders: &[Arc<dyn FormatLoader>],
) -> Result<Arc<dyn FormatLoader>> {
    let find_loader = |signature: &FileSignature| {
        let mut loaders = loaders.iter();
        loaders.find(|loader| loader.detect_format(signature))
    };
    input.signature = FileSignature::default();
    input.signature.is_zip = input.is_zip();
    let head = read_head(input)?;
    let is_xml = head.trim_start().starts_with('<') && !head.contains('\0');
    let is_json = head.trim_start().starts_with(['{', '['])
        && !head.get(..2).is_some_and(|start| start.contains('\0'));
    input.signature.is_json = is_json;
    input.signature.is_parquet = head.starts_with("PAR1") && head.contains('\0');
    input.signature.is_workbook = is_workbook(input);
    input.signature.is_delimited = !is_xml && !is_json && is_delimited_text(input, &head);
    if is_xml {
        #[cfg(feature = "junit")]
        {
            input.signature.xml_root = Some(crate::syntax::xml::read_root_name(input)?);
        }
    } else if is_json {
        let mut text = input.open_text(None)?;
        let mut buffer = Vec::new();
        let mut reader = JsonReader::new(&mut text, &mut buffer);
        let is_sufficient = |signature: &FileSignature| find_loader(signature).is_some();
        json::scan_keys(&mut reader, &mut input.signature, &is_sufficient)?;
        input.signature.is_complete = !is_sufficient(&input.signature);
    }
    if let Some(loader) = find_loader(&input.signature) {
        return Ok(Arc::clone(loader));
    }
    if !is_json {
        return Err(create_unrecognised_error(classify_text(input, &head)));
    }
    let mut content = classify_json(&input.signature);
    if matches!(
        content,
        UnrecognisedContent::Json(_) | UnrecognisedContent::Dataset(_)
    ) && let Some(table) = loaders
        .iter()
        .find_map(|loader| loader.describe_unknown_table(input))
    {
        content = UnrecognisedContent::Table(Box::new(table));
    }
    Err(create_unrecognised_error(content))
}

/// Returns whether `input` is a zip archive with the main member of an xlsx workbook.
fn is_workbook(input: &InputFile) -> bool {
    cfg_select! {
        any(feature = "inspect", feature = "xlsx") => {
            input.is_zip() && input.open_bytes().is_ok_and(|file| {
                zip::ZipArchive::new(std::io::BufReader::new(file))
                    .is_ok_and(|archive| archive.index_for_name("xl/workbook.xml").is_some())
            })
        }
        _ => { input.is_zip() && has_table_extension(Path::new(&input.name)) }
    }
}

/// Returns whether `head`, the start of `input`, is delimited text, perhaps below a title.
fn is_delimited_text(input: &InputFile, head: &str) -> bool {
    match classify_text(input, head) {
        UnrecognisedContent::Csv => true,
        UnrecognisedContent::Text | UnrecognisedContent::Yaml
            if has_table_extension(Path::new(&input.name)) =>
        {
            true
        }
        UnrecognisedContent::Text => {
            let delimited_lines = head.lines().filter(|line| line.contains([',', ';', '\t']));
            delimited_lines.count() * 2 > head.lines().count()
        }
        _ => false,
    }
}

fn create_unrecognised_error(content: UnrecognisedContent) -> LoadError {
    let known_formats = Format::list_all().into_iter().map(Format::name).collect();
    LoadError::from(LoadErrorCause::Unrecognised {
        content,
        known_formats,
    })
}

fn read_head(input: &InputFile) -> Result<String> {
    let mut head = Vec::with_capacity(HEAD_BYTES as usize);
    let text = input.open_text(None)?;
    text.take(HEAD_BYTES).read_to_end(&mut head)?;
    // This is faster than `String::from_utf8_lossy`, which matters for a directory of many files.
    Ok(UTF_8.decode_without_bom_handling(&head).0.into_owned())
}

fn classify_json(signature: &FileSignature) -> UnrecognisedContent {
    const DATASET_KEYS: &[&str] = &[
        "cases.inputs",
        "input",
        "question",
        "prompt",
        "vars",
        "goldens",
    ];

    let has_any_key = |keys: &[&str]| keys.iter().any(|key| signature.has_key(key));
    let keys = signature
        .top_level_keys
        .iter()
        .map(|key| redact::redact_credentials(key).into_owned())
        .collect();
    if signature.has_key("gate_passed") {
        UnrecognisedContent::Comparison
    } else if signature.has_key("numTotalTests") && signature.has_key("testResults") {
        UnrecognisedContent::TestRunnerJson
    } else if has_any_key(DATASET_KEYS) && !has_any_key(&["passed", "score"]) {
        UnrecognisedContent::Dataset(keys)
    } else {
        UnrecognisedContent::Json(keys)
    }
}

/// Classifies a file that is not JSON by `head`, its first bytes.
fn classify_text(input: &InputFile, head: &str) -> UnrecognisedContent {
    let signature = &input.signature;
    let first_line = head.trim_start().lines().next().unwrap_or_default();
    let first_line = first_line.to_ascii_lowercase();
    let xml_root = signature.xml_root.as_deref();
    let has_yaml_key = first_line
        .split_once(':')
        .is_some_and(|(key, _)| !key.contains([' ', ',']));
    if first_line.is_empty() {
        UnrecognisedContent::Empty
    } else if first_line.starts_with("version https://git-lfs") {
        UnrecognisedContent::LfsPointer
    } else if first_line.starts_with("<!doctype html")
        || xml_root.is_some_and(|root| root.eq_ignore_ascii_case("html"))
    {
        UnrecognisedContent::Html
    } else if let Some(root) = xml_root {
        UnrecognisedContent::Xml(root.to_owned())
    } else if head.starts_with("SQLite format 3") {
        UnrecognisedContent::Sqlite
    } else if signature.is_zip {
        UnrecognisedContent::Zip
    } else if head.contains('\0') {
        UnrecognisedContent::Binary
    } else if !has_table_extension(Path::new(&input.name))
        && let Some(line) = find_json_line(head)
    {
        UnrecognisedContent::TextBeforeJson { line }
    } else if has_yaml_key || first_line == "---" {
        UnrecognisedContent::Yaml
    } else if first_line.contains([',', ';', '\t']) {
        UnrecognisedContent::Csv
    } else {
        UnrecognisedContent::Text
    }
}

/// Returns the number of the first line of `head` that starts a JSON object. A quoted CSV field has `""` there.
fn find_json_line(head: &str) -> Option<usize> {
    let mut offset = 0;
    let line_index = head.split_inclusive('\n').position(|line| {
        let rest = &head[offset..];
        offset += line.len();
        let rest = rest.strip_prefix('[').map_or(rest, str::trim_start);
        let key = rest.strip_prefix('{').map_or_default(str::trim_start);
        key.starts_with('"') && !key.starts_with("\"\"")
    })?;
    Some(line_index + 1)
}
