//! Replacing the names of cases and checks. The caller must keep distinct names distinct.

use crate::run::Run;

impl Run {
    /// Replaces each name and version 1 name of a case for which `find_new_name` returns one.
    pub fn replace_case_names<'n>(&mut self, find_new_name: impl Fn(&str) -> Option<&'n str>) {
        for case in &mut self.cases {
            if let Some(new_name) = find_new_name(case.name()) {
                case.name = new_name.into();
            }
            if let Some(new_name) = case.v1_name().and_then(&find_new_name) {
                case.optional_mut().v1_name = Some(new_name.into());
            }
        }
    }

    /// Replaces each name and version 1 name of a check, and each name of a grader, for which
    /// `find_new_name` returns one.
    pub fn replace_check_names<'n>(&mut self, find_new_name: impl Fn(&str) -> Option<&'n str>) {
        self.update_checks(|spec| {
            if let Some(new_name) = find_new_name(spec.name()) {
                spec.name = new_name.into();
            }
            if let Some(new_name) = spec.v1_name().and_then(&find_new_name) {
                spec.v1_name = Some(new_name.into());
            }
            if let Some(new_name) = spec.owner().and_then(&find_new_name) {
                spec.owner = Some(new_name.into());
            }
        });
        let optional_data = self.cases.iter_mut().flat_map(|case| &mut case.optional);
        for lapse in optional_data.flat_map(|data| &mut data.lapses) {
            if let Some(new_name) = lapse.grader().and_then(&find_new_name) {
                lapse.grader = Some(new_name.into());
            }
        }
    }
}
