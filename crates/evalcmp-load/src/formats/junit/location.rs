//! Tells apart tests that have one id but are in different projects, suites or source files.

use evalcmp_model::{CaseId, CaseKey, Digest, Fingerprint, RunBuilder};
use foldhash::{HashMap, HashSet};

use super::suite::{Suite, is_absolute_path};
use super::testcase::TestCase;
use crate::redact::TextSanitizer;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Location {
    scope: String,
    file: String,
}

/// The index of a location in its [`LocationTable`].
#[derive(Clone, Copy)]
pub(super) struct LocationIndex(usize);

struct LocationEntry {
    location: Location,
    /// Covers the whole path, so it is valid within this report only.
    provisional_digest: Digest,
    case_ids: Vec<CaseId>,
}

#[derive(Default)]
pub(super) struct LocationTable {
    entries: Vec<LocationEntry>,
    indices: HashMap<Location, LocationIndex>,
}

impl LocationTable {
    /// Returns the location of `test`, or `None` if it adds nothing to the test's id.
    pub(super) fn intern_location(
        &mut self,
        test: &TestCase,
        suite: &Suite,
    ) -> Option<LocationIndex> {
        let file = if test.file.is_empty() {
            &suite.file
        } else {
            &test.file
        };
        if file.is_empty() && (suite.scope.is_empty() || suite.scope == test.class()) {
            return None;
        }
        // Consecutive tests usually share their location.
        if let Some(last) = self.entries.last()
            && last.location.scope == suite.scope
            && last.location.file == *file
        {
            return Some(LocationIndex(self.entries.len() - 1));
        }
        let location = Location {
            scope: suite.scope.clone(),
            file: file.clone(),
        };
        let index = self.indices.entry(location).or_insert_with_key(|location| {
            self.entries.push(LocationEntry {
                location: location.clone(),
                provisional_digest: digest_location(&location.scope, &location.file),
                case_ids: Vec::new(),
            });
            LocationIndex(self.entries.len() - 1)
        });
        Some(*index)
    }

    pub(super) fn build_case_key<'a>(&self, id: &'a str, index: LocationIndex) -> CaseKey<'a> {
        let digest = self.entries[index.0].provisional_digest;
        CaseKey::new(id).with_fingerprint(Fingerprint::default().with_location(digest))
    }

    pub(super) fn add_case(&mut self, index: LocationIndex, case_id: CaseId) {
        self.entries[index.0].case_ids.push(case_id);
    }

    /// Gives each case a location that does not depend on the working directory, and shows it
    /// beside a name that several cases have.
    pub(super) fn finish(self, builder: &mut RunBuilder, sanitizer: &mut TextSanitizer) {
        let portable_paths = shorten_paths(self.entries.iter().map(|entry| &*entry.location.file));
        let duplicate_name_ids: HashSet<CaseId> = builder.iter_duplicate_name_ids().collect();
        for entry in &self.entries {
            let scope = &entry.location.scope;
            let file = &portable_paths[&*entry.location.file];
            let digest = digest_location(scope, file);
            let label = format!("{file} {scope}");
            for &case_id in &entry.case_ids {
                let mut case = builder.resume_case(case_id);
                if digest != entry.provisional_digest {
                    case.set_location(digest);
                }
                if duplicate_name_ids.contains(&case_id) {
                    case.set_hint(sanitizer.sanitize_hint(label.trim()));
                }
            }
        }
    }
}

fn digest_location(scope: &str, file: &str) -> Digest {
    Digest::from_sequence([scope, file].map(Digest::from_content))
}

/// Maps a relative path to itself, and an absolute one to its shortest suffix that no other has.
/// The results use `/` as their separator.
fn shorten_paths<'a>(paths: impl Iterator<Item = &'a str>) -> HashMap<&'a str, String> {
    let mut shortened = HashMap::default();
    // Sorted by reversed components, the paths with the longest common suffix are adjacent.
    let mut absolute_paths: Vec<(Vec<&str>, &str)> = Vec::new();
    for path in paths {
        if is_absolute_path(path) {
            absolute_paths.push((path.rsplit(['/', '\\']).collect(), path));
        } else {
            shortened.insert(path, path.replace('\\', "/"));
        }
    }
    absolute_paths.sort_unstable();
    absolute_paths.dedup();

    let mut suffix_lengths = vec![1; absolute_paths.len()];
    for (index, [(left, _), (right, _)]) in absolute_paths.array_windows().enumerate() {
        let common_length = left.iter().zip(right).take_while(|(a, b)| a == b).count();
        suffix_lengths[index] = suffix_lengths[index].max(common_length + 1);
        suffix_lengths[index + 1] = common_length + 1;
    }
    for ((mut components, path), length) in absolute_paths.into_iter().zip(suffix_lengths) {
        components.truncate(length);
        components.reverse();
        shortened.insert(path, components.join("/"));
    }
    shortened
}
