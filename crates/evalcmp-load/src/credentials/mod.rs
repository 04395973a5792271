//! Recognizes credentials by their shape and by the names of their fields.

pub(crate) mod anchor_search;
mod anchors;
mod assignments;
mod byte_scan;
pub(crate) mod field_names;
pub(crate) mod secret_patterns;
mod token_shapes;
pub(crate) mod v1_rules;
