//! Facts about how two runs were paired.

use evalcmp_model::Paired;

use super::examples::Examples;

/// A fact about how the runs were paired.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PairingNote {
    /// Several values of an axis under test changed at once, so their groups are not paired.
    AmbiguousAxis {
        /// The name of the axis.
        axis: String,
    },
    /// One value of an axis under test is compared with a different value.
    AxisValueChanged {
        /// The name of the axis.
        axis: String,
        /// The two values.
        values: Paired<String>,
    },
    /// Cases were paired under different names.
    RenamedCases(Examples<Paired<String>>),
    /// Checks were paired under different names.
    RenamedChecks(Examples<Paired<String>>),
    /// `only`, `exclude` or `where` excluded cases.
    ExcludedCases {
        /// The number of excluded cases.
        case_count: usize,
    },
    /// Checks were compared across an edit that the policy ignores.
    IgnoredEdits {
        /// The number of such checks.
        check_count: usize,
    },
    /// No case or check has a fingerprint, so edits and renames cannot be detected.
    NoFingerprints,
}
