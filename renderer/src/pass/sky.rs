//! Draws each view's sky wherever nothing else was, after the opaque objects so that no hidden pixel is shaded.

use ash::vk;
use bytemuck::{Pod, Zeroable};
use embrasure_shaders::world::{SKY_FRAG, SKY_VERT};
use glam::{DMat3, DVec3, Vec4, Vec4Swizzles};
use rustc_hash::FxHashMap;

use crate::assets::Assets;
use crate::color::level_color;
use crate::error::Result;
use crate::gpu::{
    Binding, BindingKind, Code, Context, DepthTest, Encoder, Interface, PassLayout, Pipeline, PipelineKey, Sampler,
    Wrap,
};
use crate::plan::ViewNode;
use crate::scene::{DepthOrder, Frame, Sky, Space, World};
use crate::stencil::{StencilBits, StencilFace};

/// `View` in `sky/view.glsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SkyPush {
    direction_from_ndc: [Vec4; 3],
    tint: Vec4,
    intensity_and_far_depth: Vec4,
}

pub(crate) struct SkyPass {
    skies: FxHashMap<Space, (Sky, Pipeline, vk::DescriptorSet)>,
    level_tint: f32,
    order: DepthOrder,
    bits: StencilBits,
}

impl SkyPass {
    /// For the skies of these `spaces`.
    pub fn prepare(
        context: &mut Context,
        (assets, world): (&Assets, &World),
        (frame, order): (&Frame<'_>, DepthOrder),
        spaces: &[Space],
        layout: PassLayout,
    ) -> Result<Self> {
        let mut skies = FxHashMap::default();
        for &space in spaces {
            let Some(sky) = world.lighting(space).sky.filter(|sky| sky.shown) else { continue };
            let picture = &assets.panoramas.get(sky.panorama)?.picture;
            let interface = Interface { sets: &[&[BindingKind::Texture]], push_bytes: size_of::<SkyPush>() as u32 };
            let pipeline = context.pipeline(&PipelineKey {
                constants: vec![layout.wants_encoded_output().into(), (picture.info.extent.width == 1).into()],
                ..PipelineKey::covering("sky", interface, [&SKY_VERT, &SKY_FRAG].map(Code::Builtin), layout)
            })?;
            let sampler = context.sampler(Sampler::default().wrap(Wrap::Repeat, Wrap::Clamp))?;
            skies.insert(
                space,
                (sky, pipeline, context.descriptor_set("sky", &[Binding::texture(picture.view(), sampler)])?),
            );
        }
        Ok(Self { skies, level_tint: frame.tint(), order, bits: frame.stencil_bits() })
    }

    pub fn shows_in(&self, view: &ViewNode) -> bool {
        self.skies.contains_key(&view.space)
    }

    /// `is_alone` says that no other view has samples that could be taken for its own.
    pub fn draw(&self, encoder: &Encoder, view: &ViewNode, is_alone: bool) {
        let Some(&(sky, pipeline, set)) = self.skies.get(&view.space) else { return };
        let direction_from_ndc = match view.eye.w == 0.0 {
            true => DMat3::from_cols(DVec3::ZERO, DVec3::ZERO, -view.eye.xyz()),
            false => {
                let [x, y, z] = [0, 1, 2].map(|axis| view.clip_from_world.col(axis).xyw() * view.scale());
                DMat3::from_cols(x, y, z).inverse()
            }
        };
        let turned = DMat3::from_rotation_y(-f64::from(sky.turn)) * direction_from_ndc;
        let push = SkyPush {
            direction_from_ndc: [0, 1, 2].map(|axis| turned.col(axis).as_vec3().extend(0.0)),
            tint: level_color(view.level).to_linear().with_w(self.level_tint),
            intensity_and_far_depth: Vec4::new(sky.intensity, self.order.far(), 0.0, 0.0),
        };
        encoder.bind_pipeline(pipeline);
        encoder.bind_sets(pipeline, 0, &[set], &[]);
        encoder.push(pipeline, &push);
        encoder.set_culling(vk::CullModeFlags::NONE, vk::FrontFace::COUNTER_CLOCKWISE);
        encoder.set_depth(Some(DepthTest { compare: self.order.no_farther().to_vk(), write: false }));
        encoder.set_stencil((!is_alone).then(|| StencilFace::equal(view.id, self.bits.mask()).into()));
        encoder.draw(0..3);
    }
}
