//! The one traversal of all text in a run.
//!
//! Each struct is destructured without `..`, so a new field cannot be left out by accident.

use crate::attempt::{Attempt, AttemptText};
use crate::case::{Case, CaseText, Lapse, NamedText, OptionalCaseData};
use crate::check::CheckSpec;
use crate::group::{Axis, Group};
use crate::provenance::Provenance;
use crate::run::Run;
use crate::run_info::{CaseFilterSyntax, RunInfo};
use crate::shared_edits::SharedEdits;
use crate::tags::Tag;
use crate::trial::Trial;

/// The purpose of a text that [`Run::visit_text_mut`] visits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextKind {
    /// The name of a case, a check, a grader or a group. Runs are paired by these, so distinct
    /// names must stay distinct.
    Name,
    /// The name that a version 1 snapshot has for a case or a check. It is visited with the
    /// original [`Name`](Self::Name) where the two have not differed so far.
    V1Name,
    /// A label, or the key or value of a tag. These are compared, and must stay distinct too.
    Label,
    /// A setting, an id, a warning or the reason why the run is unfinished.
    Metadata,
    /// A question, an answer, an output, a raw value or evidence. An empty replacement removes it.
    Content,
}

impl Run {
    /// Calls `replace` with every text of the run. It returns a replacement, or `None` to keep it.
    pub fn visit_text_mut(&mut self, replace: impl FnMut(TextKind, &str) -> Option<String>) {
        let mut visitor = TextVisitor { replace };
        let Self {
            info,
            groups,
            cases,
        } = self;
        visitor.visit_run_info(info);
        for group in groups {
            visitor.visit_group(group);
        }
        // Specs and tags are shared between cases, so each is visited once.
        let mut spec_edits = SharedEdits::default();
        let mut tag_edits = SharedEdits::default();
        for case in cases {
            case.update_checks(&mut spec_edits, |spec| visitor.visit_check_spec(spec));
            for tag in &mut case.tags {
                tag_edits.apply_edit(tag, |tag| visitor.visit_tag(tag));
            }
            visitor.visit_case(case);
        }
    }

    /// Removes questions, answers, outputs, raw values and evidence.
    pub fn clear_text(&mut self) {
        self.visit_text_mut(|kind, _| (kind == TextKind::Content).then(String::new));
    }
}

struct TextVisitor<F> {
    replace: F,
}

impl<F: FnMut(TextKind, &str) -> Option<String>> TextVisitor<F> {
    fn visit_text<T: AsRef<str> + From<String>>(&mut self, kind: TextKind, text: &mut T) {
        if let Some(replacement) = (self.replace)(kind, text.as_ref()) {
            *text = replacement.into();
        }
    }

    fn visit_content<T: AsRef<str> + From<String>>(&mut self, content: &mut Option<T>) {
        if let Some(text) = content {
            self.visit_text(TextKind::Content, text);
        }
        content.take_if(|text| text.as_ref().is_empty());
    }

    fn visit_content_list(&mut self, texts: &mut Vec<String>) {
        for text in texts.iter_mut() {
            self.visit_text(TextKind::Content, text);
        }
        texts.retain(|text| !text.is_empty());
    }

    /// Visits `name`, and returns its version 1 name if the two differ afterwards.
    fn visit_name<T: AsRef<str> + From<String>>(
        &mut self,
        name: &mut T,
        v1_name: Option<Box<str>>,
    ) -> Option<Box<str>> {
        let replaced_v1_name = (self.replace)(
            TextKind::V1Name,
            v1_name.as_deref().unwrap_or(name.as_ref()),
        );
        let mut v1_name = replaced_v1_name.map(Box::from).or(v1_name);
        if let Some(replacement) = (self.replace)(TextKind::Name, name.as_ref()) {
            v1_name.get_or_insert_with(|| name.as_ref().into());
            *name = replacement.into();
        }
        v1_name.filter(|v1_name| **v1_name != *name.as_ref())
    }

