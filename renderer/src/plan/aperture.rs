//! How one portal shows in one view.
//!
//! Outlines are clipped here, in the portal's own plane and in double precision, and go to the GPU in screen space. So
//! the near plane never cuts one open, while its parent's exit still cuts it.

use std::ops::Range;

use glam::{DAffine3, DMat3, DMat4, DVec2, DVec3, DVec4, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};

use super::index::doorways;
use super::screen::{PixelBox, Screen};
use super::view::{Exit, ViewNode, bounding_box, sides};
use super::volume::Volume;
use super::walk::{facing, narrow};
use crate::assets::Material;
use crate::color::Color;
use crate::polygon::signed_area;
use crate::polygon::{clip, triangles};
use crate::scene::fog::FogResponse;
use crate::scene::{Face, Passage, Pieces};

/// An area in pixels under which a window is rounding error.
const NO_AREA: f64 = 1e-6;
/// A portal is drawn this share of its distance towards the eye, so that it wins against a wall placed by hand.
const LEAN: f64 = 1e-4;

#[derive(Debug)]
pub(crate) struct Aperture {
    /// Its triangles among the plan's vertices; empty if only its rim shows.
    pub vertices: Range<u32>,
    /// The same at its own depth, which it leaves when it closes. The others stand out by its relief.
    pub closing: Range<u32>,
    /// How far that is.
    pub relief: f64,
    pub rim: Option<(Range<u32>, Color)>,
    pub end_color: Option<Color>,
    pub tint: Option<Color>,
    pub rim_material: Option<Material>,
    pub closed_material: Option<Material>,
    /// None where no colour of its own can depend on where it is.
    pub placing: Option<Box<Placing>>,
    /// The view through it, if it is open.
    pub child: Option<usize>,
    /// How much of the end colour is laid over that view.
    pub fade: f32,
    /// Its plane in the world, moved out past its depth bias: what is wholly in front hides it and is never hidden.
    pub front: DVec4,
    /// The planes around its pixels: what is wholly outside one of them has nothing to do with it.
    pub footprint: Vec<DVec4>,
    /// A distance to sort by.
    pub(crate) distance: f64,
}

/// Where a portal is, for the haze, the fog and the materials on its rim and its face.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placing {
    pub response: FogResponse,
    /// Projects a vertex's (x, y, 1) on to its plane. The third element is one over that point's `w` in clip space.
    pub local_from_ndc: DMat3,
    pub world_from_local: DAffine3,
    pub is_back: bool,
    /// The least and the greatest corner of its outline.
    pub outline_box: [DVec2; 2],
    /// Around its rim too.
    pub volume: Volume,
}

impl Placing {
    /// The columns that project a vertex's (x, y, 1) on to its plane in the world, measured from `origin`.
    pub fn relative_from_ndc(&self, origin: DVec3) -> [Vec4; 3] {
        let placed = DMat4::from_translation(-origin) * self.world_from_local;
        let column = |local: DVec3| (placed * DVec4::new(local.x, local.y, 0.0, local.z)).as_vec4();
        [0, 1, 2].map(|index| column(self.local_from_ndc.col(index)))
    }
}

/// The part of a portal that shows.
pub(crate) struct Opening {
    pub window: Vec<DVec2>,
    pub scissor: PixelBox,
    pub area: f64,
    /// Its least depth in view units.
    pub nearest: f64,
    /// How far, in the world, the depth bias may have moved it.
    displacement: f64,
}

impl Opening {
    pub fn exit(&self, passage: &Passage<'_>, eye: DVec3) -> Exit {
        let (center, plane) = (passage.exit.center(), passage.exit.plane());
        let (thickness, overlap) = (passage.exit.thickness(eye), self.displacement * passage.scale());
        let (relief, radius, portal) = (passage.exit.relief(), passage.exit.radius(), passage.exit.id);
        Exit { center, plane, thickness, overlap, relief, radius, portal }
    }
}

