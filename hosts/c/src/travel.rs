//! Bodies and rays that pass through portals.

use embrasure::glam::{Affine3A, Vec3};
use embrasure::{Bounds, Piece, Ray, Space, Traveller};

use crate::error::{EmbResult, guard, invalid};
use crate::handles::Shared;
use crate::pointers::{Growing, fill, put_all, read, value};
use crate::portals::EmbPortal;
use crate::values::{EmbMat4, EmbPose, EmbVec3, EmbVec4};
use crate::world::EmbWorld;

/// A body that can pass through portals.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbTraveller {
    /// Its own `sizeof`.
    pub struct_size: u32,
    /// Where it is, how it is turned, and how large it has become.
    pub pose: EmbPose,
    /// The space that it is in.
    pub space: u32,
    /// Turned and scaled by each portal.
    pub velocity: EmbVec3,
    /// Turned by each portal.
    pub angular_velocity: EmbVec3,
    /// The point, in its own coordinates, that decides when it has gone through. For a walker, name its eye.
    pub pivot: EmbVec3,
}
// SAFETY: it starts with its size, and any field may be zero.
unsafe impl Growing for EmbTraveller {}

/// One portal passed during a step.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbCrossing {
    /// The portal entered.
    pub entry: EmbPortal,
    /// The portal left.
    pub exit: EmbPortal,
    /// How much of the step had gone by, from 0 to 1.
    pub fraction: f32,
    /// Carries anything else, such as a camera that follows, from the entry's side to the exit's.
    pub transform: EmbMat4,
}

/// Moves `traveller` by `step`, through every linked portal on the way, and says how many those were. They are listed
/// in `crossings`, unless that is null. Collision is yours. On a failure the traveller stays as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_travel(
    world: EmbWorld,
    traveller: *mut EmbTraveller,
    step: EmbVec3,
    crossings: *mut EmbCrossing,
    capacity: usize,
    count: *mut usize,
) -> EmbResult {
    // SAFETY: the caller's promise.
    guard(|| unsafe {
        let before = read(traveller)?;
        let mut body = Traveller::new(before.pose)
            .in_space(Space(before.space))
            .moving(before.velocity.into(), before.angular_velocity.into())
            .pivot(before.pivot.into());
        let passed: Vec<_> = world.read(|named| {
            let passed = named.world.travel(&mut body, step.into())?.into_iter().map(|crossing| EmbCrossing {
                entry: named.handle_of(crossing.entry),
                exit: named.handle_of(crossing.exit),
                fraction: crossing.fraction,
                transform: crossing.transform.into(),
            });
            Ok(passed.collect())
        })?;
        put_all(&passed, crossings, capacity, count)?;
        fill(traveller, || {
            Ok(EmbTraveller {
                pose: body.pose.into(),
                space: body.space.0,
                velocity: body.velocity.into(),
                angular_velocity: body.angular_velocity.into(),
                ..before
            })
        })
    })
}

/// One straight stretch of a ray.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbSegment {
    /// Where it starts.
    pub origin: EmbVec3,
    /// Where it points, at unit length.
    pub direction: EmbVec3,
    /// The space that it is in.
    pub space: u32,
    /// How far it goes.
    pub length: f32,
    /// How much the portals before it have enlarged things.
    pub scale: f32,
    /// The portal or mirror that it ends on, or null.
    pub portal: EmbPortal,
}

/// Follows a ray for `reach`, which may be infinite, through at most `depth` portals and mirrors. That gives up to
/// `depth + 1` segments, to test against your own objects.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_trace(
    world: EmbWorld,
    space: u32,
    origin: EmbVec3,
    direction: EmbVec3,
    reach: f32,
    depth: u8,
    segments: *mut EmbSegment,
    capacity: usize,
    count: *mut usize,
) -> EmbResult {
    guard(|| {
        let ray = Ray::new(origin.into(), direction.into()).in_space(Space(space));
        let traced: Vec<_> = world.read(|named| {
            let traced = named.world.trace(ray, reach, depth)?.into_iter().map(|segment| EmbSegment {
                origin: segment.ray.origin.into(),
                direction: segment.ray.direction.into(),
                space: segment.ray.space.0,
                length: segment.length,
                scale: segment.scale,
                portal: segment.portal.map(|portal| named.handle_of(portal)).unwrap_or_default(),
            });
            Ok(traced.collect())
        })?;
        // SAFETY: the caller's promise.
        unsafe { put_all(&traced, segments, capacity, count) }
    })
}

/// One of the two parts of a body that is in a portal.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbPiece {
    /// Where the whole body would be, on this side.
    pub transform: EmbMat4,
    /// Only what is in front of this plane shows.
    pub plane: EmbVec4,
    /// The space on this side.
    pub space: u32,
    /// The portal that it sticks out of.
    pub portal: EmbPortal,
}

/// Says whether the box from `least` to `most`, placed by `transform`, is part way through a portal. If so `count` is
/// 2, and you draw both `pieces`: first the side where its origin is, then what has gone through. If not it is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_split(
    world: EmbWorld,
    space: u32,
    least: EmbVec3,
    most: EmbVec3,
    transform: *const EmbMat4,
    pieces: *mut EmbPiece,
    capacity: usize,
    count: *mut usize,
) -> EmbResult {
    guard(|| {
        // SAFETY: the caller's promise.
        let transform: Affine3A = unsafe { value("transform", transform) }?.into();
        let corners: [Vec3; 2] = [least.into(), most.into()];
        if !(transform.is_finite() && corners.iter().all(|corner| corner.is_finite())) {
            return Err(invalid("the box or its transform is not finite"));
        }
        let parts: Vec<_> = world.read(|named| {
            let part = |piece: Piece| EmbPiece {
                transform: piece.transform.into(),
                plane: piece.plane.into(),
                space: piece.space.0,
                portal: named.handle_of(piece.portal),
            };
            let split = named.world.split(Bounds::around(corners), transform, Space(space));
            Ok(split.into_iter().flat_map(|split| [split.near, split.far]).map(part).collect())
        })?;
        // SAFETY: the caller's promise.
        unsafe { put_all(&parts, pieces, capacity, count) }
    })
}
