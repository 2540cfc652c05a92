//! Triangles on the CPU.

use glam::{Affine3A, Vec2, Vec3, Vec4};

use crate::bounds::Bounds;
use crate::color::Color;
use crate::error::{Error, Result, check_finite, check_limit};

/// Indexed triangles, counter-clockwise when seen from the front. Every list of attributes is either empty or as long
/// as `positions`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MeshData {
    /// The name that debuggers show.
    pub name: String,
    /// Where each vertex is.
    pub positions: Vec<Vec3>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
    /// Without them each triangle is shaded flat.
    pub normals: Vec<Vec3>,
    /// Two sets of texture coordinates, from the top left.
    pub uvs: [Vec<Vec2>; 2],
    /// As in glTF, with the handedness in `w`. Without them a normal map derives its own.
    pub tangents: Vec<Vec4>,
    /// Linear, multiplying the base colour.
    pub colors: Vec<Vec4>,
    /// Up to four more attributes, which a custom vertex stage reads at locations 12 to 15.
    pub extras: Vec<Vec<Vec4>>,
    /// How far a custom vertex stage may move a vertex, so that culling allows for it.
    pub margin: f32,
    /// For a skin, the four joints of a [`Deformation`](crate::Deformation) that move each vertex.
    pub joints: Vec<[u16; 4]>,
    /// How much each of those does. They need not add up to one.
    pub weights: Vec<Vec4>,
    /// The shapes that a deformation can mix in.
    pub morph_targets: Vec<MorphTarget>,
}

/// What is added to each vertex of a mesh, at a weight of one. Each list is empty, or has a value for every vertex.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MorphTarget {
    /// Added to the positions.
    pub positions: Vec<Vec3>,
    /// Added to the normals.
    pub normals: Vec<Vec3>,
    /// Added to the tangents.
    pub tangents: Vec<Vec3>,
}

impl MorphTarget {
    /// One that changes only positions.
    pub fn new(positions: Vec<Vec3>) -> Self {
        Self { positions, ..Self::default() }
    }

    fn lists(&self) -> [&Vec<Vec3>; 3] {
        [&self.positions, &self.normals, &self.tangents]
    }
}

impl MeshData {
    /// The most vertices in a mesh. It may have as many triangles.
    pub const MAX_VERTICES: usize = 1 << 24;
    pub(super) const MAX_EXTRAS: usize = 4;
    /// Of a mesh that can be deformed, counted as they are drawn. Their deformed copy then fits any storage buffer.
    const MAX_DEFORMED_VERTICES: usize = 1 << 21;
    /// Its morph targets times its vertices.
    const MAX_DELTAS: usize = 1 << 25;

    /// Flat-shaded triangles.
    pub fn new(positions: Vec<Vec3>, indices: Vec<u32>) -> Self {
        Self { positions, indices, ..Self::default() }
    }

    /// Gives every vertex one colour.
    #[must_use]
    pub fn colored(self, color: Color) -> Self {
        Self { colors: vec![color.to_linear(); self.positions.len()], ..self }
    }

    /// Adds `other`'s triangles, moved by `transform`. Colours and coordinates that only one has are filled in; normals
    /// and tangents are kept only if both have them, and extra attributes, skins and morph targets not at all.
    pub fn append(&mut self, other: &Self, transform: Affine3A) {
        let (first, total) = (self.positions.len(), self.positions.len() + other.positions.len());
        let mirrored = transform.matrix3.determinant() < 0.0;
        let for_normals = transform.matrix3.inverse().transpose();
        self.positions.extend(other.positions.iter().map(|&position| transform.transform_point3(position)));
        for &[a, b, c] in other.indices.as_chunks().0 {
            self.indices
                .extend(if mirrored { [a, c, b] } else { [a, b, c] }.map(|index| index.saturating_add(first as u32)));
        }
        self.normals.extend(other.normals.iter().map(|&normal| (for_normals * normal).normalize_or_zero()));
        let handedness = if mirrored { -1.0 } else { 1.0 };
        let turn = |tangent: &Vec4| transform.transform_vector3(tangent.truncate()).extend(tangent.w * handedness);
        self.tangents.extend(other.tangents.iter().map(turn));
        self.normals.truncate(if self.normals.len() == total { total } else { 0 });
        self.tangents.truncate(if self.tangents.len() == total { total } else { 0 });
        join(&mut self.colors, &other.colors, first, total, Vec4::ONE);
        for (ours, theirs) in self.uvs.iter_mut().zip(&other.uvs) {
            join(ours, theirs, first, total, Vec2::ZERO);
        }
        (self.extras, self.joints, self.weights, self.morph_targets) = Default::default();
    }

