//! Was it the graphics card, and so can lower settings help?

use crate::analysis::measure::gpu::GpuUse;

/// A GPU that is busy for this much of the time sets the frame rate.
const SETS_THE_RATE_PERCENT: f64 = 90.0;
/// Vsync can halve the rate of a GPU that only just misses each refresh, and leave it half idle.
/// Under this, that cannot be so.
const HAS_TIME_TO_SPARE_PERCENT: f64 = 50.0;

pub fn sentences(GpuUse { busy_percent, busy_stalls }: GpuUse, stalls: usize) -> String {
    // Nothing is said of stalls unless the log has the GPU's time for them.
    let (busy_stalls, stalls) = busy_stalls.map_or((0, 0), |busy| (busy, stalls));
    let in_stalls = match (busy_stalls, stalls) {
        (_, 0) => String::new(),
        (0, 1) => ", but not in the stall".into(),
        (_, 1) => ", and in the stall".into(),
        (0, _) => format!(", and in none of the {stalls} stalls"),
        (2, 2) => ", and in both stalls".into(),
        _ if busy_stalls == stalls => format!(", and in all {stalls} stalls"),
        _ => format!(", and in {busy_stalls} of the {stalls} stalls"),
    };
    let mut sentences = format!("The GPU was busy for {busy_percent:.0}% of the time{in_stalls}.");
    if busy_percent < SETS_THE_RATE_PERCENT {
        sentences += " For the rest it waited, perhaps for the CPU, a cap or vsync.";
    }

    let mut can = Vec::new();
    let mut unlikely_to = Vec::new();
    if busy_percent >= SETS_THE_RATE_PERCENT {
        can.push("raise the frame rate as far as vsync or a cap allows");
    } else if busy_percent < HAS_TIME_TO_SPARE_PERCENT {
        unlikely_to.push("raise the frame rate");
    }
    let the_stalls = if stalls == 1 { "shorten the stall" } else { "shorten the stalls" };
    if 2 * busy_stalls > stalls {
        can.insert(0, the_stalls);
    } else if busy_stalls > 0 {
        unlikely_to.push("shorten the other stalls");
    } else if stalls > 0 {
        unlikely_to.push(the_stalls);
    }
    let effects = match (can.join(" and ").as_str(), unlikely_to.join(" or ").as_str()) {
        ("", "") => return sentences,
        (can, "") => format!("can {can}"),
        ("", unlikely_to) => format!("are unlikely to {unlikely_to}"),
        (can, unlikely_to) => format!("can {can}, but are unlikely to {unlikely_to}"),
    };
    format!("{sentences} Lower graphics settings {effects}.")
}
