//! A whole game loop: a ball bounces in fixed steps, and is drawn between them at a capped rate.
//! Run it with `cargo run --example game_loop`.

use judder::{GameClock, Sleeper};
use std::io::{self, Write};
use std::time::{Duration, Instant};

const PHYSICS_STEP: Duration = Duration::from_millis(10);

fn main() -> io::Result<()> {
    let (mut clock, mut sleeper, start) = (GameClock::new(), Sleeper::new(), Instant::now());
    clock.set_cap(Some(60.0));
    clock.set_fixed_step(PHYSICS_STEP);
    let (mut previous, mut height, mut velocity) = (5.0, 5.0, 0.0);

    while clock.elapsed() < Duration::from_secs(3) {
        clock.tick(sleeper.wait_until(clock.deadline(), || start.elapsed()));
        for _ in 0..clock.fixed_steps() {
            previous = height;
            velocity -= 9.81 * PHYSICS_STEP.as_secs_f32();
            height += velocity * PHYSICS_STEP.as_secs_f32();
            if height < 0.0 {
                (height, velocity) = (-height, -0.9 * velocity);
            }
        }

        let drawn = previous + (height - previous) * clock.blend();
        let (rate, column) = (clock.fps().unwrap_or(0.0), (drawn * 10.0) as usize);
        write!(io::stdout(), "\r{rate:5.1} FPS |{:<52}", format!("{:column$}o", ""))?;
        io::stdout().flush()?;
    }
    writeln!(io::stdout())
}
