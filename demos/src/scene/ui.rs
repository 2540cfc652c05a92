//! The UI nodes of a scene file.

mod draw;
mod effects;

use std::path::{Path, PathBuf};

pub use draw::{build_canvas, svg_canvas};
use effects::{GradientNode, ShadowNode};
use embrasure::{ColorMask, StencilFace, ui};
use schemars::JsonSchema;
use serde::Deserialize;

use super::HexColor;

/// A shape, a mask, a clip or a group, in pixels from the top left. It has at most one of `rect`, `ellipse`, `path`,
/// `image`, `text` and `svg`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct UiNode {
    /// A rectangle: `[x, y, width, height]`.
    rect: Option<[f32; 4]>,
    /// Rounds the rectangle's corners.
    radius: f32,
    /// The ellipse that fits `[x, y, width, height]`.
    ellipse: Option<[f32; 4]>,
    /// SVG path data.
    #[schemars(with = "Option<String>")]
    path: Option<PathData>,
    /// Which parts of the path are inside.
    fill_rule: FillRule,
    /// Makes the shape a line of this width along the outline of the rectangle, ellipse or path.
    stroke: Option<f32>,
    /// How the stroke ends.
    cap: LineCap,
    /// How it turns corners.
    join: LineJoin,
    /// The lengths of its dashes and gaps, in turn.
    dash: Vec<f32>,
    /// How far into them it starts.
    dash_offset: f32,
    /// A picture.
    image: Option<Box<ImageNode>>,
    /// A paragraph.
    text: Option<Box<TextNode>>,
    /// A drawing. With a colour or a gradient, its silhouette.
    svg: Option<Box<SvgNode>>,
    /// Fills the shape, or tints the image. Without it a shape is not painted, and an image or a text is white.
    color: Option<HexColor>,
    /// In place of the colour.
    gradient: Option<Box<GradientNode>>,
    /// Fills the shape with copies of a picture, one of which lies at its `rect`.
    tiles: Option<Box<TilesNode>>,
    /// Fades the node and its children as one, from 1 down to 0.
    opacity: Option<f32>,
    /// How the node and its children mix with what lies under them, as CSS's mix-blend-mode.
    blend: BlendMode,
    /// Blurs the node and its children by a Gaussian of this sigma.
    blur: f32,
    /// Paints the silhouette of the node and its children under them.
    shadow: Option<Box<ShadowNode>>,
    /// Blurs all that was drawn before, inside the shape, by this sigma.
    backdrop_blur: f32,
    /// Applies the mask or the clip once, to the children as one.
    group: bool,
    /// Adds the colour to what lies under it.
    additive: bool,
    /// Leaves out the parts of this node whose alpha is lower.
    alpha_cutoff: f32,
    /// `[a, b, c, d, e, f]`, as SVG's matrix. It applies to the node and its children.
    transform: Option<[f32; 6]>,
    /// Drawn after the node.
    children: Vec<UiNode>,
    /// Shows the children only inside the shape.
    mask: Option<MaskNode>,
    /// Shows the children only inside `[x, y, width, height]`.
    clip: Option<[f32; 4]>,
    /// Fades the children out over `[x, y]` inside the clip's edges.
    clip_softness: [f32; 2],
    /// Frees the node and its children from every outer mask and clip.
    escape: bool,
    /// Paints the node and its children this many layers higher.
    layer: i32,
    /// The channels written, such as "gb" or "".
    #[schemars(with = "String", pattern("^[rgbaRGBA]*$"))]
    color_mask: Channels,
    /// Raw stencil state for this node.
    stencil: Option<StencilNode>,
}

/// A PNG or JPEG picture.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ImageNode {
    /// Relative to the scene file.
    file: PathBuf,
    /// Where it goes; by default at the origin and its own size.
    rect: Option<[f32; 4]>,
    /// The part to use, in its own pixels.
    source: Option<[f32; 4]>,
    /// The `[left, top, right, bottom]` borders that are not stretched.
    #[serde(default)]
    nine_slice: [f32; 4],
    /// Magnifies it into hard squares.
    #[serde(default)]
    pixelated: bool,
}

/// A PNG or JPEG picture, repeated.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TilesNode {
    /// Relative to the scene file.
    file: PathBuf,
    /// Where one copy goes; by default at the origin and its own size.
    rect: Option<[f32; 4]>,
    /// Magnifies it into hard squares.
    #[serde(default)]
    pixelated: bool,
}

/// An SVG or SVGZ file.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SvgNode {
    /// Relative to the scene file.
    file: PathBuf,
    /// It is centred in this, as large as fits; by default it is at the origin and its own size.
    rect: Option<[f32; 4]>,
}

/// Shaped text.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TextNode {
    /// What it says.
    content: String,
    /// Its top left corner.
    #[serde(default)]
    position: [f32; 2],
    /// The font size; by default 16.
    size: Option<f32>,
    /// A TrueType or OpenType file, relative to the scene file.
    font: Option<PathBuf>,
    /// Wraps lines at this width.
    width: Option<f32>,
    /// Where each line sits.
    #[serde(default)]
    align: Align,
    /// The distance between lines, as a multiple of the size; by default 1.25.
    line_height: Option<f32>,
}