    fn visit_run_info(&mut self, info: &mut RunInfo) {
        let RunInfo {
            format,
            id,
            time,
            commit,
            settings,
            setting_texts,
            headline,
            threshold: _,
            unfinished,
            selector,
            omits_crashes: _,
            fingerprint_version: _,
            // Column names are settings of the user, and must match the next table.
            table_mapping: _,
            unstable_tag_keys,
            omits_trials: _,
            omitted_trials_digest: _,
            applied_renames: _,
            provenance:
                Provenance {
                    name: _,
                    sources: _,
                    origin: _,
                    warnings,
                },
        } = info;
        for text in [id, time, commit, unfinished]
            .into_iter()
            .flatten()
            .chain(warnings)
        {
            self.visit_text(TextKind::Metadata, text);
        }
        self.visit_text(TextKind::Name, format);
        if let Some(
            CaseFilterSyntax::List(flag)
            | CaseFilterSyntax::Regex(flag)
            | CaseFilterSyntax::NumbersByTask(flag)
            | CaseFilterSyntax::Keywords(flag),
        ) = selector
        {
            self.visit_text(TextKind::Metadata, flag);
        }
        if let Some(headline) = headline {
            self.visit_text(TextKind::Metadata, &mut headline.name);
        }
        for (mut name, mut value) in std::mem::take(settings) {
            self.visit_text(TextKind::Metadata, &mut name);
            self.visit_text(TextKind::Metadata, &mut value);
            settings.insert(name, value);
        }
        for (mut name, mut text) in std::mem::take(setting_texts) {
            self.visit_text(TextKind::Metadata, &mut name);
            self.visit_text(TextKind::Content, &mut text);
            if !text.is_empty() {
                setting_texts.insert(name, text);
            }
        }
        for mut key in std::mem::take(unstable_tag_keys) {
            self.visit_text(TextKind::Label, &mut key);
            unstable_tag_keys.insert(key);
        }
    }

    fn visit_group(&mut self, group: &mut Group) {
        let Group {
            task,
            axes,
            always_shown: _,
        } = group;
        self.visit_text(TextKind::Name, task);
        for Axis { name, value, alias } in axes {
            for text in [name, value].into_iter().chain(alias) {
                self.visit_text(TextKind::Name, text);
            }
        }
    }

    fn visit_check_spec(&mut self, spec: &mut CheckSpec) {
        let CheckSpec {
            name,
            owner,
            v1_name,
            v1_role: _,
            is_added_in_v2: _,
            fingerprint: _,
            direction: _,
            role: _,
            threshold: _,
        } = spec;
        *v1_name = self.visit_name(name, v1_name.take());
        if let Some(owner) = owner {
            self.visit_text(TextKind::Name, owner);
        }
    }

    fn visit_case(&mut self, case: &mut Case) {
        let Case {
            group: _,
            name,
            fingerprint: _,
            check_set: _,
            checks,
            trials,
            // `visit_text_mut` visits them.
            tags: _,
            optional,
        } = case;
        let v1_name = self.visit_name(name, optional.as_mut().and_then(|data| data.v1_name.take()));
        if v1_name.is_some() {
            optional.get_or_insert_default().v1_name = v1_name;
        }
        if let Some(data) = optional {
            self.visit_optional_case_data(data);
        }
        for attempt in checks.iter_mut().flat_map(|check| &mut check.attempts) {
            self.visit_attempt(attempt);
        }
        for detail in trials.iter_mut().filter_map(Trial::detail_mut) {
            self.visit_content(&mut detail.output);
            if !detail.tool_calls.is_empty() {
                let mut tool_calls = std::mem::take(&mut detail.tool_calls).into_vec();
                self.visit_content_list(&mut tool_calls);
                detail.tool_calls = tool_calls.into();
            }
        }
    }

    fn visit_optional_case_data(&mut self, data: &mut OptionalCaseData) {
        let OptionalCaseData {
            lapses,
            hint,
            text,
            v1_name: _,
            v1_check_set: _,
        } = data;
        for Lapse { grader, attempt } in lapses {
            if let Some(grader) = grader {
                self.visit_text(TextKind::Name, grader);
            }
            self.visit_attempt(attempt);
        }
        self.visit_content(hint);
        if let Some(CaseText {
            input,
            expected,
            fields,
        }) = text
        {
            self.visit_content_list(input);
            self.visit_content_list(expected);
            for NamedText { name, text } in fields.iter_mut() {
                self.visit_text(TextKind::Content, name);
                self.visit_text(TextKind::Content, text);
            }
            fields.retain(|field| !field.text.is_empty());
        }
        text.take_if(|text| *text == CaseText::default());
    }

    fn visit_attempt(&mut self, attempt: &mut Attempt) {
        attempt.update_text(|text| {
            let AttemptText {
                value,
                evidence,
                label,
            } = text;
            self.visit_content(value);
            self.visit_content(evidence);
            if let Some(label) = label {
                self.visit_text(TextKind::Label, label);
            }
        });
    }

    fn visit_tag(&mut self, Tag { key, value }: &mut Tag) {
        self.visit_text(TextKind::Label, key);
        self.visit_text(TextKind::Label, value);
    }
}
