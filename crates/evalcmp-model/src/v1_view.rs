//! The migration that makes a run comparable with a version 1 snapshot.
//!
//! A snapshot holds digests and no content, so it cannot be upgraded. The other run is converted
//! instead, to the names and fingerprints that version 1 gave it.

use crate::builder::RunBuilder;
use crate::case::Case;
use crate::run::Run;

impl Run {
    /// Returns this run as fingerprint version 1 identifies it. Cases that version 1 could not
    /// distinguish become one case, and checks that it did not read are omitted.
    #[must_use]
    pub fn to_v1_view(&self) -> Self {
        let mut run = self.clone();
        run.update_checks(|spec| {
            spec.fingerprint = spec.fingerprint.to_v1_view();
            spec.role = spec.v1_role.take().unwrap_or(spec.role);
            if let Some(v1_name) = spec.v1_name.take() {
                spec.name = v1_name.into();
            }
        });
        run.cases.retain_mut(|case| {
            let had_checks = !case.checks.is_empty();
            convert_case(case);
            !had_checks || !case.checks.is_empty() || !case.lapses().is_empty()
        });

        let mut builder = RunBuilder::default();
        *builder.info() = run.info.clone();
        builder.info().fingerprint_version = 1;
        builder.append_cases(run);
        builder.finish()
    }
}

fn convert_case(case: &mut Case) {
    case.fingerprint = case.fingerprint.to_v1_view();
    case.checks.retain(|check| !check.spec.is_added_in_v2);
    if let Some(data) = &mut case.optional {
        case.check_set = data.v1_check_set.take().or(case.check_set);
        if let Some(v1_name) = data.v1_name.take() {
            case.name = v1_name;
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Attempt, CheckSpec, Run};

    #[test]
    fn cases_with_one_v1_name_are_merged() {
        let mut builder = Run::builder();
        for (name, passed) in [("login [firefox]", true), ("login [webkit]", false)] {
            builder
                .case(name)
                .set_v1_name("login")
                .record(
                    &CheckSpec::new("ok").with_v1_name("passed"),
                    Attempt::verdict(passed),
                )
                .record(
                    &CheckSpec::new("steps").added_in_v2(),
                    Attempt::verdict(true),
                );
        }
        let expected = Run::builder()
            .pass("login", "passed")
            .fail("login", "passed")
            .finish();
        assert_eq!(builder.finish().to_v1_view().cases(), expected.cases());
    }
}