/// A portal's plane as one view sees it.
#[derive(Clone, Copy)]
struct Projector<'a> {
    screen: &'a Screen,
    view: &'a ViewNode,
    face: &'a Face<'a>,
    /// From a local (x, y, 1) to pixels, times `w`.
    screen_from_local: DMat3,
    /// The biased depth at a pixel's (x, y, 1), with near at 1.
    nearness: DVec3,
}

impl<'a> Projector<'a> {
    fn new(screen: &'a Screen, view: &'a ViewNode, face: &'a Face<'a>, lean: f64) -> Self {
        let world_from_local = DMat4::from(face.placed.world_from_local);
        let clip_from_local = view.clip_from_world * world_from_local;
        let ndc_from_local =
            DMat3::from_cols(clip_from_local.x_axis.xyw(), clip_from_local.y_axis.xyw(), clip_from_local.w_axis.xyw());
        let in_clip = view.clip_from_world.inverse().transpose() * (face.plane() - DVec4::W * lean);
        let mut nearness = screen.pixel_from_ndc().inverse().transpose() * in_clip.xyw() / -in_clip.z;
        // Vertices snap to the rasteriser's grid, which tilts both the wall and the portal.
        nearness.z += (nearness.x.abs() + nearness.y.abs()) * screen.snap_bias() + screen.depth_bias;
        nearness *= 1.0 + 8.0 * f64::from(f32::EPSILON);
        Self { screen, view, face, screen_from_local: screen.pixel_from_ndc() * ndc_from_local, nearness }
    }

    fn planes_around(&self, pixels: PixelBox, margin: f64) -> impl Iterator<Item = DVec4> {
        sides(&pixels.corners(margin)).into_iter().map(|line| self.screen.plane_of(self.view.clip_from_world, line))
    }

    fn project(&self, local: &[DVec2]) -> Vec<DVec2> {
        local.iter().map(|point| self.screen_from_local * point.extend(1.0)).map(|pixel| pixel.xy() / pixel.z).collect()
    }

    /// Appends the triangles of `pieces`. The stencil test cuts them to the view, so here they are cut only loosely.
    fn emit(&self, pieces: &Pieces, vertices: &mut Vec<Vec3>) -> Range<u32> {
        let planes = self.planes_around(self.view.scissor, 1.0).chain(self.view.ends().iter().copied());
        let lines: Vec<_> = planes.map(|plane| self.face.line_of(plane)).collect();
        let start = vertices.len() as u32;
        // What is nearer than the near plane lies flat on it.
        let beyond_near = DVec3::Z - self.nearness;
        for piece in pieces.iter() {
            let pixels = self.project(&clip(piece, &lines));
            for part in [clip(&pixels, &[beyond_near]), clip(&pixels, &[-beyond_near])] {
                vertices.extend(triangles(&part).flatten().map(|pixel| {
                    let nearness = self.nearness.dot(pixel.extend(1.0)).clamp(0.0, 1.0);
                    self.screen.to_ndc(pixel).extend(self.screen.depth(nearness)).as_vec3()
                }));
            }
        }
        start..vertices.len() as u32
    }

    fn opening(&self, hull: &[DVec2], pieces: &Pieces, lean: f64) -> Option<Opening> {
        let in_view = |piece| narrow(self.face, piece, self.view.frustum.iter().copied());
        let shown = in_view(hull);
        let window = self.project(&shown);
        let area: f64 = pieces.iter().map(|piece| signed_area(&self.project(&in_view(piece))).abs()).sum();
        let (min, max) = bounding_box(&window);
        let scissor = Some(area)
            .filter(|&area| area > NO_AREA)
            .and_then(|_| self.screen.covered(min, max).intersect(self.view.scissor))?;
        let depths = shown.iter().map(|point| self.screen_from_local.row(2).dot(point.extend(1.0)));
        let (nearest, farthest) = depths.fold((f64::INFINITY, 0.0f64), |(least, most), w| (least.min(w), most.max(w)));
        let projection = self.view.projection;
        let depth_per_unit =
            if self.view.eye.w == 0.0 { projection.z_axis.z } else { projection.w_axis.z / (farthest * farthest) };
        let slip = self.screen.overlap_pixels() * farthest / self.pixels_per_unit()
            + self.screen.depth_bias / depth_per_unit.abs();
        Some(Opening { window, scissor, area, nearest, displacement: 2.0 * lean + slip * self.view.scale() })
    }

