//! Asks for every pipeline that a world's objects may come to need, wherever they and the camera go.
//!
//! The kinds of lamp in a view could make sixteen pipelines of each. One for all the world's kinds stands in for them.

use rustc_hash::FxHashMap;

use super::calls::Linker;
use super::features::Features;
use super::programs::Setting;
use super::views::MeshVisit;
use super::{FIRST_VIEW_PASS, MeshSetup, deform, shadows};
use crate::error::Result;
use crate::plan::index::item::BatchKey;
use crate::scene::fog::FogResponse;
use crate::scene::{Link, Space, World};
use crate::stencil::ColorMask;

/// What the lamps and beams of a world can ask of a shader.
pub(super) fn lamp_features(world: &World) -> Features {
    let sun_beams = world.suns().any(|(_, sun)| sun.through_portals > 0);
    let beams = sun_beams || world.lamps().any(|(_, lamp)| lamp.through_portals > 0);
    Features::LAMPS.when(sun_beams || world.has_lamps())
        | Features::SPOTS.when(world.lamps().any(|(_, lamp)| lamp.spot.is_some()))
        | Features::MAPPED_LAMPS.when(beams || world.lamps().any(|(_, lamp)| lamp.shadows))
        | Features::BEAMS.when(beams)
        | Features::SUN_BEAMS.when(sun_beams)
}

/// Where the objects of one kind are, and what they do.
#[derive(Default)]
struct Whereabouts {
    spaces: Vec<Space>,
    travels: bool,
    casts: bool,
}

pub(super) fn anticipate(linker: &mut Linker<'_, '_>, setup: &MeshSetup<'_, '_>, passes: &[MeshVisit]) -> Result<()> {
    let (stock, world) = (setup.stock, setup.stock.world);
    let mut kinds = FxHashMap::<u32, Whereabouts>::default();
    for item in stock.index.items() {
        let kind = kinds.entry(item.key).or_default();
        kind.spaces.extend((!kind.spaces.contains(&item.space)).then_some(item.space));
        (kind.travels, kind.casts) = (kind.travels || item.travels, kind.casts || item.casts_shadow);
    }
    let has_relief = world.portals().any(|(_, portal)| portal.relief > 0.0);
    let lamps = lamp_features(world);
    let has_shadows = lamps.intersects(Features::MAPPED_LAMPS) || world.suns().any(|(_, sun)| sun.shadows);
    let shadow_settings = if has_shadows { shadows::anticipate(linker.context)?.to_vec() } else { Vec::new() };
    let views_of = |space: Space| {
        let shadowed = Features::SHADOWED.when(world.lighting(space).sun.is_some_and(|sun| sun.shadows));
        let lit = [Features::NONE, lamps, lamps | Features::POINT_LIGHTS.when(world.has_lamps())];
        let always = super::features_of_space(stock, space);
        [Features::NONE, shadowed].into_iter().flat_map(move |sun| lit.map(|lamps| always | sun | lamps))
    };
    let setting = |(place, pass): (usize, &MeshVisit), features| Setting {
        features,
        layout: pass.layout,
        pass: FIRST_VIEW_PASS + place,
        uniform: 0,
        relief: 0.0,
    };

    for (&key, kind) in &kinds {
        let (key, Some(traits)) = (BatchKey { sliced: false, ..*stock.key(key) }, stock.traits(key)) else { continue };
        if let Some(rig) = traits.mesh.rig.as_ref().filter(|_| !linker.context.gpu.facts.quirks.deforms_on_cpu) {
            deform::pipeline(linker.context, rig)?;
        }
        let mut forms = vec![(key, Features::NONE)];
        forms.extend(kind.travels.then_some((BatchKey { sliced: true, ..key }, Features::CUT)));
        if traits.mesh.rig.is_some() {
            forms
                .extend(forms.clone().into_iter().map(|(key, cut)| (BatchKey { deformed: !key.deformed, ..key }, cut)));
        }
        let cut_forms = forms.iter().filter(|(key, _)| !key.sliced).map(|&(key, _)| (key, Features::CUT));
        let with_cuts = Vec::from_iter(forms.iter().copied().chain(cut_forms));
        for (setting, (key, cut)) in shadow_settings.iter().flat_map(|it| with_cuts.iter().map(move |form| (it, form)))
        {
            if kind.casts && traits.casts {
                linker.program(key, &Setting { features: setting.features | *cut, ..*setting })?;
            }
        }
        let in_views = if has_relief { &with_cuts } else { &forms };
        // A held object goes wherever the camera does.
        for &space in if kind.travels || key.held { setup.spaces } else { &kind.spaces } {
            let fog = super::features_of_fog(setup.fog.get(&space));
            for (view, (key, cut)) in views_of(space).flat_map(|view| in_views.iter().map(move |form| (view, form))) {
                for pass in passes.iter().enumerate() {
                    let Some((key, features)) = pass.1.treat(stock, (key, traits), [view, fog]) else { continue };
                    linker.program(&key, &setting(pass, features | *cut))?;
                    if key.held {
                        linker.program(
                            &BatchKey { color_mask: ColorMask::NONE, ..key },
                            &setting(pass, features | *cut),
                        )?;
                    }
                }
            }
        }
    }

    for (_, portal) in world.portals().filter(|(_, portal)| portal.link != Link::ExitOnly) {
        let fog = super::features_of_fog(setup.fog.get(&portal.space)).when(portal.fog != FogResponse::Exempt);
        for pass in passes.iter().enumerate().filter(|(_, pass)| pass.visit.blends) {
            let encoded = Features::ENCODE_OUTPUT.when(pass.1.layout.wants_encoded_output());
            for material in portal.rim_material.into_iter().chain(portal.closed_material) {
                views_of(portal.space)
                    .try_for_each(|view| linker.dressing(material, &setting(pass, view | encoded | fog)).map(drop))?;
            }
        }
    }
    Ok(())
}
