//! Separates distinct tests that have the same name and fingerprint.
//!
//! Such rows are normally repeats of one test. They are not if the tests differ in something that
//! is hidden or not fingerprinted, or if they are different turns of a conversation.

use evalcmp_model::{Digest, GroupId};
use foldhash::HashMap;

use super::decode::DecodedTest;

/// A decoded row and the group of its column.
pub(super) struct GroupedTest {
    pub(super) group: GroupId,
    /// Boxed, so that passing a row on and growing the list of rows copy little.
    pub(super) test: Box<DecodedTest>,
}

/// What distinguishes a test from others with the same name and fingerprint.
#[derive(Clone, Copy)]
pub(super) struct TestVariant {
    /// The digest of its rendered question, where its variables are hidden.
    pub(super) question: Option<Digest>,
    /// The number of earlier tests that also have the same `question`.
    pub(super) occurrence: u64,
}

/// What the builder tells cases apart by.
#[derive(PartialEq, Eq, Hash)]
struct CollisionKey<'a> {
    group: GroupId,
    name: &'a str,
    digests: [Option<Digest>; 4],
}

/// What the repeats of one test have in common.
#[derive(PartialEq, Eq, Hash)]
enum RepeatKey {
    Group(Digest),
    FirstRow(usize),
}

/// Returns the variant of each of `rows` that needs one, by index.
///
/// `repeat_count` is the `--repeat` option of the evaluation, if the file records it.
pub(super) fn find_variants(
    rows: &[GroupedTest],
    repeat_count: Option<u64>,
) -> HashMap<usize, TestVariant> {
    let mut indices_by_key: HashMap<CollisionKey, Vec<usize>> = HashMap::default();
    for (index, GroupedTest { group, test }) in rows.iter().enumerate() {
        let identity = &test.identity;
        let digests = [
            identity.input.v2,
            identity.files.v2,
            test.settings,
            Some(test.checks.check_set.v2),
        ];
        let key = CollisionKey {
            group: *group,
            name: &identity.name,
            digests,
        };
        indices_by_key.entry(key).or_default().push(index);
    }

    let mut variants = HashMap::default();
    for mut indices in indices_by_key
        .into_values()
        .filter(|indices| indices.len() > 1)
    {
        let first_context = rows[indices[0]].test.context;
        let may_differ = indices.iter().any(|&index| {
            let test = &rows[index].test;
            test.is_stateful || has_hidden_question(test) || test.context != first_context
        });
        if may_differ {
            indices.sort_by_key(|&index| rows[index].test.position.test_index);
            variants.extend(split_into_tests(rows, &indices, repeat_count));
        }
    }
    variants
}

/// Returns the variant of each row at `indices`, or nothing if all are repeats of one test.
fn split_into_tests(
    rows: &[GroupedTest],
    indices: &[usize],
    repeat_count: Option<u64>,
) -> Vec<(usize, TestVariant)> {
    let mut variants_by_test: HashMap<RepeatKey, TestVariant> = HashMap::default();
    let mut test_counts: HashMap<Option<Digest>, u64> = HashMap::default();
    let mut row_variants = Vec::with_capacity(indices.len());
    let mut first_row = indices[0];
    let mut row_count = 0;
    for &index in indices {
        let test = &rows[index].test;
        if !is_repeat(test, &rows[first_row].test, row_count, repeat_count) {
            first_row = index;
            row_count = 0;
        }
        row_count += 1;
        let key = test
            .position
            .repeat_group
            .map_or(RepeatKey::FirstRow(first_row), RepeatKey::Group);
        let variant = variants_by_test.entry(key).or_insert_with(|| {
            let question = get_identifying_question(test);
            let test_count = test_counts.entry(question).or_default();
            *test_count += 1;
            TestVariant {
                question,
                occurrence: *test_count - 1,
            }
        });
        row_variants.push((index, *variant));
    }
    if variants_by_test.len() == 1 {
        row_variants.clear();
    }
    row_variants
}

/// Whether `test`, which has no `repeatGroupId`, continues the `row_count` repeats that `first` began.
fn is_repeat(
    test: &DecodedTest,
    first: &DecodedTest,
    row_count: u64,
    repeat_count: Option<u64>,
) -> bool {
    if let Some(repeat_count) = first.position.repeat_count.or(repeat_count) {
        return row_count < repeat_count;
    }
    let expected_index = first
        .position
        .test_index
        .map(|index| index.saturating_add(row_count));
    test.position.test_index == expected_index
        && test.context == first.context
        && get_identifying_question(test) == get_identifying_question(first)
}

fn has_hidden_question(test: &DecodedTest) -> bool {
    test.question.is_ambiguous || test.identity.has_hidden_variable.v2
}

/// Returns the rendered question if the variables are hidden, unless earlier outputs are part of it.
fn get_identifying_question(test: &DecodedTest) -> Option<Digest> {
    if has_hidden_question(test) && !test.is_stateful {
        test.question.digest
    } else {
        None
    }
}
