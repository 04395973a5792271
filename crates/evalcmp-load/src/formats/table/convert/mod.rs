//! Decodes batches of rows, in parallel where the table is large, and appends them in input order.

mod append;
mod decode_batch;
mod decode_case;
mod decode_results;
mod decoded;
mod driver;
mod mlflow;

pub(super) use driver::read_run;
