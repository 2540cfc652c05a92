//! `embrasure devices`

use std::io::Write;

use anyhow::{Result, ensure};
use embrasure::ash::vk::PhysicalDeviceType as Kind;
use embrasure::{Options, PortalClip, Standalone};

pub fn run() -> Result<()> {
    let (devices, mut out) = (Standalone::devices(&Options::default())?, std::io::stdout());
    for (place, device) in devices.iter().enumerate() {
        let [major, minor, patch] = device.vulkan;
        let kind = match device.kind {
            Kind::DISCRETE_GPU => "discrete GPU",
            Kind::INTEGRATED_GPU => "integrated GPU",
            Kind::VIRTUAL_GPU => "virtual GPU",
            Kind::CPU => "software, on the CPU",
            _ => "other",
        };
        let chosen = if place == 0 && device.fit.is_ok() { "  [default]" } else { "" };
        writeln!(out, "{}{chosen}\n  kind          {kind}\n  Vulkan        {major}.{minor}.{patch}", device.name)?;
        match &device.fit {
            Ok(fit) => {
                writeln!(out, "  depth format  {}", fit.depth_format)?;
                writeln!(
                    out,
                    "  portal clip   {}",
                    if fit.portal_clip == PortalClip::Distance { "distance" } else { "oblique" }
                )?;
                writeln!(out, "  timestamps    {}", if fit.timestamps { "yes" } else { "no" })?;
                writeln!(out, "  longest side  {} pixels", fit.max_side)?;
            }
            Err(why) => writeln!(out, "  unfit         {why}")?,
        }
    }
    ensure!(devices.iter().any(|device| device.fit.is_ok()), "no usable Vulkan device: each one is unfit");
    Ok(())
}
