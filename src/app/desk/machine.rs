//! The simulated processor. In unit tests it stands behind `platform::clock`, so that no time passes
//! unless the program works, sleeps or reads the clock. Each thread has a machine of its own.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use std::cell::RefCell;
use std::time::Duration;

/// Reading the clock takes time, or a loop that spins until a deadline would never reach it.
const CLOCK_READ: Duration = Duration::from_micros(1);
/// No real counter starts at zero.
const UPTIME: Duration = Duration::from_secs(1000);
/// Another program keeps the processor for up to this long at once.
const LONGEST_PREEMPTION: Duration = Duration::from_millis(4);
/// Work is done in slices, between which it may be preempted.
const SLICE: Duration = Duration::from_micros(100);

struct Machine {
    now: Duration,
    cpu_time: Duration,
    /// The share of the time for which other programs have the processor.
    busy: f64,
    random: Pcg64,
}

thread_local!(static MACHINE: RefCell<Machine> = RefCell::new(Machine::new(0.0, 1)));

impl Machine {
    fn new(busy: f64, seed: u64) -> Self {
        Self { now: UPTIME, cpu_time: Duration::ZERO, busy, random: Pcg64::seed_from_u64(seed) }
    }

    fn work(&mut self, time: Duration) {
        self.now += time;
        self.cpu_time += time;
        if self.busy > 0.0 {
            let time_lost = time.as_secs_f64() * self.busy / (1.0 - self.busy);
            let mean_preemption = LONGEST_PREEMPTION.as_secs_f64() / 2.0;
            self.preempt_with_chance(time_lost / mean_preemption);
        }
    }

    fn preempt_with_chance(&mut self, chance: f64) {
        if self.random.random::<f64>() < chance {
            self.now += LONGEST_PREEMPTION.mul_f64(self.random.random());
        }
    }
}

/// Starts this thread's machine afresh.
pub fn boot(busy: f64, seed: u64) {
    MACHINE.set(Machine::new(busy, seed));
}

/// The time as the desk itself sees it, which costs nothing.
pub fn time() -> Duration {
    MACHINE.with_borrow(|machine| machine.now)
}

/// Blocks. On a busy machine, another program may have the processor when the wait ends.
pub fn wait_until(end: Duration) {
    MACHINE.with_borrow_mut(|machine| {
        if end > machine.now {
            machine.now = end;
            machine.preempt_with_chance(machine.busy);
        }
    });
}

pub fn now() -> Duration {
    MACHINE.with_borrow_mut(|machine| machine.work(CLOCK_READ));
    time()
}

pub fn wall_time() -> Duration {
    time()
}

pub fn cpu_time() -> Duration {
    MACHINE.with_borrow(|machine| machine.cpu_time)
}

pub fn sleep(length: Duration) {
    wait_until(time() + length);
}

pub fn work_for(length: Duration) {
    MACHINE.with_borrow_mut(|machine| {
        let end = machine.now + length;
        while machine.now < end {
            machine.work(SLICE.min(end - machine.now));
        }
    });
}
