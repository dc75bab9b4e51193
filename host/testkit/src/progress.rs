//! Says now and then how far a long test has come.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

const PAUSE: Duration = Duration::from_secs(3);

pub(crate) struct Progress<'a> {
    show: RefCell<&'a mut dyn FnMut(&str)>,
    last: Cell<Instant>,
}

impl<'a> Progress<'a> {
    pub fn new(show: &'a mut dyn FnMut(&str)) -> Self {
        Self {
            show: RefCell::new(show),
            last: Cell::new(Instant::now()),
        }
    }

    pub fn show(&self, text: &str) {
        self.show.borrow_mut()(text);
        self.last.set(Instant::now());
    }

    pub fn tick(&self, text: &str) {
        if self.last.get().elapsed() >= PAUSE {
            self.show(text);
        }
    }
}
