//! A caller's own commands among a canvas's.

use std::sync::{Arc, OnceLock};

use embrasure::ash::{Device, vk};
use embrasure::glam::{Mat4, Vec2, Vec3, Vec4};
use embrasure::ui::{CallbackInfo, Canvas, Rect, Shape};
use embrasure::{Color, Msaa};
use embrasure_shaders::example::{BOX_FRAG, BOX_VERT};

use crate::screen::{SCREEN, Screen};

/// A pipeline made from nothing but what the callback is told.
fn box_pipeline(device: &Device, layout: vk::PipelineLayout, told: &CallbackInfo) -> vk::Pipeline {
    use vk::DynamicState as Dynamic;
    let dynamic = [
        Dynamic::VIEWPORT,
        Dynamic::SCISSOR,
        Dynamic::STENCIL_TEST_ENABLE,
        Dynamic::STENCIL_OP,
        Dynamic::STENCIL_REFERENCE,
        Dynamic::STENCIL_COMPARE_MASK,
        Dynamic::STENCIL_WRITE_MASK,
    ];
    let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic);
    let (input, depth) = Default::default();
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(told.samples);
    let writes = [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&writes);
    // SAFETY: the modules are valid SPIR-V that fits the layout, and are destroyed only once the pipeline is made.
    unsafe {
        let stages = [(vk::ShaderStageFlags::VERTEX, BOX_VERT.bytes), (vk::ShaderStageFlags::FRAGMENT, BOX_FRAG.bytes)]
            .map(|(stage, bytes)| {
                let words = Vec::from_iter(bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)));
                let module = device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None);
                vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module.unwrap()).name(c"main")
            });
        let info = vk::GraphicsPipelineCreateInfo::default().stages(&stages).layout(layout).dynamic_state(&dynamic);
        let info = info.vertex_input_state(&input).input_assembly_state(&assembly).viewport_state(&viewport);
        let info = info.rasterization_state(&raster).multisample_state(&samples).depth_stencil_state(&depth);
        let info = info.color_blend_state(&blend).render_pass(told.render_pass).subpass(told.subpass);
        let pipeline = device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None).unwrap()[0];
        stages.iter().for_each(|stage| device.destroy_shader_module(stage.module, None));
        pipeline
    }
}

#[test]
fn a_callback_makes_its_own_pipeline_and_draws_in_its_place_within_a_round_mask() {
    for msaa in [Msaa::X1, Msaa::X4] {
        let mut screen = Screen::new(msaa);
        let (device, made) = (screen.gpu.vulkan().2.clone(), Arc::new(OnceLock::new()));
        // A red box that fills the viewport: its matrix, its clip plane, its colour and its margins.
        let Mat4 { x_axis, y_axis, z_axis, w_axis } =
            Mat4::from_translation(Vec3::Z / 2.0) * Mat4::from_scale(Vec3::new(4.0, 4.0, 0.1));
        let constants = [x_axis, y_axis, z_axis, w_axis, Vec4::W, Vec4::X + Vec4::W, Vec4::ZERO];
        let push = [vk::PushConstantRange::default()
            .stage_flags(vk::ShaderStageFlags::VERTEX)
            .size(size_of_val(&constants) as u32)];
        let info = vk::PipelineLayoutCreateInfo::default().push_constant_ranges(&push);
        // SAFETY: the device outlives the layout.
        let layout = unsafe { device.create_pipeline_layout(&info, None) }.unwrap();
        let (own_device, own_made) = (device.clone(), made.clone());
        // SAFETY: the buffer is recording in the pass that the pipeline was made for.
        let record = move |told: &CallbackInfo| unsafe {
            assert!(
                told.color_format == vk::Format::R8G8B8A8_UNORM && told.depth_stencil_format != vk::Format::UNDEFINED
            );
            let pipeline = *own_made.get_or_init(|| box_pipeline(&own_device, layout, told));
            own_device.cmd_bind_pipeline(told.commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
            own_device.cmd_push_constants(
                told.commands,
                layout,
                vk::ShaderStageFlags::VERTEX,
                0,
                bytemuck::cast_slice(&constants),
            );
            own_device.cmd_draw(told.commands, 36, 1, 0, 0);
        };
        // The pipeline of the first frame also serves one whose pass is split by a backdrop.
        for blur in [0.0, 2.0] {
            let mut canvas = Canvas::new();
            canvas.blur_backdrop(SCREEN, blur);
            canvas.masked(Shape::ellipse(SCREEN), |canvas| {
                canvas.fill(Rect::centered(SCREEN.center(), Vec2::splat(4.0)), Color::WHITE);
                canvas.callback(Rect::new(0.0, 0.0, 100.0, 120.0), record.clone());
                canvas.fill(Rect::new(0.0, 80.0, 160.0, 10.0), Color::hex(0x0000ff));
            });
            let picture = screen.draw(&canvas);
            assert_eq!(
                [picture.at(80.0, 60.0), picture.at(3.0, 3.0), picture.at(110.0, 60.0)],
                [[255, 0, 0], [0; 3], [0; 3]]
            );
            assert_eq!([picture.at(80.0, 85.0), picture.at(120.0, 85.0)], [[0, 0, 255]; 2]);
        }
        // SAFETY: the frames that used them have been read back.
        unsafe {
            device.destroy_pipeline(*made.get().unwrap(), None);
            device.destroy_pipeline_layout(layout, None);
        }
    }
}