    /// The box around its vertices, with the margin.
    pub fn bounds(&self) -> Bounds {
        let Bounds { min, max } = Bounds::around(self.positions.iter().copied());
        Bounds { min: min - self.margin, max: max + self.margin }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let count = self.positions.len();
        check_limit("the number of vertices in a mesh", count, Self::MAX_VERTICES)?;
        check_limit("the number of triangles in a mesh", self.indices.len() / 3, Self::MAX_VERTICES)?;
        check_limit("the number of extra attributes in a mesh", self.extras.len(), Self::MAX_EXTRAS)?;
        if !self.indices.len().is_multiple_of(3) {
            let why = format!("do not come in threes: there are {}, and each triangle takes three", self.indices.len());
            return Err(Error::invalid("a mesh's indices", why));
        }
        if let Some(index) = self.indices.iter().find(|&&index| index as usize >= count) {
            return Err(Error::invalid(
                format_args!("a mesh's index {index}"),
                format_args!("is out of range for its {count} vertices"),
            ));
        }
        let optional = [
            ("normals", self.normals.len()),
            ("uvs", self.uvs[0].len()),
            ("second uvs", self.uvs[1].len()),
            ("tangents", self.tangents.len()),
            ("colors", self.colors.len()),
            ("joints", self.joints.len()),
        ];
        let mut lengths = optional
            .into_iter()
            .chain(self.morph_targets.iter().flat_map(MorphTarget::lists).map(|list| ("morph deltas", list.len())))
            .filter(|&(_, length)| length > 0)
            .chain(self.extras.iter().map(|extra| ("extras", extra.len())));
        if let Some((name, length)) = lengths.find(|&(_, length)| length != count) {
            return Err(Error::invalid(
                format_args!("a mesh's {name}"),
                format_args!("number {length}, but must be one for each of its {count} positions"),
            ));
        }
        self.check_rig()?;
        check_finite("a mesh's margin", self.margin.is_finite())?;
        let faulty = self.positions.iter().position(|position| !position.is_finite());
        faulty.map_or(Ok(()), |index| check_finite(format_args!("a mesh's position {index}"), false))
    }

    fn check_rig(&self) -> Result<()> {
        if self.weights.len() != self.joints.len() {
            let why = format!("number {}, but there are joints for {} vertices", self.weights.len(), self.joints.len());
            return Err(Error::invalid("a mesh's weights", why));
        }
        if self.joints.is_empty() && self.morph_targets.is_empty() {
            return Ok(());
        }
        let drawn = if self.normals.is_empty() { self.indices.len() } else { self.positions.len() };
        check_limit("the number of vertices in a skinned or morphed mesh", drawn, Self::MAX_DEFORMED_VERTICES)?;
        let deltas = drawn.saturating_mul(self.morph_targets.len());
        check_limit("a mesh's morph targets times its vertices", deltas, Self::MAX_DELTAS)?;
        let is_sound = |weights: &Vec4| weights.element_sum().is_finite() && weights.min_element() >= 0.0;
        if let Some(index) = self.weights.iter().position(|weights| !is_sound(weights)) {
            return Err(Error::invalid(
                format_args!("a joint's weight at vertex {index}"),
                "is negative or not finite",
            ));
        }
        let mut deltas = self.morph_targets.iter().flat_map(MorphTarget::lists).flatten();
        check_finite("a mesh's morph target", deltas.all(|delta| delta.is_finite()))
    }

