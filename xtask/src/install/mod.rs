//! Installs evalcmp in each supported way, and compares two real runs with it outside the checkout.
//!
//! Every build uses the dev profile, because the check concerns packaging and not speed.

mod binary;
mod check;
mod crates;
mod fixture;
mod python;
mod shared_build;

pub use self::check::check_installations;
