//! One value for the baseline and one for the current run.

use std::ops::{Index, IndexMut};

/// One of the two runs of a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RunSide {
    /// The run that is compared against.
    Baseline,
    /// The run that is judged.
    Current,
}

impl RunSide {
    /// Both sides, baseline first.
    pub const BOTH: [Self; 2] = [Self::Baseline, Self::Current];

    /// Returns the other side.
    #[must_use]
    pub fn to_opposite(self) -> Self {
        match self {
            Self::Baseline => Self::Current,
            Self::Current => Self::Baseline,
        }
    }
}

/// One value for each [`RunSide`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Paired<T> {
    /// The baseline's value.
    pub baseline: T,
    /// The current run's value.
    pub current: T,
}

impl<T> Paired<T> {
    /// Pairs two values.
    pub fn new(baseline: T, current: T) -> Self {
        Self { baseline, current }
    }

    /// Calls `build_value` for the baseline and then for the current run.
    pub fn from_fn(build_value: impl FnMut(RunSide) -> T) -> Self {
        Paired::new(RunSide::Baseline, RunSide::Current).map(build_value)
    }

    /// Applies `convert` to both values, baseline first.
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Paired<U> {
        Paired::new(convert(self.baseline), convert(self.current))
    }

    /// Borrows both values.
    pub fn as_ref(&self) -> Paired<&T> {
        Paired::new(&self.baseline, &self.current)
    }

    /// Iterates over both values, baseline first.
    pub fn iter(&self) -> std::array::IntoIter<&T, 2> {
        self.as_ref().into_iter()
    }
}

impl<T> Paired<Option<T>> {
    /// Returns both values, or `None` if either is absent.
    pub fn transpose(self) -> Option<Paired<T>> {
        Some(Paired::new(self.baseline?, self.current?))
    }
}

impl<T> IntoIterator for Paired<T> {
    type Item = T;
    type IntoIter = std::array::IntoIter<T, 2>;

    fn into_iter(self) -> Self::IntoIter {
        [self.baseline, self.current].into_iter()
    }
}

impl<T> Index<RunSide> for Paired<T> {
    type Output = T;

    fn index(&self, side: RunSide) -> &T {
        match side {
            RunSide::Baseline => &self.baseline,
            RunSide::Current => &self.current,
        }
    }
}

impl<T> IndexMut<RunSide> for Paired<T> {
    fn index_mut(&mut self, side: RunSide) -> &mut T {
        match side {
            RunSide::Baseline => &mut self.baseline,
            RunSide::Current => &mut self.current,
        }
    }
}
