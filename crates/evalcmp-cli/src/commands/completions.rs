//! `evalcmp completions`.

use clap::{Args, Command};

use crate::console;
use crate::error::CliError;
use crate::exit_status::ExitStatus;

#[derive(Args)]
#[command(after_help = "\
Example:
  evalcmp completions bash > ~/.local/share/bash-completion/completions/evalcmp")]
pub(crate) struct CompletionsArgs {
    /// The shell to generate the script for
    shell: clap_complete::Shell,
}

impl CompletionsArgs {
    pub(crate) fn run_command(self, mut root_command: Command) -> Result<ExitStatus, CliError> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut root_command, "evalcmp", &mut script);
        console::print_with(|stdout| stdout.write_all(&script))?;
        Ok(ExitStatus::Success)
    }
}
