//! Renderers on several threads of one process, as in an engine's own test suite.

use std::process::Command;
use std::{env, thread};

use embrasure::*;

use crate::support::{block, gpu_with, options};

/// Has glibc overwrite what is freed, which turns a rare crash on reading it into a nearly certain one.
const SCRIBBLE: &str = "MALLOC_PERTURB_";

/// Without validation, because the layer itself can crash when a device comes or goes on another thread.
fn unvalidated() -> (Standalone, Mesh) {
    gpu_with(options().validate(false))
}

#[test]
fn a_renderer_works_on_while_others_come_and_go_on_other_threads() {
    const NAME: &str = "threads::a_renderer_works_on_while_others_come_and_go_on_other_threads";
    if env::var_os(SCRIBBLE).is_none() {
        let mut again = Command::new(env::current_exe().unwrap());
        let output = again.args(["--exact", NAME]).env(SCRIBBLE, "165").output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"), "{output:?}");
        return;
    }
    let (mut gpu, cube) = unvalidated();
    thread::scope(|scope| {
        let others = [(); 3].map(|()| scope.spawn(|| (0..8).for_each(|_| unvalidated().0.close().unwrap())));
        // Each texture is named for debuggers, which is when the loader searches every device of the process.
        let texel = TextureData::new(Extent::new(1, 1), vec![255; 4]);
        while !others.iter().all(|other| other.is_finished()) {
            for _ in 0..100 {
                let texture = gpu.resources().create_texture(&texel).unwrap();
                gpu.resources().destroy_texture(texture).unwrap();
            }
            gpu.submit(|_, _| Ok(())).unwrap();
        }
    });
    let mut world = World::new();
    world.add(block(cube, [0.0, 0.0, -3.0], [1.0; 3], 0x336699));
    let picture = gpu.render_to_image(Extent::new(8, 8), &Frame::new(Camera::perspective(1.0)).world(&world)).unwrap();
    assert_eq!(picture.pixel(4, 4), [0x33, 0x66, 0x99, 255]);
}
