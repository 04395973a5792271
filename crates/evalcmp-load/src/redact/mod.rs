//! Keeps the credentials of an input out of the run and out of copies.

mod display_text;
mod file_search;
mod identity;
mod recent_texts;
mod run_redaction;
mod secret_set;
mod text_sanitizer;
mod unescape;

pub(crate) use crate::credentials::field_names::may_hold_credential;
pub(crate) use crate::credentials::secret_patterns::MASK;
pub use crate::credentials::secret_patterns::redact_credentials;
pub(crate) use crate::credentials::v1_rules::{
    is_secret_field, is_sensitive_field_name, only_grants_access,
};
pub use file_search::{search_bytes, search_file};
pub use identity::{Redaction, align_redactions};
pub(crate) use run_redaction::redact_run;
pub(crate) use secret_set::SecretSet;
pub(crate) use text_sanitizer::{TextSanitizer, digest_free_text};
