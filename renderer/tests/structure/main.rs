//! Holds the library's modules to the floors of docs/architecture.md.

mod source;

use std::collections::{BTreeMap, BTreeSet};

use source::{Library, ModulePath};

/// From the bottom up. A module belongs to the longest name that it begins with.
const FLOORS: [(&str, &[&str]); 8] = [
    ("values", &["bounds", "color", "error", "extent", "files", "handle", "polygon", "stencil"]),
    ("gpu", &["gpu", "timing"]),
    ("assets", &["assets"]),
    ("descriptions", &["scene", "ui"]),
    ("plans", &["plan", "ui::plan"]),
    ("passes", &["pass", "ui::pass"]),
    ("frame", &["options", "renderer", "resources"]),
    ("hosts", &["fog", "gltf", "host", "model", "profile", "standalone", "svg", "ui::egui_038"]),
];

/// The modules that call the device.
const DEVICE: [&str; 3] = ["gpu::context", "gpu::device", "gpu::encoder"];

/// The floor's number, and the part of it that holds the module.
fn place_of(module: &[String]) -> (usize, &'static str) {
    let name = module.join("::") + "::";
    let parts = FLOORS.iter().enumerate().flat_map(|(floor, (_, parts))| parts.iter().map(move |&part| (floor, part)));
    let holders = parts.filter(|(_, part)| name.starts_with(&format!("{part}::")));
    holders.max_by_key(|(_, part)| part.len()).unwrap_or_else(|| panic!("{name} is on no floor"))
}

/// The imports for which `is_wrong` holds. A folder's own file may re-export whatever is in the folder.
fn offences(library: &Library, is_wrong: impl Fn(&ModulePath, &ModulePath) -> bool) -> Vec<String> {
    let wrong = library.imports().into_iter().filter(|(from, to)| !to.starts_with(from) && is_wrong(from, to));
    wrong.map(|(from, to)| format!("{} imports {}", from.join("::"), to.join("::"))).collect()
}

fn upward_imports(library: &Library) -> Vec<String> {
    offences(library, |from, to| place_of(from).0 < place_of(to).0)
}

/// Between the parts of floors, and between the siblings in any folder. A folder's own file and those in the folder
/// are one module, and may use each other.
fn imports_in_circles(library: &Library) -> Vec<String> {
    let ends = |from: &ModulePath, to: &ModulePath| {
        let (parts, common) = ([from, to].map(|it| place_of(it).1), from.iter().zip(to).take_while(|(a, b)| a == b));
        let depth = common.count();
        if parts[0] != parts[1] {
            return Some(parts.map(String::from));
        }
        (depth < from.len().min(to.len())).then(|| [from, to].map(|it| it[..=depth].join("::")))
    };
    let imports = library.imports().into_iter().filter(|(from, to)| !to.starts_with(from));
    let edges: BTreeSet<_> = imports.filter_map(|(from, to)| ends(&from, &to)).collect();
    let leads_back = |[start, next]: [String; 2]| {
        let (mut seen, mut waiting) = (BTreeSet::new(), vec![&next]);
        while let Some(at) = waiting.pop() {
            waiting.extend(edges.iter().filter(|[from, to]| from == at && seen.insert(to)).map(|[_, to]| to));
        }
        seen.contains(&start)
    };
    offences(library, |from, to| ends(from, to).is_some_and(leads_back))
}

#[track_caller]
fn assert_none(found: Vec<String>) {
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

#[test]
fn no_import_goes_upwards() {
    assert_none(upward_imports(&Library::read()));
}

#[test]
fn no_import_goes_round_in_a_circle() {
    assert_none(imports_in_circles(&Library::read()));
}

#[test]
fn no_import_goes_through_the_root() {
    assert_none(Library::read().paths_through_the_root());
}

#[test]
fn descriptions_and_plans_never_call_the_device() {
    let is_plain = |module| ["descriptions", "plans"].contains(&FLOORS[place_of(module).0].0);
    let library = Library::read();
    let plain: BTreeSet<_> = library.0.keys().filter(|module| !module.is_empty() && is_plain(module)).collect();
    assert_none(offences(&library, |from, to| plain.contains(from) && DEVICE.contains(&&*to.join("::"))));
}

#[test]
fn no_pass_imports_another() {
    let pass_of =
        |module: &ModulePath| (FLOORS[place_of(module).0].0 == "passes").then(|| module.get(..2).map(<[_]>::to_vec))?;
    assert_none(offences(&Library::read(), |from, to| pass_of(from).zip(pass_of(to)).is_some_and(|(a, b)| a != b)));
}

#[test]
fn a_type_that_is_not_exported_has_a_name_of_its_own() {
    let (library, mut definers) = (Library::read(), BTreeMap::<_, Vec<_>>::new());
    for (path, module) in &library.0 {
        module.types.iter().for_each(|(name, is_public)| definers.entry(name).or_default().push((path, *is_public)));
    }
    let shared = definers.iter().filter(|(_, all)| all.len() > 1 && all.iter().any(|(_, is_public)| !is_public));
    assert_none(shared.map(|(name, all)| format!("{name} is defined in {all:?}")).collect());
}

#[test]
fn faults_are_found_behind_re_exports_and_in_expressions() {
    let library = Library::parse(|path| {
        let source = match path.join("::").as_str() {
            "" => "mod gpu; mod plan; pub use plan::Tree;",
            "gpu" => "fn f() { crate::Tree::new(); }",
            "plan" => "mod tree; mod view; pub use self::{tree::Tree, view::View as Node};",
            "plan::tree" => "use super::Node; pub struct Tree;",
            _ => "pub struct View(super::tree::Tree);",
        };
        source.into()
    });
    assert_eq!(upward_imports(&library), ["gpu imports plan::tree"]);
    assert_eq!(imports_in_circles(&library), ["plan::tree imports plan::view", "plan::view imports plan::tree"]);
    assert_eq!(library.paths_through_the_root(), ["gpu names crate::Tree::new"]);
}
