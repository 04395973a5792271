//! The lines that define a group or a check for the cases that follow.
//!
//! A case line names neither its group nor its graders, so it does not change when another case, check or
//! group is added, or when a grader is edited.

use evalcmp_model::{Case, CheckSpec};
use foldhash::HashMap;

/// The check specs that a reader knows at some line of a snapshot.
#[derive(Default)]
pub(super) struct DefinedChecks<'a> {
    specs_by_name: HashMap<&'a str, &'a CheckSpec>,
}

impl<'a> DefinedChecks<'a> {
    /// Returns the specs that must be defined before the line of `case`, and records them as defined.
    pub(super) fn define_checks(&mut self, case: &'a Case) -> Vec<&'a CheckSpec> {
        let mut new_specs = Vec::new();
        for (check_index, check) in case.checks().iter().enumerate() {
            let spec = check.spec();
            if has_inline_spec(case, check_index) {
                continue;
            }
            let previous = self.specs_by_name.insert(spec.name(), spec);
            if !previous.is_some_and(|previous| std::ptr::eq(previous, spec) || previous == spec) {
                new_specs.push(spec);
            }
        }
        new_specs
    }
}

/// Whether the check at `check_index` shares its name with an earlier one of `case`, which takes the definition.
pub(super) fn has_inline_spec(case: &Case, check_index: usize) -> bool {
    let get_name = |index: usize| case.checks()[index].spec().name();
    check_index > 0 && get_name(check_index - 1) == get_name(check_index)
}
