//! The scene that every host's example draws: a yard with a mirror and a door to another space, a lamp, a scout and a
//! HUD. `hosts/c/example/scene.c` is its twin.

pub mod picture;

use embrasure::fog::{FogOverlay, FogSettings, link_portals};
use embrasure::glam::camera::rh::{proj, view};
use embrasure::glam::{Mat4, Vec2, Vec3, vec3};
use embrasure::ui::{Image, Rect, Sprite, Text};
use embrasure::{
    Camera, Canvas, Color, DepthOrder, Extent, Frame, Lamp, Lighting, Link, MaterialData, MeshData, Object, Portal,
    Pose, Resources, Shape, Space, World,
};
use embrasure_vision::{Grid, LayerId, Map, Team, Viewer, ViewerId, Vision};

/// The result of anything in an example.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The size of every picture.
pub const SIZE: Extent = Extent::new(640, 360);
/// The background.
pub const SKY: Color = Color::hex(0x102030);
/// The size of the HUD's badge.
pub const BADGE: Extent = Extent::new(64, 64);

/// All of the geometry: each box's space, centre, size and linear colour.
pub const BOXES: [(Space, Vec3, Vec3, Vec3); 6] = [
    (Space(0), vec3(0.0, -0.1, 0.0), vec3(16.0, 0.2, 16.0), vec3(0.2, 0.4, 0.2)),
    (Space(0), vec3(-2.0, 1.75, -3.25), vec3(5.0, 3.5, 0.5), vec3(0.6, 0.55, 0.5)),
    (Space(0), vec3(-1.2, 0.5, -1.0), vec3(0.7, 1.0, 0.7), vec3(1.0, 0.35, 0.05)),
    (Space(0), vec3(1.6, 0.4, -0.5), vec3(0.8, 0.8, 0.8), vec3(0.5, 0.1, 0.8)),
    (Space(1), vec3(0.0, -0.1, 0.0), vec3(16.0, 0.2, 16.0), vec3(0.15, 0.3, 0.8)),
    (Space(1), vec3(1.2, 0.6, 1.5), vec3(0.6, 1.2, 0.6), vec3(0.9, 0.1, 0.1)),
];

/// The badge's RGBA bytes.
pub fn badge_pixels() -> Vec<u8> {
    let pixel = |x: u8, y: u8| [4 * x, 4 * y, if (x ^ y) & 16 == 0 { 0 } else { 255 }, 255];
    (0..64).flat_map(|y| (0..64).flat_map(move |x| pixel(x, y))).collect()
}

/// The camera's view matrix, and its projection with Y up.
pub fn matrices() -> (Mat4, Mat4) {
    let (eye, (down, ahead)) = (vec3(0.0, 2.5, 5.0), 0.25f32.sin_cos());
    let aspect = SIZE.width as f32 / SIZE.height as f32;
    (view::look_to_mat4(eye, vec3(0.0, -down, -ahead), Vec3::Y), proj::directx::perspective(1.0, aspect, 0.1, 100.0))
}

/// The camera, in Vulkan's conventions.
pub fn camera() -> Camera {
    let (view, projection) = matrices();
    Camera::custom(view, Mat4::from_scale(vec3(1.0, -1.0, 1.0)) * projection, DepthOrder::Standard)
}

/// A world that holds only the portals.
pub fn portals() -> Result<World> {
    let (mut world, size) = (World::new(), Vec2::new(2.4, 2.6));
    let door = |at| Portal::ellipse(at, size).rim(0.08, Color::WHITE);
    world.link(door(vec3(-2.0, 1.4, -3.0)), door(vec3(0.0, 1.4, -1.0)).in_space(Space(1)))?;
    let mirror = Portal::rect(Pose::at(vec3(2.8, 1.4, -2.0)).turned(-0.8, 0.0, 0.0), size);
    world.add_portal(mirror.link(Link::Mirror).rim(0.08, Color::WHITE))?;
    Ok(world)
}

/// The portals, and the boxes as Embrasure's own objects.
pub fn portals_and_boxes(resources: &mut Resources, unlit: bool) -> Result<World> {
    const AMBIENT: f32 = 0.2;
    let (mut world, cube) = (portals()?, resources.create_mesh(&MeshData::cube())?);
    for (space, center, size, color) in BOXES {
        let color = Color::linear(color.x, color.y, color.z, 1.0);
        // A glow is the same on every side, as the ambient light of the C example's shader is.
        let material = resources.create_material(&MaterialData::new(color).emissive(color, AMBIENT).unlit(unlit))?;
        world.add(Object::new(cube).material(material).at(Pose::at(center)).stretched(size).in_space(space));
        world.set_lighting(space, Lighting::default().ambient(Color::WHITE, 0.0).sun(None))?;
    }
    Ok(world)
}

/// All of the scene, for Embrasure to draw.
pub struct Scene {
    world: World,
    fog: FogOverlay,
    hud: Canvas,
}

impl Scene {
    /// `badge` shows [`badge_pixels`].
    pub fn new(resources: &mut Resources, badge: &Image) -> Result<Self> {
        let mut world = portals_and_boxes(resources, false)?;
        world.add_lamp(Lamp::new(vec3(-0.5, 3.0, 1.5), Color::WHITE, 15.0, 20.0).shadows(true).through_portals(1))?;

        let grid = Grid::new(32, 32)?.placed([-8.0; 2], [0.5; 2])?;
        let mut vision = Vision::new(Map::new(grid));
        link_portals(&world, &mut vision, |space, _| (space == Space(0)).then_some(LayerId::FIRST))?;
        for x in (-1..=3).rev() {
            vision.set_viewer(ViewerId(1), Viewer::new(Team(0), [x as f32, -1.0], 4.0))?;
            vision.update();
        }
        let settings = FogSettings::new(Extent::new(32, 32)).placed(grid.origin(), grid.cell_size());
        let fog = resources.create_fog(settings.blur(1.0))?;
        resources.update_fog(fog, &vision.sight(Team(0)).to_bytes())?;
        resources.settle_fog(fog)?;

        let minimap = resources.fog_texture(fog)?;
        let minimap = Image::from_texture(minimap, resources.texture_extent(minimap)?);
        let mut hud = Canvas::sized(SIZE, 1.0);
        for (image, place) in
            [(badge, Rect::new(16.0, 280.0, 64.0, 64.0)), (&minimap, Rect::new(528.0, 248.0, 96.0, 96.0))]
        {
            hud.masked(Shape::ellipse(place), |hud| {
                hud.fill(place, Color::WHITE);
                hud.fill(Sprite::new(image, place), Color::WHITE);
            });
        }
        hud.fill(Text::new("Embrasure", 24.0).at(Vec2::new(92.0, 297.0)), Color::WHITE);
        Ok(Self { world, fog: FogOverlay::new(fog), hud })
    }

    /// Its one frame.
    pub fn frame(&self) -> Frame<'_> {
        Frame::new(camera()).world(&self.world).background(SKY).fog(self.fog).ui(&self.hud)
    }
}
