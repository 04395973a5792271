//! Arguments that several commands share.

mod comparison;
mod recorded_flags;
mod settings;

pub(crate) use self::comparison::ComparisonArgs;
pub(crate) use self::recorded_flags::RecordedFlags;
pub(crate) use self::settings::{ConfigArgs, SettingScope, is_accept_setting, is_reading_setting};