/// How a shape masks.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct MaskNode {
    /// What lets the children through.
    mode: MaskMode,
    /// Shows the children only outside the shape.
    invert: bool,
    /// Paints the shape too.
    show: bool,
    /// Fades the edge of a rectangle or an ellipse over this distance.
    feather: f32,
    /// The alpha from which an image or a text counts as inside; by default 0.5.
    alpha_cutoff: Option<f32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum MaskMode {
    /// The inside of the shape.
    #[default]
    Shape,
    /// The alpha of the node's own paint.
    Alpha,
    /// Its luminance times its alpha.
    Luminance,
}

/// A stencil test and what it writes.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct StencilNode {
    /// The reference, on the left of the comparison.
    #[serde(rename = "ref")]
    reference: u8,
    /// The test.
    compare: Compare,
    /// Applied where the test passes.
    pass: StencilOp,
    /// Applied where it fails.
    fail: StencilOp,
    /// The bits tested; by default 255.
    read_mask: Option<u8>,
    /// The bits written; by default 255.
    write_mask: Option<u8>,
}

impl From<StencilNode> for StencilFace {
    fn from(node: StencilNode) -> Self {
        Self {
            reference: node.reference,
            compare: node.compare.into(),
            pass: node.pass.into(),
            fail: node.fail.into(),
            read_mask: node.read_mask.unwrap_or(u8::MAX),
            write_mask: node.write_mask.unwrap_or(u8::MAX),
            ..Self::default()
        }
    }
}

/// Declares the file's spelling of one of the library's enums. The first variant is the default.
macro_rules! keywords {
    ($name:ident for $target:ty, $case:literal: $first:ident $(, $variant:ident)*) => {
        #[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
        #[serde(rename_all = $case)]
        enum $name { #[default] $first, $($variant),* }

        impl From<$name> for $target {
            fn from(keyword: $name) -> Self {
                match keyword { $name::$first => Self::$first, $($name::$variant => Self::$variant),* }
            }
        }
    };
}

keywords!(FillRule for ui::FillRule, "lowercase": NonZero, EvenOdd);
keywords!(LineCap for ui::LineCap, "lowercase": Butt, Round, Square);
keywords!(LineJoin for ui::LineJoin, "lowercase": Miter, Round, Bevel);
keywords!(BlendMode for ui::BlendMode, "snake_case":
    Normal, Multiply, Screen, Overlay, Darken, Lighten, ColorDodge, ColorBurn, HardLight, SoftLight, Difference,
    Exclusion, Hue, Saturation, Color, Luminosity, PlusLighter);
keywords!(Align for ui::Align, "lowercase": Start, Left, Center, Right, Justify);
keywords!(Compare for embrasure::Compare, "snake_case":
    Always, Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual);
keywords!(StencilOp for embrasure::StencilOp, "snake_case":
    Keep, Zero, Replace, IncrementClamp, DecrementClamp, Invert, IncrementWrap, DecrementWrap);

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(try_from = "String")]
struct Channels(ColorMask);

impl TryFrom<String> for Channels {
    type Error = String;

    fn try_from(letters: String) -> Result<Self, String> {
        letters.chars().try_fold(Self(ColorMask::NONE), |Self(mask), letter| {
            let channel = match letter.to_ascii_lowercase() {
                'r' => ColorMask::RED,
                'g' => ColorMask::GREEN,
                'b' => ColorMask::BLUE,
                'a' => ColorMask::ALPHA,
                _ => return Err(format!("a color_mask is made of the letters r, g, b and a, but has {letter:?}")),
            };
            Ok(Self(mask | channel))
        })
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
struct PathData(ui::Path);

impl TryFrom<String> for PathData {
    type Error = String;

    fn try_from(data: String) -> Result<Self, String> {
        ui::Path::from_svg(&data).map(Self).map_err(|error| error.to_string())
    }
}

/// Every node, parents first.
fn walk(nodes: &[UiNode]) -> impl Iterator<Item = &UiNode> {
    let mut waiting: Vec<_> = nodes.iter().collect();
    std::iter::from_fn(move || waiting.pop().inspect(|node| waiting.extend(&node.children)))
}

/// The images, drawings and fonts that the nodes name, relative to the scene file.
pub fn files(nodes: &[UiNode]) -> Vec<&Path> {
    let named = walk(nodes).flat_map(|UiNode { image, tiles, svg, text, .. }| {
        let font = text.as_ref().and_then(|text| text.font.as_ref());
        [
            image.as_ref().map(|image| &image.file),
            tiles.as_ref().map(|tiles| &tiles.file),
            svg.as_ref().map(|svg| &svg.file),
            font,
        ]
    });
    named.flatten().map(PathBuf::as_path).collect()
}

/// How many high stencil bits to reserve, so that raw stencil which keeps to them can stand beside stencil masks.
pub fn reserved_stencil_bits(nodes: &[UiNode]) -> u8 {
    let bits = |node: StencilNode| {
        let face = StencilFace::from(node);
        let reads = !matches!(node.compare, Compare::Always | Compare::Never);
        let writes = !matches!((node.pass, node.fail), (StencilOp::Keep, StencilOp::Keep));
        (face.read_mask * u8::from(reads)) | (face.write_mask * u8::from(writes))
    };
    let used = walk(nodes).filter_map(|node| node.stencil).map(bits).fold(0, |all, bits| all | bits);
    let has_masks = walk(nodes).any(|node| node.mask.is_some());
    // Raw state that takes the lowest bit leaves masks no room, which the renderer reports if they need any.
    if has_masks && used & 1 == 0 { 8 - used.trailing_zeros() as u8 } else { 0 }
}
