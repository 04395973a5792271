//! Editing values that many cases share, once for each value.

use std::sync::Arc;

use foldhash::HashMap;

/// The result of an edit to each shared value so far.
pub(crate) struct SharedEdits<T> {
    replacements_by_address: HashMap<usize, Replacement<T>>,
    /// The address of the latest value that its edit left unchanged. Consecutive cases usually share it.
    unchanged_address: Option<usize>,
}

struct Replacement<T> {
    /// Held so that no new value can be allocated at its address.
    _original: Arc<T>,
    edited: Option<Arc<T>>,
}

impl<T> Default for SharedEdits<T> {
    fn default() -> Self {
        Self {
            replacements_by_address: HashMap::default(),
            unchanged_address: None,
        }
    }
}

impl<T: Clone + PartialEq> SharedEdits<T> {
    /// Replaces `shared` with its edited copy, and returns whether that differs. `edit` is called only
    /// for a value that has not been edited yet.
    pub(crate) fn apply_edit(&mut self, shared: &mut Arc<T>, edit: impl FnOnce(&mut T)) -> bool {
        let address = Arc::as_ptr(shared).addr();
        if self.unchanged_address == Some(address) {
            return false;
        }
        let replacement = self
            .replacements_by_address
            .entry(address)
            .or_insert_with(|| {
                let mut value = T::clone(shared);
                edit(&mut value);
                Replacement {
                    edited: (value != **shared).then(|| Arc::new(value)),
                    _original: shared.clone(),
                }
            });
        match &replacement.edited {
            Some(edited) => *shared = edited.clone(),
            None => self.unchanged_address = Some(address),
        }
        replacement.edited.is_some()
    }
}