    /// Whether each side of its bounds is two triangles that face outwards and share a diagonal.
    pub(super) fn is_box(&self) -> bool {
        let (Bounds { min, max }, triangles) = (self.bounds(), self.indices.as_chunks::<3>().0);
        let is_corner = |point: Vec3| (point.cmpeq(min) | point.cmpeq(max)).all();
        let is_closed = |outward: Vec3| {
            let level = (min * outward).max(max * outward).element_sum();
            let in_side = triangles.iter().map(|triangle| triangle.map(|index| self.positions[index as usize])).filter(
                |&[a, b, c]| {
                    (b - a).cross(c - a).dot(outward) > 0.0
                        && [a, b, c].iter().all(|&point| is_corner(point) && point.dot(outward) == level)
                },
            );
            let [first, second] = in_side.collect::<Vec<_>>()[..] else { return false };
            let shared: Vec<_> = first.into_iter().filter(|point| second.contains(point)).collect();
            matches!(shared[..], [a, b] if a.cmpne(b).bitmask().count_ones() == 2)
        };
        triangles.len() == 12 && Vec3::AXES.into_iter().all(|axis| is_closed(axis) && is_closed(-axis))
    }

    pub(super) fn is_faceted(&self) -> bool {
        let normal = |index: u32| self.normals[index as usize];
        self.indices.as_chunks().0.iter().all(|&[a, b, c]| normal(a) == normal(b) && normal(a) == normal(c))
    }

    /// The same triangles, each with vertices of its own and its own normal.
    #[must_use]
    pub fn flat_shaded(&self) -> Self {
        let mut flat = self.gathered(&self.indices);
        let normal = |&[a, b, c]: &[Vec3; 3]| [(b - a).cross(c - a).normalize_or(Vec3::Y); 3];
        flat.normals = flat.positions.as_chunks().0.iter().flat_map(normal).collect();
        flat.morph_targets.iter_mut().for_each(|target| (target.normals, target.tangents) = Default::default());
        Self { indices: (0..flat.positions.len() as u32).collect(), tangents: Vec::new(), ..flat }
    }

    /// These `vertices` in this order, with all their attributes and no triangles.
    pub(crate) fn gathered(&self, vertices: &[u32]) -> Self {
        fn gather<T: Copy>(values: &[T], vertices: &[u32]) -> Vec<T> {
            vertices.iter().map_while(|&index| values.get(index as usize).copied()).collect()
        }
        let target = |target: &MorphTarget| {
            let [positions, normals, tangents] = target.lists().map(|list| gather(list, vertices));
            MorphTarget { positions, normals, tangents }
        };
        Self {
            name: self.name.clone(),
            positions: gather(&self.positions, vertices),
            indices: Vec::new(),
            normals: gather(&self.normals, vertices),
            uvs: self.uvs.each_ref().map(|uvs| gather(uvs, vertices)),
            tangents: gather(&self.tangents, vertices),
            colors: gather(&self.colors, vertices),
            extras: self.extras.iter().map(|extra| gather(extra, vertices)).collect(),
            margin: self.margin,
            joints: gather(&self.joints, vertices),
            weights: gather(&self.weights, vertices),
            morph_targets: self.morph_targets.iter().map(target).collect(),
        }
    }
}

fn join<T: Copy>(ours: &mut Vec<T>, theirs: &[T], first: usize, total: usize, missing: T) {
    if !ours.is_empty() || !theirs.is_empty() {
        ours.resize(first, missing);
        ours.extend(theirs);
        ours.resize(total, missing);
    }
}
