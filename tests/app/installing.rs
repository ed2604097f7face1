//! What hands the program to someone: the icon, the desktop entry, the check of Rust, and the licences.

use crate::support::*;

const SCRIPTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts");

fn shell(folder: &Folder, script: &str) -> Outcome {
    folder.start(folder.command("bash").args(["-ec", script]).env("SCRIPTS", SCRIPTS)).finish()
}

#[test]
fn the_window_has_the_icon_on_x11() {
    let script = "$JUDDER --cap 10 & shows FPS
        xprop -len 16 -id $(xdotool search --name ^judder) 32c _NET_WM_ICON; kill $!; wait";
    let outcome = on_x11_monitors(&Folder::new(), "60", script);
    assert!(outcome.text().contains("_NET_WM_ICON(CARDINAL) = 256, 256"), "{outcome:?}");
}

#[test]
fn the_desktop_entry_is_valid_names_the_installed_program_and_is_removed_with_its_icon() {
    let folder = Folder::new();
    let places = r#"export XDG_DATA_HOME=$PWD/data CARGO_INSTALL_ROOT="$PWD/my \$100%""#;
    let install = r#"install -D /bin/true "$CARGO_INSTALL_ROOT/bin/judder"
        $SCRIPTS/desktop-entry install; $SCRIPTS/desktop-entry install
        desktop-file-validate data/applications/judder.desktop"#;
    shell(&folder, &format!("{places}; {install}")).text();
    let entry = folder.read("data/applications/judder.desktop");
    assert!(entry.contains("/my \\\\$100%%/bin/judder\"\nIcon=judder\n"), "{entry}");
    assert!(folder.path("data/icons/hicolor/256x256/apps/judder.png").exists());

    let uninstall = "$SCRIPTS/desktop-entry uninstall >&2; find data -type f";
    assert_eq!(shell(&folder, &format!("{places}; {uninstall}")).text(), "");
}

#[test]
fn a_rust_that_is_too_old_is_told_which_is_needed() {
    let folder = Folder::new();
    let needed = env!("CARGO_PKG_RUST_VERSION");
    let check = |version: &str| {
        folder.write("cargo", format!("#!/bin/sh\necho 'cargo {version} (0abc 2022-08-08)'"));
        shell(&folder, "chmod +x cargo; PATH=$PWD:$PATH $SCRIPTS/check-rust")
    };
    check("1.9.0")
        .assert_fails(1, &format!("needs Rust {needed} or later, and this cargo is 1.9.0"));
    for version in [&format!("{needed}.0"), "1.100.0-nightly"] {
        check(version).text();
    }
}

#[test]
fn the_licences_of_sdl_the_font_and_the_crates_are_gathered() {
    let script = "$SCRIPTS/copy-licences $(rustc -vV | sed -n 's/^host: //p') out; cd out
        cat sdl2-sys-*/SDL/LICENSE.txt dejavu-*/assets/*/LICENSE winit-*/LICENSE README.txt";
    let outcome = shell(&Folder::new(), script);
    for words in ["Sam Lantinga", "Bitstream", "Apache License", "\nnalgebra 0."] {
        assert!(outcome.text().contains(words), "{words}");
    }
}

#[test]
fn a_missing_desktop_library_is_named_with_the_packages_to_install() {
    let (folder, x) = (Folder::new(), Xvfb::start());
    // An empty file, found before the real library, cannot be loaded.
    folder.write("libxkbcommon-x11.so.0", "");
    folder.write("libxkbcommon-x11.so", "");
    let mut command = folder.judder("--frames 1");
    command.env("DISPLAY", &x.name).env("LD_LIBRARY_PATH", folder.path(""));
    let outcome = folder.start(&mut command).finish();
    outcome.assert_fails(1, "a desktop library is missing. On Debian and Ubuntu, install");
    outcome.assert_fails(1, "libxkbcommon-x11.so");
}
