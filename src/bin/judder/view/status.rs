//! The HUD's text: figures at the top, keys at the bottom, and one notice.

use super::View;
use super::canvas::{BLUE, Canvas, DIM, Figure, ORANGE, Rect, TEXT};
use crate::input::BINDINGS;
use crate::measure::vsync::Observed;
use crate::render::BACKGROUND;
use crate::units::on_off;

const NO_EFFECT: &str = "Vsync has no effect here: press C or use --cap";
const MOST_NOTICE_LINES: usize = 5;
/// With fewer columns than this, the header uses its short words.
const ROOMY_COLUMNS: usize = 80;

pub fn header(canvas: &mut Canvas, area: Rect, view: &View) {
    let (line, right) = (canvas.line(), area.right());
    let roomy = canvas.columns(area.width) >= ROOMY_COLUMNS;
    let shown = &view.meters.readout;
    canvas.large_text(
        [area.x, area.y],
        TEXT,
        format_args!("{:.*} FPS", decimals(shown.over_frames), Figure(shown.over_frames)),
    );

    let mut at = [area.x, area.y + 2.0 * line];
    if roomy {
        at = canvas.label(at, DIM, "over 10 frames · ");
    }
    for (long, short, rate) in [
        ("last frame ", "frame ", shown.instant),
        (" · half second ", " · 0.5 s ", shown.over_interval),
        (" · whole run ", " · run ", shown.over_run),
    ] {
        at = canvas.label(at, DIM, if roomy { long } else { short });
        at = canvas.text(at, TEXT, format_args!("{:.*}", decimals(rate), Figure(rate)));
    }

    let pacing = view.settings.pacing;
    let (colour, long, short) = match view.meters.vsync.latest() {
        Observed::Pending => (DIM, "measuring", "measuring"),
        Observed::NoDisplay => (DIM, "no display", "no display"),
        Observed::Replay => (BLUE, "replaying a log", "replay"),
        Observed::Free if pacing.vsync => (ORANGE, "no effect", "no effect"),
        Observed::Free => (BLUE, "running free", "free"),
        Observed::AtRefresh => (BLUE, "at the display's rate", "at refresh"),
        Observed::Capped => (DIM, "the cap sets the pace", "capped"),
        Observed::Unclear => (DIM, "cannot tell at this rate", "unclear"),
    };
    let at = canvas.text_before([right, area.y], colour, if roomy { long } else { short });
    canvas.text_before(at, TEXT, format_args!("vsync {}: ", on_off(pacing.vsync)));

    let at = [right, area.y + line];
    let at = match pacing.cap {
        Some(cap) => {
            canvas.text_before(at, TEXT, format_args!("cap {}", (cap * 100.0).round() / 100.0))
        }
        None => canvas.text_before(at, TEXT, "no cap"),
    };
    let at = match view.scene.range {
        Some(_) => at,
        None => canvas.text_before(at, TEXT, format_args!("{} · ", view.settings.strategy.name())),
    };
    let (speed, unit) = view.scene.asked_speed();
    canvas.text_before(at, TEXT, format_args!("{speed}{unit} · "));
}

pub fn keys(canvas: &mut Canvas, area: Rect, view: &View) {
    let (mut at, space) = ([area.x, area.y], canvas.width_of(' '));
    for binding in BINDINGS.iter().filter(|binding| view.settings.accepts(&binding.keys[0].1)) {
        let (key, action) = (binding.label, binding.action);
        if at[0] + canvas.width_of(format_args!("{key} {action}")) > area.right() {
            at = [area.x, at[1] + canvas.line()];
        }
        if at[1] >= area.bottom() {
            return;
        }
        at = canvas.label(at, TEXT, key);
        at = canvas.label([at[0] + space, at[1]], DIM, action);
        at[0] += 2.0 * space;
    }
}

/// Centred at the bottom of `area`, on a backing that keeps it readable over the model.
/// Returns the area above it.
pub fn notice(canvas: &mut Canvas, mut area: Rect, view: &View) -> Rect {
    let dead_vsync = view.settings.pacing.vsync && view.meters.vsync.latest() == Observed::Free;
    let (colour, text) = match view.current_notice() {
        Some(notice) => (notice.colour, notice.text.as_str()),
        None if dead_vsync => (ORANGE, NO_EFFECT),
        None => return area,
    };
    let lines = wrap(text, canvas.columns(area.width)).take(MOST_NOTICE_LINES);
    let mut block = area.cut_bottom(lines.clone().count() as f32 * canvas.line());
    for text in lines {
        let (row, width) = (block.cut_top(canvas.line()), canvas.width_of(text));
        let x = (row.centre()[0] - width / 2.0).round();
        canvas.fill(Rect { x, width, ..row }, BACKGROUND);
        canvas.text([x, row.y], colour, text);
    }
    area
}

/// Breaks at spaces where it can. Wrapping crates allocate, and this runs every frame.
fn wrap(mut text: &str, columns: usize) -> impl Iterator<Item = &str> + Clone {
    std::iter::from_fn(move || {
        let end = match text.char_indices().nth(columns.max(1)) {
            Some((limit, _)) => {
                text[..limit].rfind(' ').filter(|&space| space > 0).unwrap_or(limit)
            }
            None => text.len(),
        };
        let (line, rest) = text.split_at(end);
        text = rest.trim_start();
        (!line.is_empty()).then_some(line)
    })
}

/// A rate loses its decimal as it gains a fourth digit.
fn decimals(fps: Option<f64>) -> usize {
    if fps < Some(999.95) { 1 } else { 0 }
}
