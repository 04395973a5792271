//! The flags of `diff` as the user typed them, for the `accept` command that a report suggests.

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use super::comparison::ComparisonArgs;
use super::settings::{ConfigArgs, SettingScope, is_accept_setting};

/// The given flags that affect the comparison, with their values, one word each.
pub(crate) struct RecordedFlags(pub(crate) Vec<String>);

impl SettingScope for RecordedFlags {
    fn accepts_setting(setting: &Arg) -> bool {
        is_accept_setting(setting)
    }
}

impl FromArgMatches for RecordedFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let command =
            ConfigArgs::<Self>::augment_args(ComparisonArgs::augment_args(Command::default()));
        let mut words = Vec::new();
        for argument in command.get_arguments() {
            let id = argument.get_id().as_str();
            if let Some(name) = argument.get_long()
                && matches.value_source(id) == Some(ValueSource::CommandLine)
            {
                let takes_value = argument
                    .get_num_args()
                    .is_none_or(|range| range.takes_values());
                for value in matches.get_raw(id).into_iter().flatten() {
                    let value = value.to_string_lossy();
                    if !takes_value {
                        words.push(format!("--{name}"));
                    } else if value.starts_with('-') {
                        // As a word of its own, the value would be parsed as a flag.
                        words.push(format!("--{name}={value}"));
                    } else {
                        words.extend([format!("--{name}"), value.into_owned()]);
                    }
                }
            }
        }
        Ok(Self(words))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

/// It reads the flags that other structs declare, and declares none.
impl Args for RecordedFlags {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}
