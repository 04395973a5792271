//! `--config`, and the flags of [`PartialOptions`] that a command accepts.

use std::marker::PhantomData;
use std::path::PathBuf;

use clap::{Arg, ArgGroup, ArgMatches, Args, Command, FromArgMatches};
use evalcmp::{ConfigSources, PartialOptions};

/// Selects the settings for which a command has flags.
pub(crate) trait SettingScope {
    fn accepts_setting(setting: &Arg) -> bool;

    /// Returns the flag of an accepted setting with the heading and the help text that suit the command.
    fn adapt_flag(setting: Arg) -> Arg {
        setting
    }
}

/// Returns whether `accept` shares `setting` with `diff`. It has its own `--where`.
pub(crate) fn is_accept_setting(setting: &Arg) -> bool {
    setting.get_help_heading() != Some("Output") && setting.get_long() != Some("where")
}

/// Returns whether `setting` affects how a single run is read.
pub(crate) fn is_reading_setting(setting: &Arg) -> bool {
    matches!(setting.get_help_heading(), Some("Reading" | "Tables"))
}

#[derive(Args)]
pub(crate) struct ConfigArgs<Scope: SettingScope> {
    /// The policy file [default: evalcmp.toml, if it exists in the working directory]
    #[arg(long, value_name = "FILE", help_heading = "Reading")]
    config: Option<PathBuf>,
    #[command(flatten)]
    overrides: SettingFlags<Scope>,
}

impl<Scope: SettingScope> ConfigArgs<Scope> {
    pub(crate) fn to_sources(&self) -> ConfigSources {
        let mut sources = ConfigSources::default();
        sources.policy_path = self.config.clone();
        sources.overrides = self.overrides.settings.clone();
        sources
    }
}

/// The flags of [`PartialOptions`] that `Scope` accepts. All other settings are unset.
struct SettingFlags<Scope> {
    settings: PartialOptions,
    scope: PhantomData<fn() -> Scope>,
}

impl<Scope: SettingScope> Args for SettingFlags<Scope> {
    fn augment_args(mut command: Command) -> Command {
        for setting in PartialOptions::augment_args(Command::default()).get_arguments() {
            command = if Scope::accepts_setting(setting) {
                command.arg(Scope::adapt_flag(setting.clone().display_order(None)))
            } else {
                // The parser of `PartialOptions` looks up every id. An empty group defines the id and never matches.
                command.group(ArgGroup::new(setting.get_id()))
            };
        }
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<Scope> FromArgMatches for SettingFlags<Scope> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self {
            settings: PartialOptions::from_arg_matches(matches)?,
            scope: PhantomData,
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.settings.update_from_arg_matches(matches)
    }
}
