//! The release gates, and each way in which one could pass incorrectly.

mod cost;
mod generalization;
mod leakage;
mod manifest;
mod setup;
