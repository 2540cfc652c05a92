//! Portals and mirrors.

use std::mem::MaybeUninit;

use embrasure::{Link, Outline, Portal, PortalId, Space};

use crate::error::{EmbResult, Result, guard};
use crate::handles::{Handle, Shared, handle};
use crate::pointers::{Choice, Growing, choice, put, read, slice};
use crate::values::{EmbColor, EmbPose, EmbVec2};
use crate::world::EmbWorld;

/// An opening in its own XY plane that faces +Z. What enters it comes out of the front of its exit.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct EmbPortal {
    id: u64,
}
handle!(EmbPortal, (EmbWorld, PortalId));

/// A portal's shape.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum EmbOutline {
    /// A rectangle of its `size`.
    Rect = 0,
    /// An ellipse of its `size`.
    Ellipse = 1,
    /// A polygon of its `points`, convex or not.
    Polygon = 2,
}
// SAFETY: its variants count from zero.
unsafe impl Choice for EmbOutline {
    const COUNT: u32 = 3;
}

/// Where a portal leads.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum EmbLink {
    /// Nowhere yet: it shows its end colour, and nothing passes.
    Closed = 0,
    /// Out of its exit.
    To = 1,
    /// Back, reflected. Travel ignores it.
    Mirror = 2,
    /// Nowhere, and it is not drawn: it is only the far end of a one-way pair.
    ExitOnly = 3,
}
// SAFETY: its variants count from zero.
unsafe impl Choice for EmbLink {
    const COUNT: u32 = 4;
}

/// All of a portal but where it leads.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbPortalDesc {
    /// Its own `sizeof`.
    pub struct_size: u32,
    /// Where it stands. What passes between portals of different scales changes size by their ratio.
    pub pose: EmbPose,
    /// The space that it is in.
    pub space: u32,
    /// Its shape.
    pub outline: MaybeUninit<EmbOutline>,
    /// Width and height, about its origin.
    pub size: EmbVec2,
    /// A polygon's corners, in either winding.
    pub points: *const EmbVec2,
    /// How many there are.
    pub point_count: usize,
    /// What it shows while it is closed, by its link or by a limit (the frame's background).
    pub end_color: *const EmbColor,
    /// Multiplies all that shows through it, as coloured glass does (white).
    pub tint: *const EmbColor,
    /// The width of a band around it (none).
    pub rim_width: f32,
    /// That band's colour.
    pub rim_color: EmbColor,
    /// Whether its back is an opening too.
    pub two_sided: bool,
}
// SAFETY: it starts with its size, and any field may be zero.
unsafe impl Growing for EmbPortalDesc {}

unsafe fn described(desc: *const EmbPortalDesc) -> Result<Portal> {
    // SAFETY: the caller's promise.
    unsafe {
        let desc = read(desc)?;
        let outline = match choice(desc.outline)? {
            EmbOutline::Rect => Outline::Rect(desc.size.into()),
            EmbOutline::Ellipse => Outline::Ellipse(desc.size.into()),
            EmbOutline::Polygon => {
                Outline::Polygon(slice("points", desc.points, desc.point_count)?.iter().map(|&at| at.into()).collect())
            }
        };
        let mut portal = Portal::new(desc.pose, outline).in_space(Space(desc.space)).two_sided(desc.two_sided);
        portal.end_color = desc.end_color.as_ref().map(|&color| color.into());
        portal.tint = desc.tint.as_ref().map(|&color| color.into());
        portal.rim = (desc.rim_width != 0.0).then(|| (desc.rim_width, desc.rim_color.into()));
        Ok(portal)
    }
}

/// Adds a closed portal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_add_portal(
    world: EmbWorld,
    desc: *const EmbPortalDesc,
    portal: *mut EmbPortal,
) -> EmbResult {
    // SAFETY: the caller's promise.
    guard(|| unsafe {
        put(portal, || {
            world.change(|named| {
                let id = named.world.add_portal(described(desc)?)?;
                Ok(*named.portals.entry(id).or_insert(EmbPortal::issue_under(world.id(), (world, id))))
            })
        })
    })
}

/// Moves or reshapes a portal, which keeps its link. This is cheap enough for every frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_update_portal(portal: EmbPortal, desc: *const EmbPortalDesc) -> EmbResult {
    guard(|| {
        // SAFETY: the caller's promise.
        let ((world, id), changed) = (*portal.get()?, unsafe { described(desc) }?);
        world.change(|named| Ok(named.world.replace_portal(id, changed.link(named.world.portal(id)?.link))?))
    })
}

/// Sets where one portal leads. `exit` is read only for `EMB_LINK_TO`. The way back is the exit's own link.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_link_portal(portal: EmbPortal, link: MaybeUninit<EmbLink>, exit: EmbPortal) -> EmbResult {
    guard(|| {
        // SAFETY: the caller's promise.
        let link = match unsafe { choice(link) }? {
            EmbLink::Closed => Link::Closed,
            EmbLink::To => Link::To(exit.get()?.1),
            EmbLink::Mirror => Link::Mirror,
            EmbLink::ExitOnly => Link::ExitOnly,
        };
        let (world, id) = *portal.get()?;
        world.change(|named| Ok(named.world.set_link(id, link)?))
    })
}

/// Takes a portal out, and closes those that led to it.
#[unsafe(no_mangle)]
pub extern "C" fn emb_remove_portal(portal: EmbPortal) -> EmbResult {
    guard(|| {
        let (world, id) = *portal.revoke()?;
        world.change(|named| {
            named.portals.remove(&id);
            Ok(named.world.remove_portal(id).map(drop)?)
        })
    })
}
