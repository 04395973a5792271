//! DeepEval refers to an image by a placeholder with a random id, which differs in every run.

use std::sync::LazyLock;

use evalcmp_model::Digest;
use regex::{Captures, Regex};
use serde_json::Value;

use super::schema::TestCase;
use crate::syntax::json;

static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\[DEEPEVAL:(IMAGE|PDF):([^\]]*)\]").expect("the pattern is constant")
});

/// Replaces the id in each placeholder of `test` with a digest of the image's content or URL.
/// Returns whether the case has any image.
pub(super) fn replace_image_ids(test: &mut TestCase) -> bool {
    let Some(images) = test.images_mapping.take() else {
        return false;
    };
    let mut digests = json::Map::new();
    for (id, image) in images {
        if let Some(content) = image.data_base64.or(image.url) {
            digests.insert(id, Digest::from_content(content));
        }
    }
    let fields = [
        &mut test.input,
        &mut test.context,
        &mut test.scenario,
        &mut test.user_description,
        &mut test.expected_output,
        &mut test.expected_tools,
        &mut test.expected_outcome,
        &mut test.actual_output,
    ];
    let turns = test
        .turns
        .iter_mut()
        .flatten()
        .map(|turn| &mut turn.content);
    for value in fields.into_iter().chain(turns) {
        replace_ids_in_value(value, &digests);
    }
    true
}

fn replace_ids_in_value(value: &mut Value, digests: &json::Map<Digest>) {
    json::visit_strings_mut(value, &mut |text| {
        let replace_id = |placeholder: &Captures| match digests.get(&placeholder[2]) {
            Some(digest) => format!("[DEEPEVAL:{}:{digest}]", &placeholder[1]),
            None => placeholder[0].to_owned(),
        };
        *text = PLACEHOLDER.replace_all(text, replace_id).into_owned();
    });
}
