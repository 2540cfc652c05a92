//! `view`, in a real window on a virtual display whose pixels are read from the server's own memory.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::{Desk, MIRROR, succeeded};

const SCREEN_WIDTH: usize = 640;
/// Bounds a test that has failed; one that passes never waits this long.
const PATIENCE: Duration = Duration::from_secs(120);
const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

struct Window<'a> {
    desk: &'a Desk,
    display: String,
    viewer: Running,
    _server: Running,
}

impl<'a> Window<'a> {
    fn open(desk: &'a Desk) -> Self {
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-screen",
            "0",
            &format!("{SCREEN_WIDTH}x480x24"),
            "-fbdir",
        ]);
        let mut server =
            Running(server.arg(desk.path("")).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let mut viewer = desk.command("view scene.json --size 480x270 --msaa 1 --validate");
        viewer.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY");
        let viewer = Running(viewer.stderr(std::fs::File::create(desk.path("messages")).unwrap()).spawn().unwrap());
        let mut window = Self { desk, display, viewer, _server: server };
        window.expect((240, 135), GREEN);
        window
    }

    /// Runs an xdotool command on the window.
    fn drive(&self, words: &str) {
        let mut xdotool = Command::new("xdotool");
        xdotool.args(["search", "--name", "Embrasure"]).args(words.split(' ')).env("DISPLAY", &self.display);
        succeeded(xdotool.output().unwrap());
    }

    /// The file is an XWD: a header, a colour map, and then rows of BGRX.
    fn pixel(&self, (x, y): (usize, usize)) -> [u8; 3] {
        let screen = std::fs::read(self.desk.path("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(screen.as_chunks().0[index]) as usize;
        let at = field(0) + 12 * field(19) + 4 * (y * SCREEN_WIDTH + x);
        [screen[at + 2], screen[at + 1], screen[at]]
    }

    #[track_caller]
    fn expect(&mut self, place: (usize, usize), color: [u8; 3]) {
        let start = Instant::now();
        while self.pixel(place) != color {
            let alive = self.viewer.0.try_wait().unwrap().is_none();
            assert!(alive && start.elapsed() < PATIENCE, "{:?}: {}", self.pixel(place), self.desk.read("messages"));
            std::thread::sleep(Duration::from_millis(30));
        }
    }
}

#[test]
fn a_saved_scene_is_reloaded_and_a_broken_one_leaves_the_last_good_one_under_its_error() {
    let desk = Desk::new();
    let mut window = Window::open(&desk);
    desk.write("scene.json", &MIRROR.replace("#00ff00", "#ffff00"));
    window.expect((240, 135), [255, 255, 0]);

    desk.write("scene.json", &MIRROR.replace("mirror", "mirrror"));
    window.expect((477, 2), [0xa0, 0x1c, 0x1c]);
    assert_eq!(window.pixel((240, 135)), [255, 255, 0]);
    assert!(desk.read("messages").contains("scene.json:7"), "{}", desk.read("messages"));

    // As an editor saves that puts a new file in the old one's place.
    desk.write("draft", MIRROR);
    std::fs::rename(desk.path("draft"), desk.path("scene.json")).unwrap();
    window.expect((240, 135), GREEN);
    window.expect((477, 2), RED);
}

#[test]
fn the_picture_follows_the_window_through_any_size_and_through_hiding() {
    let desk = Desk::new();
    let mut window = Window::open(&desk);
    window.drive("windowsize 1 1");
    window.expect((240, 135), [0; 3]);
    window.drive("windowsize 640 400");
    window.expect((320, 200), GREEN);
    window.expect((630, 200), RED);
    window.drive("windowunmap");
    window.expect((320, 200), [0; 3]);
    window.drive("windowmap");
    window.expect((320, 200), GREEN);
    assert_eq!(desk.read("messages"), "");
}

#[test]
fn the_camera_flies_through_a_portal() {
    let desk = Desk::new();
    // The exit faces a green wall too far off to reach, and without it the camera would end up inside the red one.
    let exit = r#""to": "far", "position": [0, 0, -3], "size": [1, 1]}, {"name": "far", "position": [0, 0, -5]"#;
    let scene =
        MIRROR.replace(r#""mirror": true, "position": [0, 0, -3]"#, &format!(r#"{exit}, "rotation": [180, 0, 0]"#));
    desk.write(
        "scene.json",
        &scene.replace(r#"[0, 0, 4], "scale": [40, 40, 1]"#, r#"[0, 0, -900], "scale": [4000, 4000, 1]"#),
    );
    let mut window = Window::open(&desk);
    window.expect((470, 135), RED);
    window.drive("windowfocus");
    window.drive("keydown --window 0 w");
    window.expect((470, 135), GREEN);
    std::thread::sleep(Duration::from_millis(300));
    window.drive("keyup --window 0 w");
    assert_eq!(window.pixel((470, 135)), GREEN);
}
