//! The exit codes, which are part of the public interface.

pub(crate) const EXIT_CODE_HELP: &str = "Exit codes: 0 if the gate passed, 1 if it failed, \
2 if the options are invalid or the input cannot be read or compared.";

#[derive(Clone, Copy)]
pub(crate) enum ExitStatus {
    /// The gate passed, or a command that has no gate succeeded.
    Success = 0,
    /// The gate failed.
    GateFailed = 1,
    /// The options are invalid, or the input cannot be read or compared.
    NoResult = 2,
}
