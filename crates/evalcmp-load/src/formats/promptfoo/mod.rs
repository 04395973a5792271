//! promptfoo results: JSON, JSON Lines, and the table of results version 2.
//!
//! `decode` turns each row into a `DecodedRow`. The configuration follows the rows in the file and
//! changes their meaning, so `convert` adds the rows to the run only after all of it has been read.

mod assertion;
mod checks;
mod columns;
mod config;
mod convert;
mod decode;
mod file_paths;
mod fingerprint;
mod graders;
mod grading;
mod lenient;
mod loader;
mod metadata;
mod question;
mod schema;
mod scoring_functions;
mod settings;
mod shards;
mod table;
mod template;
mod variables;
mod variants;

pub(crate) use self::loader::PromptfooLoader;
