//! Tests of the public API of the library.

mod acceptance_lifecycle;
mod acceptances;
mod corrupt_inputs;
mod evidence;
mod first_lines;
mod format_rules;
mod history;
mod inspect;
mod kinds;
mod loaders;
mod page;
mod pairing;
mod policy_errors;
mod policy_file;
mod pooling;
mod promptfoo;
mod properties;
mod ranking;
mod release_gates;
mod renames;
mod renewal;
mod reports;
mod slices;
mod snapshots;
mod support;
mod thresholds;

const _: () = {
    const fn assert_send_and_sync<T: Send + Sync>() {}
    assert_send_and_sync::<(
        evalcmp::Run,
        evalcmp::RunBuilder,
        evalcmp::Options,
        evalcmp::Comparison,
        evalcmp::Error,
    )>();
    assert_send_and_sync::<(
        evalcmp::Extras,
        evalcmp::render::View,
        evalcmp::history::HistoryBuilder,
        evalcmp::Verified,
    )>();
};
