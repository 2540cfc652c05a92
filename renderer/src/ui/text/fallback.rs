//! Remembers which of the system's fonts stands in for each script.
//!
//! Left to itself, the shaper tries the installed fonts in turn on every word, and in Chinese every character is a word.

use cosmic_text::fontdb::FaceInfo;
use cosmic_text::{Attrs, AttrsList, AttrsOwned, BufferLine, Family, FontSystem, ShapeLine, Shaping};
use rustc_hash::FxHashMap;
use unicode_script::{Script, UnicodeScript};

/// Characters that one font is expected to have all of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Repertoire {
    Script(Script),
    /// East Asian punctuation belongs to no script.
    Mark(char),
}

impl Repertoire {
    /// `None` for what is left to the shaper, such as spaces and emoji, which join into sequences.
    fn of(character: char) -> Option<Self> {
        match (character.script(), character) {
            (Script::Common, '\u{3000}'..='\u{30ff}' | '\u{ff00}'..='\u{ffef}') => Some(Self::Mark(character)),
            (Script::Common | Script::Inherited | Script::Unknown | Script::Latin, _) => None,
            (script, _) => Some(Self::Script(script)),
        }
    }
}

#[derive(Default)]
pub(super) struct Fallbacks(FxHashMap<Repertoire, Option<AttrsOwned>>);

impl Fallbacks {
    /// Names a font for each run of the line that `face` lacks. What that font lacks too is still searched for.
    pub fn assign(&mut self, system: &mut FontSystem, face: &FaceInfo, usual: &Attrs, line: &mut BufferLine) {
        let Some(font) = system.get_font(face.id, face.weight).filter(|_| !line.text().is_ascii()) else { return };
        let own = font.as_swash().charmap();
        let mut runs: Vec<(std::ops::Range<usize>, Repertoire)> = Vec::new();
        for (start, character) in line.text().char_indices() {
            let (end, repertoire) = (start + character.len_utf8(), Repertoire::of(character));
            let missing = repertoire.filter(|_| own.map(character) == 0);
            match (runs.last_mut().filter(|(run, _)| run.end == start), missing) {
                (Some((run, _)), _) if character.script() == Script::Inherited => run.end = end,
                (Some((run, same)), Some(missing)) if *same == missing => run.end = end,
                (_, Some(missing)) => {
                    self.0.entry(missing).or_insert_with(|| probe(system, usual, character));
                    runs.push((start..end, missing));
                }
                (_, None) => {}
            }
        }
        let mut fonts = AttrsList::new(usual);
        for (run, repertoire) in runs {
            self.0[&repertoire].iter().for_each(|font| fonts.add_span(run.clone(), &font.as_attrs()));
        }
        line.set_attrs_list(fonts);
    }
}

/// The font that the shaper's own search finds for a character.
fn probe(system: &mut FontSystem, usual: &Attrs, character: char) -> Option<AttrsOwned> {
    let shaped = ShapeLine::new(system, &character.to_string(), &AttrsList::new(usual), Shaping::Advanced, 8);
    let glyph = shaped.spans.first()?.words.first()?.glyphs.first().filter(|glyph| glyph.glyph_id != 0)?;
    let varies = system.get_font(glyph.font_id, usual.weight)?.as_swash().variations().next().is_some();
    let FaceInfo { families, weight, style, stretch, .. } = system.db().face(glyph.font_id)?;
    let font = Attrs::new().family(Family::Name(&families.first()?.0)).style(*style).stretch(*stretch);
    Some(AttrsOwned::new(&font.weight(if varies { usual.weight } else { *weight })))
}
