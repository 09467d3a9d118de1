//! What is prepared for each pattern of blanks, in bounded memory.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use crate::parallel::lock;

/// About the most numbers that are kept for later rows.
const MOST_KEPT: usize = 1 << 21;

/// What has been prepared so far, and about the count of numbers in it.
pub struct Cache<T>(Mutex<(ByPattern<T>, usize)>);
type ByPattern<T> = HashMap<Vec<bool>, Arc<T>>;

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Cache<T> {
    /// `prepare` also gives about the count of numbers in what it makes.
    pub fn get<E>(&self, presence: &[bool], prepare: impl FnOnce() -> Result<(T, usize), E>) -> Result<Arc<T>, E> {
        if let Some(known) = lock(&self.0).0.get(presence) {
            return Ok(known.clone());
        }
        let (made, own_size) = prepare()?;
        let ((known, size), made) = (&mut *lock(&self.0), Arc::new(made));
        *size += own_size + 200;
        if *size > MOST_KEPT {
            (*known, *size) = (HashMap::new(), 0);
        }
        known.insert(presence.to_vec(), made.clone());
        Ok(made)
    }
}
