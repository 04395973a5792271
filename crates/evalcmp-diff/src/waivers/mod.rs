//! Applies the acceptances of a policy to the losses of classified checks.

mod acceptance_index;
mod check_levels;
mod level;
mod slice_measurement;
mod slice_waivers;

pub(crate) use self::acceptance_index::AcceptanceIndex;
pub(crate) use self::slice_measurement::SliceMeter;
pub(crate) use self::slice_waivers::SliceWaivers;
