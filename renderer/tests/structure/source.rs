//! Reads the library's modules, and finds where each thing that they import is defined.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::{self, Visit};

/// Names from the crate's root down, which is empty.
pub type ModulePath = Vec<String>;

#[derive(Default)]
pub struct Module {
    /// Every path that it mentions, as written.
    mentions: Vec<ModulePath>,
    /// What each `use` calls a path.
    aliases: BTreeMap<String, ModulePath>,
    /// Each type that it defines, and whether it says `pub`.
    pub types: Vec<(String, bool)>,
    children: Vec<String>,
}

impl Module {
    fn add_use(&mut self, prefix: &[String], tree: &syn::UseTree) {
        let extended = |name: &syn::Ident| prefix.iter().cloned().chain([name.to_string()]).filter(|it| it != "self");
        let (name, alias) = match tree {
            syn::UseTree::Path(path) => return self.add_use(&extended(&path.ident).collect::<Vec<_>>(), &path.tree),
            syn::UseTree::Group(group) => return group.items.iter().for_each(|tree| self.add_use(prefix, tree)),
            syn::UseTree::Glob(_) => return self.mentions.push(prefix.to_vec()),
            syn::UseTree::Name(name) => (&name.ident, None),
            syn::UseTree::Rename(rename) => (&rename.ident, Some(rename.rename.to_string())),
        };
        let path: ModulePath = extended(name).collect();
        self.aliases.insert(alias.or(path.last().cloned()).unwrap(), path.clone());
        self.mentions.push(path);
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &syn::Item) {
        let mut define = |name: &syn::Ident, visibility: &syn::Visibility| {
            self.types.push((name.to_string(), matches!(visibility, syn::Visibility::Public(_))));
        };
        match item {
            syn::Item::Mod(module) if module.ident == "tests" => return,
            syn::Item::Mod(module) if module.content.is_none() => self.children.push(module.ident.to_string()),
            syn::Item::Use(import) => self.add_use(&[], &import.tree),
            syn::Item::Struct(it) => define(&it.ident, &it.vis),
            syn::Item::Enum(it) => define(&it.ident, &it.vis),
            syn::Item::Trait(it) => define(&it.ident, &it.vis),
            syn::Item::Type(it) => define(&it.ident, &it.vis),
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.mentions.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    /// `pub(in crate::ui)` imports nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

pub struct Library(pub BTreeMap<ModulePath, Module>);

impl Library {
    pub fn read() -> Self {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        Self::parse(|path| {
            let stem = if path.is_empty() { "lib".into() } else { path.join("/") };
            let files = [format!("{stem}.rs"), format!("{stem}/mod.rs")];
            files.iter().find_map(|file| std::fs::read_to_string(folder.join(file)).ok()).unwrap()
        })
    }

    pub fn parse(source_of: impl Fn(&ModulePath) -> String) -> Self {
        let (mut modules, mut waiting) = (BTreeMap::new(), vec![ModulePath::new()]);
        while let Some(path) = waiting.pop() {
            let mut module = Module::default();
            module.visit_file(&syn::parse_file(&source_of(&path)).unwrap());
            waiting.extend(module.children.iter().map(|child| path.iter().chain([child]).cloned().collect()));
            modules.insert(path, module);
        }
        Self(modules)
    }

    /// Each module but the root, with each module that defines something which it names.
    pub fn imports(&self) -> BTreeSet<(ModulePath, ModulePath)> {
        let modules = self.0.iter().filter(|(path, _)| !path.is_empty());
        let mentions = modules.flat_map(|(from, module)| module.mentions.iter().map(move |path| (from, path)));
        mentions.filter_map(|(from, path)| Some((from.clone(), self.definer(from, path)?))).collect()
    }

    /// The paths that go through one of the root's re-exports.
    pub fn paths_through_the_root(&self) -> Vec<String> {
        let through_root = |path: &&ModulePath| path[0] == "crate" && !self.0.contains_key(&path[1..2]);
        let found = self.0.iter().flat_map(|(from, module)| {
            let paths = module.mentions.iter().filter(|path| path.len() > 1).filter(through_root);
            paths.map(move |path| format!("{} names {}", from.join("::"), path.join("::")))
        });
        found.collect()
    }

    /// Follows re-exports. None for what another crate defines.
    fn definer(&self, from: &[String], path: &[String]) -> Option<ModulePath> {
        let (module, Some((first, rest))) = (&self.0[from], path.split_first()) else { return Some(from.to_vec()) };
        match first.as_str() {
            "crate" => self.definer(&[], rest),
            "self" => self.definer(from, rest),
            "super" => self.definer(&from[..from.len() - 1], rest),
            _ if module.children.contains(first) => self.definer(&[from, &path[..1]].concat(), rest),
            _ => match module.aliases.get(first) {
                Some(full) if !["crate", "super"].contains(&&*full[0]) && !module.children.contains(&full[0]) => None,
                Some(full) => self.definer(from, &[full, rest].concat()),
                None => Some(from.to_vec()),
            },
        }
    }
}
