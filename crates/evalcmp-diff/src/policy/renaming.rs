//! Applies the rename rules of a policy to a run.

use std::borrow::Cow;
use std::collections::BTreeSet;

use evalcmp_model::text::quote_list;
use evalcmp_model::{Lapse, Run};
use foldhash::HashMap;
use regex::Regex;

use super::rename_rule::{NameScope, RenameRule};
use super::settings::Policy;

/// A name that must stay distinct from the other names of its namespace.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct QualifiedName<'a> {
    namespace: usize,
    name: &'a str,
}

struct CompiledRule<'a> {
    regex: Regex,
    replacement: &'a str,
}

impl Policy {
    /// Returns `run` with the rules applied. It is copied only if it does not record all of them.
    pub(crate) fn rename_run<'a>(&self, run: &'a Run) -> Cow<'a, Run> {
        let mut renamed = Cow::Borrowed(run);
        let has_pending_rule = |scope| !self.list_pending_renames(run, scope).is_empty();
        if NameScope::ALL.into_iter().any(has_pending_rule) {
            self.apply_renames(renamed.to_mut());
        }
        renamed
    }

    /// Applies each valid rule that `run` does not record, and records it. A second application could change a name again.
    pub(super) fn apply_renames(&self, run: &mut Run) {
        for scope in NameScope::ALL {
            let mut rules = Vec::new();
            for rule in self.list_pending_renames(run, scope) {
                if let Ok(regex) = rule.compile_regex() {
                    let replacement = &rule.replacement;
                    rules.push(CompiledRule { regex, replacement });
                    let digest = rule.compute_digest(scope);
                    run.info_mut().applied_renames.push(digest);
                }
            }
            if !rules.is_empty() {
                rename_in_scope(run, scope, &rules);
            }
        }
    }

    fn list_pending_renames(&self, run: &Run, scope: NameScope) -> Vec<&RenameRule> {
        let applied_digests = &run.info().applied_renames;
        self.renames
            .iter()
            .filter(|rule| rule.scopes.contains(&scope))
            .filter(|rule| !applied_digests.contains(&rule.compute_digest(scope)))
            .collect()
    }
}

fn rename_in_scope(run: &mut Run, scope: NameScope, rules: &[CompiledRule]) {
    let names = list_names(run, scope);
    let mut new_names = compute_new_names(&names, rules);
    if new_names.is_empty() {
        return;
    }
    // Merged into one, a name that fails more could be offset by another that fails less.
    let colliding_names = find_colliding_names(&names, &new_names);
    new_names.retain(|name, _| !colliding_names.contains(name.as_str()));
    if !colliding_names.is_empty() {
        let warning = format_collision_warning(&colliding_names, scope);
        run.info_mut().provenance.warnings.push(warning);
    }

    let find_new_name = |name: &str| new_names.get(name).map(String::as_str);
    match scope {
        NameScope::Case => run.replace_case_names(find_new_name),
        NameScope::Check => run.replace_check_names(find_new_name),
        NameScope::Group => run.update_groups(|group| {
            let axis_values = group.axes.iter_mut().map(|axis| &mut axis.value);
            for name in axis_values.chain([&mut group.task]) {
                if let Some(new_name) = find_new_name(name) {
                    new_name.clone_into(name);
                }
            }
        }),
    }
}

/// Lists the names of `scope`. The namespace of a case is its group, and that of a check is its case.
fn list_names<'a>(run: &'a Run, scope: NameScope) -> Vec<QualifiedName<'a>> {
    let mut names = Vec::new();
    let mut add_name = |namespace, name: Option<&'a str>| {
        names.extend(name.map(|name| QualifiedName { namespace, name }));
    };
    match scope {
        NameScope::Case => {
            for case in run.cases() {
                add_name(case.group().index(), Some(case.name()));
                add_name(case.group().index(), case.v1_name());
            }
        }
        NameScope::Check => {
            for (case_index, case) in run.cases().iter().enumerate() {
                for spec in case.checks().iter().map(|check| check.spec()) {
                    add_name(case_index, Some(spec.name()));
                    add_name(case_index, spec.v1_name());
                    add_name(case_index, spec.owner());
                }
                for grader in case.lapses().iter().map(Lapse::grader) {
                    add_name(case_index, grader);
                }
            }
        }
        NameScope::Group => {
            for group in run.groups() {
                add_name(0, Some(&group.task));
                for (axis_index, axis) in group.axes.iter().enumerate() {
                    add_name(axis_index + 1, Some(&axis.value));
                }
            }
        }
    }
    names
}

/// Returns the new name of each name that `rules` change. No name becomes empty, or stops being empty.
fn compute_new_names(names: &[QualifiedName], rules: &[CompiledRule]) -> HashMap<String, String> {
    let mut new_names = HashMap::default();
    for &QualifiedName { name, .. } in names {
        if name.is_empty() || new_names.contains_key(name) {
            continue;
        }
        let mut new_name = Cow::Borrowed(name);
        for rule in rules {
            if let Cow::Owned(replaced) = rule.regex.replace_all(&new_name, rule.replacement) {
                new_name = Cow::Owned(replaced);
            }
        }
        if new_name != name && !new_name.is_empty() {
            new_names.insert(name.to_owned(), new_name.into_owned());
        }
    }
    new_names
}

/// Returns the names whose new name is the old or the new name of another one in the same namespace.
fn find_colliding_names<'a>(
    names: &[QualifiedName<'a>],
    new_names: &HashMap<String, String>,
) -> BTreeSet<&'a str> {
    let mut colliding_names = BTreeSet::new();
    let mut old_names_by_new_name = HashMap::default();
    for &QualifiedName { namespace, name } in names {
        if let Some(new_name) = new_names.get(name) {
            let key = QualifiedName {
                namespace,
                name: new_name,
            };
            let first_name = *old_names_by_new_name.entry(key).or_insert(name);
            if first_name != name {
                colliding_names.extend([first_name, name]);
            }
        }
    }
    for name in names {
        if let Some(&old_name) = old_names_by_new_name.get(name) {
            colliding_names.insert(old_name);
        }
    }
    colliding_names
}

fn format_collision_warning(names: &BTreeSet<&str>, scope: NameScope) -> String {
    let noun = match scope {
        NameScope::Case => "case",
        NameScope::Check => "check",
        NameScope::Group => "group",
    };
    format!(
        "The `[[rename]]` rules would make distinct {noun} names equal, so these are not renamed: {}.",
        quote_list(names),
    )
}
