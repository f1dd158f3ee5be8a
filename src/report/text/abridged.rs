//! A list that keeps only its start and its end, however long it grows.

use std::collections::VecDeque;

pub struct Abridged<T> {
    items: VecDeque<T>,
    /// How many are kept at the start, and how many at the end.
    start: usize,
    end: usize,
    left_out: usize,
}

pub enum Part<'a, T> {
    Item(&'a T),
    /// So many items are left out here.
    Gap(usize),
}

impl<T> Abridged<T> {
    /// `end` is at least 1.
    pub fn keeping(start: usize, end: usize) -> Self {
        Self { items: VecDeque::new(), start, end, left_out: 0 }
    }

    pub fn push(&mut self, item: T) {
        self.items.push_back(item);
        if self.items.len() > self.start + self.end {
            self.items.remove(self.start);
            self.left_out += 1;
        }
    }

    pub fn last_mut(&mut self) -> Option<&mut T> {
        self.items.back_mut()
    }

    pub fn parts(&self) -> Vec<Part<'_, T>> {
        let mut parts: Vec<_> = self.items.iter().map(Part::Item).collect();
        if self.left_out > 0 {
            parts.insert(self.start, Part::Gap(self.left_out));
        }
        parts
    }
}
