//! Bounds the requests in flight to one server: halved by a rate limit, regained one at a time.

use std::sync::Mutex;

use tokio::sync::Semaphore;

use crate::lock;

#[derive(Debug)]
pub(super) struct Limiter {
    ceiling: usize,
    free: Semaphore,
    window: Mutex<Window>,
}

#[derive(Debug)]
struct Window {
    size: usize,
    /// Slots that were in use when the window shrank, and are retired as they come back.
    excess: usize,
    /// Successes since the size last changed.
    successes: usize,
    /// How often the window has shrunk.
    generation: u64,
}

/// The right to have one request in flight. Dropping it gives it back.
pub(super) struct Slot<'a> {
    limiter: &'a Limiter,
    generation: u64,
}

impl Limiter {
    pub(super) fn new(ceiling: usize) -> Self {
        let ceiling = ceiling.clamp(1, Semaphore::MAX_PERMITS);
        let window = Window { size: ceiling, excess: 0, successes: 0, generation: 0 };
        Self { ceiling, free: Semaphore::new(ceiling), window: Mutex::new(window) }
    }

    /// Waits for a slot, first come first served.
    pub(super) async fn acquire(&self) -> Slot<'_> {
        self.free.acquire().await.expect("the semaphore is never closed").forget();
        Slot { limiter: self, generation: lock(&self.window).generation }
    }

    fn release(&self, window: &mut Window) {
        match window.excess.checked_sub(1) {
            Some(excess) => window.excess = excess,
            None => self.free.add_permits(1),
        }
    }
}

impl Slot<'_> {
    /// A whole window of successes earns one more slot.
    pub(super) fn succeeded(&self) {
        let mut window = lock(&self.limiter.window);
        if window.size == self.limiter.ceiling || window.generation != self.generation {
            return;
        }
        window.successes += 1;
        if window.successes >= window.size {
            window.successes = 0;
            window.size += 1;
            self.limiter.release(&mut window);
        }
    }

    /// Halves the window. Requests that were in flight together count as one signal.
    pub(super) fn throttled(&self) {
        let mut window = lock(&self.limiter.window);
        if window.generation != self.generation {
            return;
        }
        let cut = window.size / 2;
        window.size -= cut;
        window.excess += cut - self.limiter.free.forget_permits(cut);
        window.successes = 0;
        window.generation += 1;
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        self.limiter.release(&mut lock(&self.limiter.window));
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    fn take_all(limiter: &Limiter) -> Vec<Slot<'_>> {
        std::iter::from_fn(|| limiter.acquire().now_or_never()).collect()
    }

    #[test]
    fn each_burst_of_rate_limits_halves_the_window_once_down_to_one() {
        let limiter = Limiter::new(8);
        for expected in [8, 4, 2, 1, 1] {
            let slots = take_all(&limiter);
            assert_eq!(slots.len(), expected);
            slots.iter().for_each(Slot::throttled);
        }
    }

    #[test]
    fn successes_restore_the_window_up_to_its_ceiling() {
        let limiter = Limiter::new(4);
        limiter.acquire().now_or_never().unwrap().throttled();
        for expected in [2, 3, 4, 4] {
            let slots = take_all(&limiter);
            assert_eq!(slots.len(), expected);
            slots.iter().for_each(Slot::succeeded);
        }
    }
}
