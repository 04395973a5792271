//! The rules that normalize names which change on every run.

use std::sync::LazyLock;

use evalcmp_model::Digest;
use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::digest_builder::DigestBuilder;
use crate::error::CompareError;

/// Replaces each match of a regular expression in the names of cases, checks or groups.
///
/// ```
/// # use evalcmp_diff::{Policy, RenameRule, compare};
/// # use evalcmp_model::Run;
/// let baseline = Run::builder().pass("parse Foo@6e576b5a", "exact").finish();
/// let current = Run::builder().pass("parse Foo@1b6d3586", "exact").finish();
/// let mut policy = Policy::default();
/// policy.renames.push(RenameRule::new("@[0-9a-f]+", ""));
/// assert!(compare(&baseline, &current, &policy)?.passed());
/// # Ok::<(), evalcmp_diff::CompareError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RenameRule {
    /// A regular expression in the syntax of the `regex` crate.
    pub regex: String,
    /// The text for each match. `${1}` and `${name}` insert a capture group, and `$$` is a dollar sign.
    pub replacement: String,
    /// The kinds of name that the rule applies to.
    pub scopes: Vec<NameScope>,
}

/// A kind of name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NameScope {
    /// The name of a case, without its group.
    Case,
    /// The name of a check or a grader.
    Check,
    /// The name of a task or a suite, or the value of an axis under test.
    Group,
}

impl NameScope {
    /// Every scope.
    pub const ALL: [Self; 3] = [Self::Case, Self::Check, Self::Group];
}

impl RenameRule {
    /// Creates a rule that applies to every kind of name.
    pub fn new(regex: impl Into<String>, replacement: impl Into<String>) -> Self {
        Self {
            regex: regex.into(),
            replacement: replacement.into(),
            scopes: NameScope::ALL.to_vec(),
        }
    }

    pub(super) fn compile_regex(&self) -> Result<Regex, CompareError> {
        let build_error = |cause: String| CompareError::InvalidRenameRule {
            regex: self.regex.clone(),
            cause,
        };
        if self.scopes.is_empty() {
            return Err(build_error("`scope` is empty".to_owned()));
        }
        let regex = Regex::new(&self.regex).map_err(|error| {
            // The lines before the last one repeat the expression.
            let message = error.to_string();
            let last_line = message.lines().last().unwrap_or_default();
            build_error(last_line.trim_prefix("error: ").to_owned())
        })?;
        if let Some(name) = find_unknown_capture(&regex, &self.replacement) {
            return Err(build_error(format!(
                "`replace` refers to the capture group `{name}`, which `regex` does not have; \
                 write `${{1}}` before a letter, a digit or `_`, and `$$` for a dollar sign"
            )));
        }
        Ok(regex)
    }

    /// Snapshots store this digest, so the recipe must not change.
    pub(super) fn compute_digest(&self, scope: NameScope) -> Digest {
        let mut builder = DigestBuilder::default();
        builder.add_text(&self.regex);
        builder.add_text(&self.replacement);
        builder.add_count(scope as usize);
        builder.finish()
    }
}

/// Returns a reference of `replacement` that the `regex` crate would silently replace with nothing.
fn find_unknown_capture<'r>(regex: &Regex, replacement: &'r str) -> Option<&'r str> {
    static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\$(?:\$|\{([^}]*)\}|([0-9A-Za-z_]+))").expect("the pattern is constant")
    });

    let is_known = |name: &str| match name.parse::<usize>() {
        Ok(index) => index < regex.captures_len(),
        Err(_) => regex.capture_names().any(|known| known == Some(name)),
    };
    REFERENCE
        .captures_iter(replacement)
        .filter_map(|captures| Some(captures.get(1).or(captures.get(2))?.as_str()))
        .find(|name| !is_known(name))
}
