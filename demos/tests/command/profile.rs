//! `profile` and its three files.

use serde_json::Value;

use crate::Desk;

#[test]
fn the_json_the_csv_and_the_trace_tell_of_the_same_frames() {
    let desk = Desk::new();
    desk.run("profile scene.json --frames 7 --warm-up 2 --json a.json --csv b.csv --trace c.json --validate");
    let (report, csv, trace) = (desk.json("a.json"), desk.read("b.csv"), desk.json("c.json"));
    assert_eq!(report["frames"], 7);
    let passes: Vec<_> =
        report["passes"].as_array().unwrap().iter().map(|pass| pass["name"].as_str().unwrap()).collect();
    assert!(["world", "portal level 1", "ui"].iter().all(|name| passes.contains(name)), "{passes:?}");

    let rows: Vec<Vec<_>> = csv.lines().map(|line| line.split(',').collect()).collect();
    assert!(rows.len() == 8 && rows.iter().all(|row| row.len() == rows[0].len()));
    let column = rows[0].iter().position(|&name| name == "gpu_ms").unwrap();
    let mut times: Vec<f64> = rows[1..].iter().map(|row| row[column].parse().unwrap()).collect();
    times.sort_by(f64::total_cmp);
    for (key, time) in [("p50", times[3]), ("max", times[6])] {
        assert!((report["gpu_ms"][key].as_f64().unwrap() - time).abs() < 1e-9);
    }

    let is_world = |event: &&Value| event["name"] == "world" && event["ph"] == "X";
    assert_eq!(trace["traceEvents"].as_array().unwrap().iter().filter(is_world).count(), 2 * 7, "on CPU and GPU");
}

#[test]
fn a_baseline_adds_each_rows_change_and_may_be_the_file_that_is_written() {
    let desk = Desk::new();
    desk.run("profile scene.json --frames 3 --json a.json");
    let mut earlier = desk.json("a.json");
    earlier["gpu_ms"]["p50"] = 1e9.into();
    desk.write("a.json", &earlier.to_string());
    let table = desk.run("profile scene.json --frames 3 --baseline a.json --json a.json");
    assert!(table.lines().any(|line| line.starts_with("frame") && line.ends_with("-100.0%")), "{table}");
    assert!(desk.json("a.json")["gpu_ms"]["p50"].as_f64() < Some(1e6));
}

#[test]
fn by_portal_names_those_that_are_seen_directly_and_leaves_the_passes_as_they_were() {
    let desk = Desk::new();
    let scene = serde_json::json!({"version": 1, "size": [160, 90], "camera": {"position": [0, 0, 0], "look_at": [0, 0, -1]}, "portals": [
        {"name": "left \"one\"", "position": [-1, 0, -3], "size": [1, 1], "to": "behind"},
        {"position": [1, 0, -3], "size": [1, 1], "mirror": true},
        {"name": "behind", "position": [0, 0, 3], "rotation": [180, 0, 0], "size": [9, 9], "to": "left \"one\""},
    ]});
    desk.write("three.json", &scene.to_string());
    desk.run("profile three.json --frames 3 --json plain.json");
    let table = desk.run("profile three.json --frames 3 --by-portal --json by.json --validate");
    let (plain, by_portal) = (desk.json("plain.json"), desk.json("by.json"));
    let names = |list: &Value| Vec::from_iter(list.as_array().unwrap().iter().map(|row| row["name"].clone()));
    assert_eq!(names(&by_portal["portals"]), ["left \"one\"", "portals[1]"]);
    assert!(by_portal["portals"][0]["gpu_ms"]["p50"].as_f64() > Some(0.0) && table.contains("portals[1]"));
    assert!(plain.get("portals").is_none() && names(&plain["passes"]) == names(&by_portal["passes"]));
}
