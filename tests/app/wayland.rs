use crate::support::*;

#[test]
fn v_changes_the_swap_interval() {
    let folder = Folder::new();
    let script = "shows() { until grep -qs \"set_title.*$1\" protocol; do sleep 0.05; done; }
                  WAYLAND_DEBUG=client $JUDDER --size 64x64 --cap 100 2>protocol & shows 'vsync on'
                  wtype v; shows 'vsync off'; wtype +; shows 105; swaymsg kill >/dev/null; wait $!";
    on_vsync_display(&folder, script).text();
    // Mesa's vsync is to ask for a frame callback with each picture, and to wait for it.
    let protocol = folder.read("protocol");
    let (before, _) = protocol.split_once("vsync on").unwrap();
    let (_, after) = protocol.split_once("vsync off").unwrap();
    assert!(before.contains(".frame(new id") && after.contains(".attach("));
    assert!(!after.contains(".frame(new id"));
}

#[test]
fn a_hidden_window_obeys_its_time_limit_and_signals() {
    let folder = Folder::new();
    let run = "$JUDDER --size 200x150 --log run.csv --no-hud --screenshot shot.png --json";
    for script in [
        format!("swaymsg 'assign [app_id=judder] 2' >/dev/null; {run} --seconds 0.5"),
        format!("{run} & drawing; swaymsg workspace 2 >/dev/null; kill -INT $!; wait $!"),
    ] {
        let frames = number(&on_vsync_display(&folder, &script).json()["frames"]);
        assert_eq!(Log::read(&folder, "run.csv").rows.len() as f64, frames);
        assert!(Picture::read(&folder, "shot.png").height_filled() > 0.5);
        std::fs::remove_file(folder.path("shot.png")).unwrap();
    }
}

#[test]
fn f_f11_and_alt_enter_fill_the_screen() {
    let folder = Folder::new();
    let script = "count() { swaymsg -t get_tree | grep -c 'fullscreen_mode.: 1'; }
                  $JUDDER --screenshot shot.png & drawing; windowed=$(count)
                  press() { wtype $1; until [ $(count) $2 $windowed ]; do sleep 0.05; done; }
                  press '-k F11' !=; press '-M alt -k Return -m alt' =; press f !=
                  until swaymsg -t get_tree | tr -d ' \n' | grep -q 'window_rect[^}]*:1280'; do sleep 0.05; done
                  wtype q; wait $!";
    on_vsync_display(&folder, script).text();
    let shot = Picture::read(&folder, "shot.png");
    assert_eq!((shot.width, shot.height), (1280, 720));
}

#[test]
fn size_is_in_pixels_at_any_scale_and_the_default_shrinks_only_if_it_must() {
    let folder = Folder::new();
    let script = "swaymsg output HEADLESS-1 scale 2 >/dev/null
                  $JUDDER --size 200x150 --frames 10 --screenshot given.png
                  $JUDDER --frames 10 --screenshot fitted.png
                  swaymsg -- output HEADLESS-1 mode --custom 1920x1080 scale 1.25 >/dev/null
                  $JUDDER --frames 10 --screenshot whole.png";
    on_vsync_display(&folder, script).text();
    let size = |name| (Picture::read(&folder, name).width, Picture::read(&folder, name).height);
    assert_eq!([size("given.png"), size("fitted.png")], [(200, 150), (864, 648)]);
    // A compositor without fractional scales rounds the scale up, and so leaves less room.
    assert!([(1000, 750), (1296, 972)].contains(&size("whole.png")), "{:?}", size("whole.png"));
}

#[test]
fn a_killed_compositor_is_one_error() {
    let folder = Folder::new();
    let script = "$JUDDER --vsync off --size 200x150 & drawing; swaymsg exit 2>/dev/null; wait $!";
    let outcome = on_vsync_display(&folder, script);
    assert_eq!(outcome.status, Some(1));
    assert_eq!(outcome.complaints().len(), 1, "{outcome:?}");
    // Left to itself, the Wayland library repeats its error for every frame.
    let lines: Vec<_> = outcome.stderr.lines().collect();
    assert!(
        lines.iter().all(|line| lines.iter().filter(|it| *it == line).count() < 5),
        "{outcome:?}"
    );
}

#[test]
fn the_egl_display_ends_after_the_report_and_before_the_connection_to_wayland() {
    let folder = Folder::new();
    std::process::Command::new("gdb").arg("-v").output().expect("install gdb, or run `make test`");
    let script = r#"trace() {
            gdb -batch -nx -iex 'set debuginfod enabled off' -readnever -ex 'set breakpoint pending on' \
                -ex 'dprintf eglTerminate,"call terminate\n"' -ex 'dprintf wl_display_disconnect,"call disconnect\n"' \
                -ex run --args "$@"
        }
        trace $JUDDER --frames 3 --size 64x64
        trace $JUDDER --size 64x64 --log /dev/full
        trace "$(dirname $JUDDER)/examples/spin" &
        until swaymsg -t get_tree | grep -q 'spin.*FPS'; do sleep 0.05; done; wtype -k Escape; wait $!"#;
    let outcome = on_vsync_display(&folder, script);
    let words = outcome.text().lines().filter_map(|line| {
        line.strip_prefix("call ").or(line.starts_with("Graphics").then_some("report"))
    });
    let mut order: Vec<_> = words.collect();
    // The driver's own function may have the same name as the one that calls it.
    order.dedup();
    let ending = ["terminate", "disconnect"];
    assert_eq!(order, [&["report"][..], &ending, &ending, &ending].concat(), "{outcome:?}");
}
