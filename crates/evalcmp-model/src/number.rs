//! A float that is known to be finite.

use std::fmt;
use std::num::NonZeroU64;

/// A finite number. NaN and the infinities cannot be represented, so they cannot reach a mean.
// The bits are inverted: all ones is a NaN, which leaves zero free and `Option<FiniteF64>` at eight bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FiniteF64(NonZeroU64);

impl FiniteF64 {
    /// The number, unless it is NaN or infinite.
    pub fn new(value: f64) -> Option<Self> {
        // Adding zero turns -0.0 into 0.0, so that equal numbers have equal bits.
        NonZeroU64::new(!(value + 0.0).to_bits())
            .filter(|_| value.is_finite())
            .map(Self)
    }

    /// The value as a float.
    pub fn get(self) -> f64 {
        f64::from_bits(!self.0.get())
    }
}

impl From<FiniteF64> for f64 {
    fn from(number: FiniteF64) -> Self {
        number.get()
    }
}

impl TryFrom<f64> for FiniteF64 {
    type Error = &'static str;

    fn try_from(value: f64) -> Result<Self, Self::Error> {
        Self::new(value).ok_or("the number is not finite")
    }
}

impl fmt::Debug for FiniteF64 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}
