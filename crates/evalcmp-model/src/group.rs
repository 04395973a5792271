//! The task or suite that a case belongs to, and what was under test in it.

/// A task or suite, together with the value of each axis under test.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Group {
    /// The task or suite. Empty when the producer names none.
    pub task: String,
    /// What is under test, such as the model or the prompt.
    pub axes: Vec<Axis>,
    /// Whether its cases are shown as `task/case` even when the run has no other task.
    pub always_shown: bool,
}

impl Group {
    /// The group of a task or suite.
    pub fn from_task(name: impl Into<String>) -> Self {
        Self {
            task: name.into(),
            ..Self::default()
        }
    }

    /// Adds an axis under test.
    #[must_use]
    pub fn with_axis(mut self, axis: Axis) -> Self {
        self.axes.push(axis);
        self
    }

    /// Shows the task in every case's name, for producers whose case names are ambiguous alone.
    #[must_use]
    pub fn with_task_shown(self) -> Self {
        Self {
            always_shown: true,
            ..self
        }
    }

    /// Returns the axis called `name`.
    pub fn find_axis(&self, name: &str) -> Option<&Axis> {
        self.axes.iter().find(|axis| axis.name == name)
    }
}

/// The value of one thing under test.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Axis {
    /// What is varied, such as `model`.
    pub name: String,
    /// Its value in this group.
    pub value: String,
    /// A second name to pair by when the value changed, such as the file that a prompt came from.
    pub alias: Option<String>,
}

impl Axis {
    /// An axis with no alias.
    pub fn new(name: impl Into<String>, value: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            value: value.into(),
            alias: None,
        }
    }
}

/// A group's index in its run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GroupId(pub(crate) u32);

impl GroupId {
    /// The index in [`Run::groups`](crate::Run::groups).
    pub fn index(self) -> usize {
        self.0 as usize
    }
}
