//! A whole game loop: a ball bounces in fixed steps, and is drawn between them at a capped rate.
//! Run it with `cargo run --example game_loop`.

use judder::{FixedStep, FpsCounter, FrameTimer, Limiter, Steady};
use std::io::{self, Write};
use std::time::{Duration, Instant};

fn main() -> io::Result<()> {
    let (mut timer, mut steady, mut fps) = (FrameTimer::new(), Steady::new(), FpsCounter::new());
    let mut physics = FixedStep::new(Duration::from_millis(10), 25).expect("neither is zero");
    let mut limiter = Limiter::new(60.0).expect("60 is a rate");
    let (mut previous, mut height, mut velocity) = (5.0, 5.0, 0.0);

    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(3) {
        std::thread::sleep(limiter.deadline().saturating_sub(start.elapsed()));
        let now = start.elapsed(); // Read the clock once a frame.
        limiter.start_frame(now);

        if let Some(measured) = timer.tick(now) {
            fps.record(measured); // Rates come from measured time, never from the step.
            let dt = physics.step_length().as_secs_f64();
            for _ in 0..physics.advance(steady.step(measured)) {
                previous = height;
                velocity -= 9.81 * dt;
                height += velocity * dt;
                if height < 0.0 {
                    (height, velocity) = (-height, -0.9 * velocity);
                }
            }
        }

        let drawn: f64 = previous + (height - previous) * physics.blend();
        let (rate, column) = (fps.over_frames().unwrap_or(0.0), (drawn * 10.0) as usize);
        write!(io::stdout(), "\r{rate:5.1} FPS |{:<52}", format!("{:column$}o", ""))?;
        io::stdout().flush()?;
    }
    writeln!(io::stdout())
}
