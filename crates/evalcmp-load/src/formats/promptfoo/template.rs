//! Recovers the values of variables from a Nunjucks template and the text rendered from it.

use evalcmp_model::Digest;

/// A template, split at its `{{ … }}` tags.
pub(super) struct Template<'a> {
    /// The text around the tags. It has one more element than `expressions`.
    literals: Vec<&'a str>,
    /// The trimmed content of each tag.
    expressions: Vec<&'a str>,
}

/// The text that one tag of a template was replaced with.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Substitution<'a> {
    expression: &'a str,
    text: &'a str,
}

impl<'a> Template<'a> {
    pub(super) fn parse(source: &'a str) -> Self {
        let mut literals = Vec::new();
        let mut expressions = Vec::new();
        let mut rest = source;
        while let Some((literal, tag_onward)) = rest.split_once("{{")
            && let Some((expression, after_tag)) = tag_onward.split_once("}}")
        {
            literals.push(literal);
            expressions.push(expression.trim_matches(|c: char| c.is_whitespace() || c == '-'));
            rest = after_tag;
        }
        literals.push(rest);
        Self {
            literals,
            expressions,
        }
    }

    /// Iterates over the variable that each tag starts with, such as `order` in `{{order.id}}`.
    pub(super) fn list_variable_names(&self) -> impl Iterator<Item = &'a str> {
        let is_separator = |c: char| !c.is_alphanumeric() && c != '_';
        self.expressions
            .iter()
            .filter_map(move |expression| expression.split(is_separator).next())
    }

    /// Returns the part of `rendered` that replaced the tag `{{name}}`.
    pub(super) fn extract_variable(&self, rendered: &'a str, name: &str) -> Option<&'a str> {
        let substitutions = self.extract_substitutions(rendered)?;
        let substitution = substitutions
            .iter()
            .find(|found| found.expression == name)?;
        Some(substitution.text)
    }

    /// Hashes what the variables contributed to `rendered`, or returns `None` if that is nothing.
    ///
    /// The digest does not depend on the literal text of the template, which is under test. If
    /// `rendered` does not match that text, as with a loop or a prompt function, it is hashed whole.
    pub(super) fn digest_variable_content(&self, rendered: &'a str) -> Option<Digest> {
        let Some(mut substitutions) = self.extract_substitutions(rendered) else {
            return Some(Digest::from_content(rendered));
        };
        if substitutions.is_empty() {
            return None;
        }
        substitutions.sort_unstable();
        substitutions.dedup();
        let texts = substitutions
            .iter()
            .flat_map(|found| [found.expression, found.text]);
        Some(Digest::from_sequence(texts.map(Digest::from_content)))
    }

    fn extract_substitutions(&self, rendered: &'a str) -> Option<Vec<Substitution<'a>>> {
        let (first_literal, later_literals) = self.literals.split_first()?;
        let mut rest = rendered.strip_prefix(first_literal)?;
        let mut substitutions = Vec::new();
        for (index, (expression, literal)) in
            self.expressions.iter().zip(later_literals).enumerate()
        {
            let text;
            if index + 1 == self.expressions.len() {
                text = rest.strip_suffix(literal)?;
                rest = "";
            } else {
                (text, rest) = rest.split_once(literal)?;
            }
            substitutions.push(Substitution { expression, text });
        }
        rest.is_empty().then_some(substitutions)
    }
}

/// Returns the path and the template in the label of a prompt from a file, which is `path: template`.
pub(super) fn split_file_label(label: &str) -> Option<(&str, &str)> {
    label
        .split_once(": ")
        .filter(|(path, _)| path.contains('.') && !path.contains([' ', '\n']))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn digest_content(template: &str, rendered: &str) -> Option<Digest> {
        Template::parse(template).digest_variable_content(rendered)
    }

    #[test]
    fn variable_content_is_independent_of_literal_text() {
        let digest = digest_content("Answer {{q}} from {{ doc }}.", "Answer why from notes.");
        assert_eq!(
            digest,
            digest_content("Read {{doc}}, then: {{q}}", "Read notes, then: why")
        );
        assert_ne!(
            digest,
            digest_content("Read {{doc}}, then: {{q}}", "Read hints, then: why")
        );
    }

    #[test]
    fn unmatched_prompt_is_hashed_whole() {
        assert_eq!(
            digest_content("prompt.js", "Hello"),
            Some(Digest::from_content("Hello"))
        );
    }

    #[test]
    fn constant_prompt_has_no_variable_content() {
        assert_eq!(digest_content("Hello", "Hello"), None);
    }
}
