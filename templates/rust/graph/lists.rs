// Written out by cudnngen. Do not edit.

//! Lists and integers as recipes use them. A negative index counts from the end.

pub(super) trait List<T> {
    fn length(&self) -> i64;
    fn at(&self, index: i64) -> T;
    fn has(&self, item: T) -> bool
    where
        T: PartialEq;
    /// A bound that is outside the list stands for its nearest end.
    fn between(&self, start: i64, end: i64) -> &[T];
    fn plus(&self, more: &[T]) -> Vec<T>;
    fn times(&self, count: i64) -> Vec<T>;
    fn with(&self, index: i64, item: T) -> Vec<T>;
}

impl<T: Clone> List<T> for [T] {
    fn length(&self) -> i64 {
        self.len() as i64
    }

    fn at(&self, index: i64) -> T {
        self[from_start(self, index) as usize].clone()
    }

    fn has(&self, item: T) -> bool
    where
        T: PartialEq,
    {
        self.contains(&item)
    }

    fn between(&self, start: i64, end: i64) -> &[T] {
        let [start, end] = [start, end].map(|it| from_start(self, it).clamp(0, self.length()));
        &self[start as usize..end.max(start) as usize]
    }

    fn plus(&self, more: &[T]) -> Vec<T> {
        [self, more].concat()
    }

    fn times(&self, count: i64) -> Vec<T> {
        vec![self; count.max(0) as usize].concat()
    }

    fn with(&self, index: i64, item: T) -> Vec<T> {
        let mut copy = self.to_vec();
        copy[from_start(self, index) as usize] = item;
        copy
    }
}

fn from_start<T>(list: &[T], index: i64) -> i64 {
    if index < 0 {
        return index + list.len() as i64;
    }
    index
}
