//! Decides where glyphs and images lie on the GPU.
//!
//! Small bitmaps share a page, so that they share a batch. A place is never reused: a full page is replaced by a fresh
//! one, twice as wide if most of its content is still in use. That both grows the atlas and evicts from it.

use std::sync::{Arc, Weak};

use etagere::{BucketedAtlasAllocator, size2};
use glam::UVec2;
use rustc_hash::FxHashMap;

use crate::ui::bitmap::Bitmap;
use crate::ui::rect::Rect;

const FIRST_SIDE: u32 = 512;
/// Every Vulkan device allows images this large.
const LAST_SIDE: u32 = 4096;
/// Larger bitmaps get a page to themselves.
const LARGEST_SHARED: u32 = 500;
/// Repeats a bitmap's edge, so that filtering never reaches its neighbour.
const PADDING: u32 = 2;
/// A page that has not been drawn from for this many frames is freed.
const IDLE_FRAMES: u64 = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::ui) struct PageId(u64);

/// A bitmap that has a place, but is not there yet.
pub(in crate::ui) struct Arrival {
    bitmap: Arc<Bitmap>,
    padding: u32,
    pub origin: UVec2,
}

impl Arrival {
    pub fn size(&self) -> UVec2 {
        self.bitmap.size() + 2 * self.padding
    }

    pub fn bytes(&self) -> Vec<u8> {
        let padding = self.padding as usize;
        let mut texels = Vec::with_capacity(self.size().element_product() as usize);
        for y in 0..self.size().y {
            let row = self.bitmap.row(y.saturating_sub(self.padding));
            texels.extend(std::iter::repeat_n(row[0], padding));
            texels.extend_from_slice(row);
            texels.extend(std::iter::repeat_n(row[row.len() - 1], padding));
        }
        texels.into_flattened()
    }
}

pub(in crate::ui) struct Page {
    pub id: PageId,
    pub size: UVec2,
    pub arrivals: Vec<Arrival>,
    last_used: u64,
}

impl Page {
    /// Only such a page needs its image, so one that could not be made fails no later frame that does without it.
    pub fn is_in_use_in(&self, frame: u64) -> bool {
        self.last_used == frame
    }
}

struct SharedPage {
    page: Page,
    allocator: BucketedAtlasAllocator,
    /// By bitmap: the texture coordinates, and the frame in which they were last used.
    places: FxHashMap<u64, (Rect, u64)>,
}

impl SharedPage {
    fn find(&mut self, bitmap: &Bitmap, frame: u64) -> Option<(PageId, Rect)> {
        let (uv, last_used) = self.places.get_mut(&bitmap.id())?;
        (*last_used, self.page.last_used) = (frame, frame);
        Some((self.page.id, *uv))
    }

    fn insert(&mut self, bitmap: &Arc<Bitmap>, frame: u64) -> Option<(PageId, Rect)> {
        let padded = (bitmap.size() + 2 * PADDING).as_ivec2();
        let corner = self.allocator.allocate(size2(padded.x, padded.y))?.rectangle.min;
        let origin = UVec2::new(corner.x as u32, corner.y as u32);
        let [min, max] =
            [UVec2::ZERO, bitmap.size()].map(|at| (origin + PADDING + at).as_vec2() / self.page.size.as_vec2());
        self.places.insert(bitmap.id(), (Rect { min, max }, frame));
        self.page.arrivals.push(Arrival { bitmap: bitmap.clone(), padding: PADDING, origin });
        self.find(bitmap, frame)
    }

    fn is_mostly_in_use(&self, frame: u64) -> bool {
        let vote = |&(uv, last_used): &(Rect, u64)| if last_used + 1 >= frame { uv.area() } else { -uv.area() };
        self.places.values().map(vote).sum::<f32>() >= 0.0
    }
}

#[derive(Default)]
pub(in crate::ui) struct ImageAtlas {
    shared: Vec<SharedPage>,
    own: FxHashMap<u64, (Page, Weak<Bitmap>)>,
    frame: u64,
    pages_made: u64,
    pages_replaced: u64,
}

impl ImageAtlas {
    pub fn begin_frame(&mut self, frame: u64) {
        self.frame = frame;
        let recent = |page: &Page| frame.saturating_sub(page.last_used) < IDLE_FRAMES;
        self.shared.retain(|shared| recent(&shared.page));
        self.own.retain(|_, (page, bitmap)| recent(page) && bitmap.strong_count() > 0);
    }

    /// When this changes, the places given out before are void.
    pub(super) fn generation(&self) -> u64 {
        self.pages_replaced
    }

    pub fn pages(&mut self) -> impl Iterator<Item = &mut Page> {
        self.shared.iter_mut().map(|shared| &mut shared.page).chain(self.own.values_mut().map(|(page, _)| page))
    }

    /// The bitmap's page and its texture coordinates there. With `alone`, they run from 0 to 1.
    pub(super) fn place(&mut self, bitmap: &Arc<Bitmap>, alone: bool) -> (PageId, Rect) {
        if alone || bitmap.size().max_element() > LARGEST_SHARED {
            return (self.place_alone(bitmap), Rect::new(0.0, 0.0, 1.0, 1.0));
        }
        let frame = self.frame;
        if let Some(place) = self.shared.iter_mut().find_map(|shared| shared.find(bitmap, frame)) {
            return place;
        }
        loop {
            match self.shared.last_mut().and_then(|shared| shared.insert(bitmap, frame)) {
                Some(place) => return place,
                None => self.make_room(),
            }
        }
    }

    fn place_alone(&mut self, bitmap: &Arc<Bitmap>) -> PageId {
        if let Some((page, _)) = self.own.get_mut(&bitmap.id()) {
            page.last_used = self.frame;
            return page.id;
        }
        let mut page = self.new_page(bitmap.size());
        page.arrivals.push(Arrival { bitmap: bitmap.clone(), padding: 0, origin: UVec2::ZERO });
        self.own.entry(bitmap.id()).or_insert((page, Arc::downgrade(bitmap))).0.id
    }

    fn make_room(&mut self) {
        let frame = self.frame;
        let side = self.shared.last().map_or(FIRST_SIDE, |full| {
            let growth = if full.is_mostly_in_use(frame) { 2 } else { 1 };
            (full.page.size.x * growth).min(LAST_SIDE)
        });
        let before = self.shared.len();
        self.shared.retain(|shared| shared.page.size.x == LAST_SIDE && shared.is_mostly_in_use(frame));
        self.pages_replaced += (before - self.shared.len()) as u64;
        let page = self.new_page(UVec2::splat(side));
        let allocator = BucketedAtlasAllocator::new(size2(side as i32, side as i32));
        self.shared.push(SharedPage { page, allocator, places: FxHashMap::default() });
    }

    fn new_page(&mut self, size: UVec2) -> Page {
        self.pages_made += 1;
        Page { id: PageId(self.pages_made), size, arrivals: Vec::new(), last_used: self.frame }
    }
}
