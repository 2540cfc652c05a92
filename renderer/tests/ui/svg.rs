//! SVG files on the canvas. Each expected colour is worked out from the specification.

use embrasure::glam::{Affine2, Vec2};
use embrasure::ui::{Canvas, Path, SoftMask};
use embrasure::{Color, Msaa, Svg};

use crate::screen::{Picture, SCREEN, Screen};

/// A unit is a pixel.
fn svg(body: &str) -> Svg {
    let text = format!("<svg xmlns='http://www.w3.org/2000/svg' width='160' height='120'>{body}</svg>");
    Svg::from_bytes(text.as_bytes()).unwrap()
}

/// Over black.
fn draw(screen: &mut Screen, body: &str) -> Picture {
    let mut canvas = Canvas::new();
    svg(body).draw(&mut canvas, SCREEN);
    screen.draw(&canvas)
}

const RED_THEN_GREEN: &str = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 4 3'%3E\
    %3Cpath d='M0 0h2v3h-2' fill='red'/%3E%3Cpath d='M2 0h2v3h-2' fill='lime'/%3E%3C/svg%3E";

#[test]
fn paints_masks_groups_and_filters_give_the_colours_that_svg_specifies() {
    let mut screen = Screen::new(Msaa::X1);
    let all = "width='160' height='120'";
    let half = "<rect width='80' height='120' fill='red' filter='url(#f)'/>";
    // Each with its colours at (20.5, 60.5) and (100.5, 60.5).
    let cases = [
        (
            format!(
                "<linearGradient id='g'><stop/><stop offset='1' stop-color='red'/></linearGradient><rect {all} fill='url(#g)'/>"
            ),
            [[33, 0, 0], [160, 0, 0]],
        ),
        (
            format!(
                "<pattern id='p' width='32' height='9' patternUnits='userSpaceOnUse'><rect width='16' height='9' fill='lime'/></pattern>\
                     <rect {all} fill='url(#p)' fill-opacity='0.6'/>"
            ),
            [[0; 3], [0, 153, 0]],
        ),
        (
            format!(
                "<pattern id='p' x='101' width='1e6' height='1e6' patternUnits='userSpaceOnUse'>\
                     <rect x='999918' width='81' height='999' fill='lime'/></pattern><rect {all} fill='url(#p)'/>"
            ),
            [[0, 255, 0], [0; 3]],
        ),
        (
            format!(
                "<radialGradient id='g' r='0.3' fr='0.3'><stop stop-color='red'/><stop offset='1' stop-color='blue'/>\
                     </radialGradient><rect {all} fill='url(#g)'/>"
            ),
            [[0, 0, 255], [255, 0, 0]],
        ),
        (format!("<image {all} href=\"{RED_THEN_GREEN}\"/>"), [[255, 0, 0], [0, 255, 0]]),
        (
            format!(
                "<mask id='m'><rect width='80' height='120' fill='lime'/></mask><rect {all} fill='white' mask='url(#m)'/>"
            ),
            [[182; 3], [0; 3]],
        ),
        (
            format!("<g opacity='0.6'><rect {all} fill='red'/><rect width='80' height='120' fill='blue'/></g>"),
            [[0, 0, 153], [153, 0, 0]],
        ),
        (
            format!(
                "<rect {all} fill='yellow'/><rect width='80' height='120' fill='aqua' style='mix-blend-mode:multiply'/>"
            ),
            [[0, 255, 0], [255, 255, 0]],
        ),
        // 20.5 pixels is one sigma past the edge, where a Gaussian leaves 15.9%.
        (
            format!("<filter id='f' x='-2' width='5'><feGaussianBlur stdDeviation='20.5 0'/></filter>{half}"),
            [[214, 0, 0], [40, 0, 0]],
        ),
        (
            format!(
                "<filter id='f' width='2'><feDropShadow dx='40' dy='0' stdDeviation='0' flood-color='blue'/></filter>{half}"
            ),
            [[255, 0, 0], [0, 0, 255]],
        ),
        // A shadow as design tools spell it.
        (
            format!(
                "<filter id='f' width='2' color-interpolation-filters='sRGB'><feFlood flood-opacity='0' result='clear'/>\
                     <feColorMatrix in='SourceAlpha' values='0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 127 0'/><feOffset dx='40'/>\
                     <feGaussianBlur stdDeviation='2'/><feColorMatrix values='0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0.6 0'/>\
                     <feBlend in2='clear' result='shadow'/><feBlend in='SourceGraphic' in2='shadow'/></filter>{half}"
            ),
            [[255, 0, 0], [0, 153, 0]],
        ),
    ];
    for (body, [left, right]) in cases {
        println!("{body}");
        assert_eq!(svg(&body).warnings(), [] as [String; 0]);
        let picture = draw(&mut screen, &body);
        picture.assert_near(20.0, 60.0, left);
        picture.assert_near(100.0, 60.0, right);
    }
}

