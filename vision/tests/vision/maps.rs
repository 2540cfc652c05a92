//! Maps from text, images and geometry.

use embrasure_vision::{Cell, Error, Grid, Map};
use fastrand::Rng;

const FILE: &str = "type octile\nheight 2\nwidth 4\nmap\n.@TO\nGSW.\n";

fn draw(map: &Map, mark: impl Fn(Cell) -> char) -> Vec<String> {
    let row = |row| (0..map.grid().width()).map(|column| mark(Cell::new(column, row))).collect();
    (0..map.grid().height()).map(row).collect()
}

fn walls(map: &Map) -> Vec<String> {
    draw(map, |cell| if map.is_wall(cell) { '@' } else { '.' })
}

#[test]
fn a_movingai_file_reads_the_same_however_it_was_saved() {
    let forms = [
        FILE.to_owned(),
        FILE.trim_end().to_owned(),
        FILE.replace('\n', "\r\n"),
        FILE.replace('\n', "\r"),
        FILE.replace('\n', " \t\n\n"),
        FILE.replace("height 2\nwidth 4", "Width\t4\nHEIGHT  2"),
        format!("\u{feff}{FILE}"),
    ];
    for text in forms {
        assert_eq!(walls(&Map::from_movingai(&text).unwrap()), [".@@@", "...."], "{text:?}");
    }
}

#[test]
fn a_faulty_movingai_file_is_refused_with_its_line() {
    let faults = [
        (FILE.replace("GSW.", "GS"), "line 6: row 1 has 2 cells"),
        (FILE.replace(".@TO", ".@TO."), "line 5: row 0 has 5 cells"),
        (FILE.replace("GSW.\n", ""), "line 5: the file ends after 1 of its 2 rows"),
        (format!("{FILE}....\n"), "line 7: there are more rows"),
        (FILE.replace("GSW.", "G#W."), "line 6: row 1 has '#'"),
        (FILE.replace("octile", "octile-corner"), "line 1: the type is \"octile-corner\""),
        (FILE.replace("width 4", "width 4000000000"), "line 3: the width is \"4000000000\", but must be 1 to 8192"),
        (FILE.replace("height 2", "height 0"), "line 2: the height is \"0\""),
        (FILE.replace("height 2\n", ""), "line 3: a MovingAI map starts with"),
        (String::new(), "line 1: the file is empty"),
    ];
    for (text, expected) in faults {
        let message = Map::from_movingai(&text).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn a_mutated_movingai_file_is_read_whole_or_refused() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..20_000 {
        let text = String::from_utf8_lossy(&crate::random::mutate(&mut rng, FILE.as_bytes())).into_owned();
        if let Ok(map) = Map::from_movingai(&text) {
            assert_eq!((map.grid().width(), map.grid().height()), (4, 2), "{text:?}");
        }
    }
}

#[test]
fn dark_pixels_are_walls() {
    assert_eq!(walls(&Map::from_image(3, 2, &[0, 127, 128, 255, 9, 200]).unwrap()), ["@@.", ".@."]);
    assert!(matches!(Map::from_image(3, 2, &[0; 5]), Err(Error::Invalid { .. })));
    assert!(matches!(Map::from_image(u32::MAX, 2, &[]), Err(Error::Limit { .. })));
}

#[test]
fn an_edit_off_the_map_or_too_high_changes_nothing() {
    let mut map = Map::from_rows(&["..", ".."]).unwrap();
    let before = map.clone();
    assert_eq!(map.set_wall(Cell::new(2, 0), true), Err(Error::OffMap(Cell::new(2, 0))));
    assert!(map.set_level(Cell::new(0, 0), Map::MAX_LEVEL + 1).is_err());
    assert_eq!(map, before);
}

/// A box's twelve triangles, counter-clockwise from outside.
fn cuboid(min: [f32; 3], max: [f32; 3]) -> Vec<[[f32; 3]; 3]> {
    let corner = |index: usize| [0, 1, 2].map(|axis| if index >> axis & 1 == 0 { min[axis] } else { max[axis] });
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c].map(corner), [a, c, d].map(corner)]).collect()
}

#[test]
fn baking_makes_walls_of_what_stands_at_eye_height() {
    let mut map = Map::new(Grid::new(8, 4).unwrap().placed([-8.0, 0.0], [2.0, 1.0]).unwrap());
    let world = [
        cuboid([-99.0, -1.0, -99.0], [99.0, 0.0, 99.0]), // the floor
        cuboid([-6.0, 0.0, 1.0], [-2.0, 3.0, 3.0]),      // a block on cell borders
        cuboid([0.9, 0.0, -5.0], [1.0, 3.0, 1.5]),       // a thin wall from off the map
        cuboid([4.0, 0.0, 0.0], [8.0, 0.5, 1.0]),        // a low fence
        cuboid([4.0, 2.5, 2.0], [8.0, 3.0, 4.0]),        // a roof
    ];
    map.bake_walls(&world.concat(), 1.0..2.0).unwrap();
    assert_eq!(walls(&map), ["....@...", ".@@.@...", ".@@.....", "........"]);
    assert!(map.bake_walls(&[[[f32::NAN; 3]; 3]], 1.0..2.0).is_err());
}

#[test]
fn a_baked_wall_at_any_angle_has_no_gap() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..300 {
        let mut map = Map::new(Grid::new(16, 16).unwrap()).sealing_diagonals(true);
        let [left, right] = [(); 2].map(|()| rng.u8(12..52) as f32 / 4.0);
        let [a, b, c, d] = [[-1.0, 0.0, left], [17.0, 0.0, right], [17.0, 3.0, right], [-1.0, 3.0, left]];
        map.bake_walls(&[[a, b, c], [a, c, d]], 1.0..2.0).unwrap();
        let north = crate::reference::flood(Cell::new(0, 0), |cell| !map.is_wall(cell));
        assert!(north.contains(&Cell::new(15, 0)) && !north.contains(&Cell::new(0, 15)), "{:#?}", walls(&map));
    }
}

#[test]
fn baking_gives_each_cell_the_level_of_its_highest_ground() {
    let mut map = Map::new(Grid::new(8, 2).unwrap());
    let ramp = vec![
        [[4.0, 14.0, 0.0], [4.0, 14.0, 1.0], [8.0, 10.0, 1.0]],
        [[4.0, 14.0, 0.0], [8.0, 10.0, 1.0], [8.0, 10.0, 0.0]],
    ];
    let world = [cuboid([1.0, 0.0, 0.0], [4.0, 14.0, 2.0]), cuboid([0.0, 0.0, 0.0], [8.0, 10.0, 2.0]), ramp];
    map.bake_levels(&world.concat(), 10.0, 2.0).unwrap();
    assert_eq!(draw(&map, |cell| (b'0' + map.level(cell)).into()), ["02222110", "02220000"]);
}