    fn placing(&self) -> Placing {
        Placing {
            response: self.face.portal().fog,
            local_from_ndc: self.screen_from_local.inverse() * self.screen.pixel_from_ndc(),
            world_from_local: self.face.placed.world_from_local,
            is_back: self.face.back,
            outline_box: bounding_box(&self.face.placed.figure.hull).into(),
            volume: doorways::volume_of(self.face, self.face.rim_reach()),
        }
    }

    /// At a `w` of one.
    fn pixels_per_unit(&self) -> f64 {
        self.view.projection.y_axis.y.abs() * f64::from(self.screen.extent.height) / 2.0
    }
}

impl Aperture {
    /// Whether it shows its end colour.
    pub fn is_closed(&self) -> bool {
        self.child.is_none() && !self.vertices.is_empty()
    }

    /// How `face` shows in `view`, if at all, with its triangles appended to `vertices`.
    pub(crate) fn find(
        screen: &Screen,
        view: &ViewNode,
        face: &Face<'_>,
        vertices: &mut Vec<Vec3>,
    ) -> Option<(Self, Option<Opening>)> {
        let (portal, figure, eye) = (face.portal(), &face.placed.figure, view.position());
        let rim_width = portal.rim.map_or(0.0, |(width, _)| width.into());
        let perspective = view.eye.w != 0.0;
        let facing = facing(face, view.eye)?;
        let mut distance = (face.center().distance(eye) - face.radius()).max(face.distance(eye).abs());
        let mut lean = face.thickness(eye) + LEAN * distance;
        if perspective {
            lean = lean.min(facing / 2.0);
        }
        let projector = Projector::new(screen, view, face, lean);
        let radius_in_pixels =
            projector.pixels_per_unit() * face.radius() / if perspective { distance } else { view.scale() };
        if !perspective {
            distance = view.depth_plane().dot(face.center().extend(1.0));
        }
        let pieces = figure.pieces(radius_in_pixels);
        let opening = projector.opening(&figure.hull, &pieces, lean);
        let in_relief = (face.relief() > 0.0).then(|| match perspective && face.relief() >= facing / 2.0 {
            // With the eye about as near as the relief, the opening clears all that lies before it.
            true => Projector { nearness: DVec3::Z, ..projector },
            false => Projector::new(screen, view, face, lean + face.relief()),
        });
        let outermost = in_relief.as_ref().unwrap_or(&projector);
        let rim =
            portal.rim.map(|(_, color)| (outermost.emit(&figure.rim(rim_width, radius_in_pixels), vertices), color));
        let rim = rim.filter(|(triangles, _)| !triangles.is_empty());
        let mut emit =
            |projector: &Projector<'_>| if opening.is_some() { projector.emit(&pieces, vertices) } else { 0..0 };
        let closing = emit(&projector);
        let is_plain = portal.fog == FogResponse::Exempt
            && (portal.rim, portal.tint, portal.closed_material) == (None, None, None);
        let aperture = Self {
            vertices: in_relief.as_ref().map_or(closing.clone(), emit),
            closing,
            relief: face.relief(),
            end_color: portal.end_color,
            tint: portal.tint,
            rim_material: portal.rim_material,
            closed_material: portal.closed_material,
            placing: (!is_plain).then(|| Box::new(projector.placing())),
            child: None,
            fade: 0.0,
            front: face.plane() - DVec4::W * opening.as_ref().map_or(0.0, |opening| opening.displacement),
            footprint: opening.iter().flat_map(|opening| projector.planes_around(opening.scissor, 0.0)).collect(),
            distance,
            rim,
        };
        (opening.is_some() || aperture.rim.is_some()).then_some((aperture, opening))
    }
}