#[test]
fn it_keeps_its_transparency_under_any_transform_and_serves_as_a_mask() {
    let mut screen = Screen::new(Msaa::X1);
    let half =
        svg("<rect x='-500' width='580' height='120' fill='red' opacity='0.6' style='mix-blend-mode:multiply'/>");
    let mut canvas = Canvas::new();
    canvas.fill(SCREEN, Color::hex(0x0000ff));
    // A quarter turn at half the size puts the red on top, from x = 50 to 110 and y = 20 to 60.
    let turned =
        Affine2::from_scale_angle_translation(Vec2::splat(0.5), std::f32::consts::FRAC_PI_2, Vec2::new(110.0, 20.0));
    canvas.transformed(turned, |canvas| half.draw(canvas, SCREEN));
    let picture = screen.draw(&canvas);
    picture.assert_near(80.0, 40.0, [153, 0, 102]);
    [(80.0, 80.0), (80.0, 10.0), (40.0, 40.0)].into_iter().for_each(|(x, y)| picture.assert_near(x, y, [0, 0, 255]));

    canvas.clear();
    let green = embrasure::ui::Paint::new(Color::hex(0x00ff00)).id(1);
    canvas.soft_masked(SoftMask::alpha(), |source| half.draw(source, SCREEN), |canvas| canvas.fill(SCREEN, green));
    let picture = screen.draw(&canvas);
    assert_eq!([picture.at(40.0, 60.0), picture.at(120.0, 60.0)], [[0, 153, 0], [0; 3]]);
    assert_eq!([40.0, 120.0].map(|x| canvas.hit_test(Vec2::new(x, 60.0)).is_some()), [true, false]);
}

#[test]
fn a_declaration_that_is_not_understood_yields_to_the_one_before_it() {
    let mut screen = Screen::new(Msaa::X1);
    let cases = [
        ("", "style='fill:lime;fill:color(display-p3 1 0 0)'"),
        ("", "fill='lime' style='fill:oklch(60% 0.2 30)'"),
        ("", "fill='red' style='fill:light-dark(rgb(0, 255, 0), blue)'"),
        ("", "style='fill:var(--absent, lime)'"),
        (":root { --ink: lime } rect { fill: var(--ink) }", ""),
        (".a { fill: lime } .a { fill: no-such-colour; ; broken }", "class='b a'"),
        (".a { fill: lime !important } #b { fill: red }", "class='a' id='b' style='fill:red'"),
        ("svg > rect { fill: lime } rect { fill: red } @media print { rect { fill: red } }", ""),
    ];
    for (sheet, attributes) in cases {
        let picture = draw(&mut screen, &format!("<style>{sheet}</style><rect width='9' height='9' {attributes}/>"));
        assert_eq!(picture.at(4.0, 4.0), [0, 255, 0], "{sheet} {attributes}");
    }
}

#[test]
fn each_of_thirty_thousand_classes_finds_its_element() {
    // Trying every rule on every element would pass the limit on work, and be refused.
    let rules = String::from_iter(
        (0..30_000).map(|index| format!(".c{index} {{ fill: rgb({}, {}, 7) }}", index % 160, index / 160)),
    );
    let cell = |index| format!("<rect class='c{index}' x='{}' y='{}' width='1' height='1'/>", index % 160, index / 160);
    let picture = draw(
        &mut Screen::new(Msaa::X1),
        &format!("<style>{rules}</style>{}", String::from_iter((0..30_000).map(cell))),
    );
    assert!(picture.pixels().enumerate().all(|(index, pixel)| pixel == [(index % 160) as u8, (index / 160) as u8, 7]));
}

#[test]
fn whatever_is_left_out_is_named() {
    let cases = [
        ("<path d='M0 0 9 9' stroke='red' vector-effect='non-scaling-stroke'/>", "vector-effect"),
        ("<style>path { vector-effect: non-scaling-stroke }</style><path d='M0 0 9 9'/>", "vector-effect"),
        ("<flowRoot/>", "flowRoot"),
        ("<use href='other.svg#a'/>", "<use> of an external file"),
        ("<image width='9' height='9' href='beside.png'/>", "beside.png"),
        ("<filter id='f'><feTurbulence/></filter><rect width='9' height='9' filter='url(#f)'/>", "feTurbulence"),
        ("<rect width='9' height='9'><animate attributeName='x'/></rect>", "animate"),
    ];
    for (body, name) in cases {
        let svg = svg(body);
        assert!(matches!(svg.warnings(), [only] if only.contains(name)), "{body}: {:?}", svg.warnings());
    }
}

#[test]
fn path_data_gives_a_path_and_a_fault_in_it_is_named() {
    let mut canvas = Canvas::new();
    let half_disc = Path::from_svg("M 40 60 h 80 a 40 40 0 0 1 -80 0 Z").unwrap();
    canvas.fill(half_disc, embrasure::ui::Paint::new(Color::WHITE).id(1));
    let hit = |(x, y)| canvas.hit_test(Vec2::new(x, y)).is_some();
    assert_eq!([(80.0, 98.0), (80.0, 58.0), (45.0, 95.0)].map(hit), [true, false, false]);
    assert!(Path::from_svg("M 0 0 L oops").unwrap_err().to_string().contains("path data"));
}
