//! Partitions cases into slices by group and by tag value.

use evalcmp_model::{Run, Tag};
use foldhash::HashMap;

use super::slice_id::{SliceDimension, SliceId};

/// A key with more values than this is used only on request.
const MAX_DEFAULT_VALUE_COUNT: usize = 50;

/// The cases of one group or one tag value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CaseSlice<I = usize> {
    pub(crate) id: SliceId,
    /// In the order in which the cases were added.
    pub(crate) case_indices: Vec<I>,
}

/// The result of a [`SliceResolver`].
#[derive(Debug)]
pub(crate) struct ResolvedSlices<I = usize> {
    /// Sorted by id. No slice holds every case.
    pub(crate) slices: Vec<CaseSlice<I>>,
    /// The requested keys that no case has.
    pub(crate) unmatched_keys: Vec<String>,
}

/// Collects slices one case at a time. `I` is the caller's index of a case.
///
/// By default it uses each key that has 2 to 50 values, repeats some value, and never has two values for one
/// case. The absence of a key counts as one value, so a bare name on some cases gives a slice.
pub(crate) struct SliceResolver<'a, I = usize> {
    requested_keys: &'a [String],
    groups: Partition<'a, I>,
    /// `None` for a key that is not used.
    partitions: HashMap<&'a str, Option<Partition<'a, I>>>,
    case_count: usize,
}

struct Partition<'a, I> {
    cases_by_value: HashMap<&'a str, Vec<I>>,
    /// The ordinal of the last case that was added, from 1.
    last_ordinal: usize,
    last_value: &'a str,
}

impl<'a, I: Copy> SliceResolver<'a, I> {
    /// An empty `requested_keys` selects the default keys. `runs` are the runs that the cases come from.
    pub(crate) fn new(
        requested_keys: &'a [String],
        runs: impl IntoIterator<Item = &'a Run>,
    ) -> Self {
        let mut partitions = HashMap::default();
        for key in requested_keys {
            partitions.insert(key.as_str(), Some(Partition::new()));
        }
        for key in runs
            .into_iter()
            .flat_map(|run| &run.info().unstable_tag_keys)
        {
            partitions.entry(key.as_str()).or_insert(None);
        }
        Self {
            requested_keys,
            groups: Partition::new(),
            partitions,
            case_count: 0,
        }
    }

    /// Adds a case with its tags from every run. Of several values of a requested key, the first is used.
    pub(crate) fn add_case(
        &mut self,
        case_index: I,
        group_label: &'a str,
        tags: impl IntoIterator<Item = &'a Tag>,
    ) {
        self.case_count += 1;
        if !group_label.is_empty() {
            self.groups.add_case(group_label, case_index);
        }
        let uses_default_keys = self.requested_keys.is_empty();
        for tag in tags {
            let entry = self
                .partitions
                .entry(tag.key())
                .or_insert_with(|| uses_default_keys.then(Partition::new));
            let Some(partition) = entry else {
                continue;
            };
            if partition.last_ordinal != self.case_count {
                partition.last_ordinal = self.case_count;
                partition.add_case(tag.value(), case_index);
            }
            let is_unstable = partition.last_value != tag.value();
            if uses_default_keys
                && (is_unstable || partition.cases_by_value.len() > MAX_DEFAULT_VALUE_COUNT)
            {
                *entry = None;
            }
        }
    }

    pub(crate) fn finish(self) -> ResolvedSlices<I> {
        let mut slices = Vec::from_iter(self.groups.into_slices(SliceDimension::Group));
        let mut unmatched_keys = Vec::new();
        for (key, partition) in self.partitions {
            let Some(partition) = partition else {
                continue;
            };
            if partition.cases_by_value.is_empty() {
                unmatched_keys.push(key.to_owned());
            }
            let repeats_value = partition
                .cases_by_value
                .values()
                .any(|cases| cases.len() > 1);
            if repeats_value || !self.requested_keys.is_empty() {
                slices.extend(partition.into_slices(SliceDimension::Tag(key.to_owned())));
            }
        }
        slices.retain(|slice| slice.case_indices.len() < self.case_count);
        slices.sort_unstable_by(|a, b| a.id.cmp(&b.id));
        unmatched_keys.sort_unstable();
        ResolvedSlices {
            slices,
            unmatched_keys,
        }
    }
}

impl<'a, I> Partition<'a, I> {
    fn new() -> Self {
        Self {
            cases_by_value: HashMap::default(),
            last_ordinal: 0,
            last_value: "",
        }
    }

    fn add_case(&mut self, value: &'a str, case_index: I) {
        self.last_value = value;
        self.cases_by_value
            .entry(value)
            .or_default()
            .push(case_index);
    }

    fn into_slices(self, dimension: SliceDimension) -> impl Iterator<Item = CaseSlice<I>> {
        self.cases_by_value
            .into_iter()
            .map(move |(value, case_indices)| CaseSlice {
                id: SliceId {
                    dimension: dimension.clone(),
                    value: value.to_owned(),
                },
                case_indices,
            })
    }
}
