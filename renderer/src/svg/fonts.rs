//! The fonts for an SVG's text.

use std::sync::{Arc, LazyLock};

use epaint_default_fonts::{HACK_REGULAR, UBUNTU_LIGHT};
use usvg::FontdbResolver;
use usvg::fontdb::{Database, Family, Query, Source};

/// Loaded when text first needs them.
pub(super) static FONTS: LazyLock<FontdbResolver> = LazyLock::new(|| FontdbResolver::new(load));

/// The system's fonts, then the built-in ones.
///
/// fontdb gives each generic family one name, installed or not, and text with no installed family would vanish.
fn load() -> Database {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    for built_in in [UBUNTU_LIGHT, HACK_REGULAR] {
        fonts.load_font_source(Source::Binary(Arc::new(built_in)));
    }
    let installed = |generic, usual: &[&str]| {
        let named = usual.iter().map(|name| Family::Name(name));
        let families: Vec<_> = [generic].into_iter().chain(named).chain([Family::Name("Ubuntu")]).collect();
        let face = fonts.query(&Query { families: &families, ..Query::default() }).and_then(|id| fonts.face(id));
        face.and_then(|face| face.families.first()).map(|(name, _)| name.clone()).unwrap_or_default()
    };
    let serif = installed(Family::Serif, &["Times New Roman", "Liberation Serif", "Noto Serif", "DejaVu Serif"]);
    let sans_serif = installed(Family::SansSerif, &["Arial", "Liberation Sans", "Noto Sans", "DejaVu Sans"]);
    let monospace = installed(Family::Monospace, &["Courier New", "Liberation Mono", "Hack"]);
    fonts.set_serif_family(serif);
    fonts.set_sans_serif_family(sans_serif);
    fonts.set_monospace_family(monospace);
    fonts
}
