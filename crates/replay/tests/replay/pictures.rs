//! What a picture shows, read back with an XML parser.

use crate::{HOSTILE, rain};
use roxmltree::Document;
use scruff_math::Vect;
use scruff_replay::Picture;
use scruff_world::{Body, D2, D3, Dim, Fluid, Shape, Vehicle, Wheel, World};

/// The names of the bodies that show, in the order of painting.
fn painted(bodies: Vec<(&str, Body<D3>)>) -> Vec<String> {
    let mut world = World::new();
    let ids: Vec<_> = bodies.into_iter().map(|(name, body)| (world.add(body).unwrap(), name)).collect();
    let svg = ids.into_iter().fold(Picture::new(&world), |picture, (id, name)| picture.name(id, name)).to_string();
    let mut names = texts(&svg, "title");
    names.dedup();
    names
}

fn texts(svg: &str, tag: &str) -> Vec<String> {
    let document = Document::parse(svg).unwrap();
    document.descendants().filter(|node| node.has_tag_name(tag)).map(|node| node.text().unwrap().into()).collect()
}

fn circles(svg: &str) -> Vec<[f32; 3]> {
    let document = Document::parse(svg).unwrap();
    let circles = document.descendants().filter(|node| node.has_tag_name("circle"));
    circles.map(|node| ["cx", "cy", "r"].map(|name| node.attribute(name).unwrap().parse().unwrap())).collect()
}

fn block(position: [f32; 3], half_extents: [f32; 3]) -> Body<D3> {
    Body::dynamic().at(position).shape(Shape::cuboid(half_extents))
}

#[test]
fn a_flat_world_keeps_its_proportions_with_y_up() {
    let mut world = World::<D2>::new();
    world.add(Body::dynamic().at([10_000.0, 0.0]).shape(Shape::ball(1.0))).unwrap();
    world.add(Body::dynamic().at([10_008.0, 3.0]).shape(Shape::ball(2.0))).unwrap();
    let svg = Picture::new(&world).size(800, 600).to_string();
    let [[x, y, metre], [other_x, other_y, radius]] = circles(&svg)[..] else { panic!("{svg}") };
    for (pixels, metres) in [(other_x - x, 8.0), (y - other_y, 3.0), (radius, 2.0)] {
        assert!((pixels / metre - metres).abs() < 0.02);
    }
    assert!(x - metre > 0.0 && other_x + radius < 800.0 && metre > 60.0, "it fills the picture");
}

#[test]
fn a_vehicle_shows_its_wheels_where_they_are() {
    let mut world = World::<D2>::new();
    let chassis = world.add(Body::dynamic().shape(Shape::ball(1.0))).unwrap();
    world.add(Vehicle::new(chassis).wheel(Wheel::new([3.0, -1.0], 0.5))).unwrap();
    let svg = Picture::new(&world).to_string();
    let [[x, y, metre], [hub_x, hub_y, radius]] = circles(&svg)[..] else { panic!("{svg}") };
    for (pixels, metres) in [(hub_x - x, 3.0), (hub_y - y, 1.0), (radius, 0.5)] {
        assert!((pixels / metre - metres).abs() < 0.02);
    }
}

#[test]
fn what_lies_on_the_far_end_of_a_floor_is_painted_after_it_and_what_is_hidden_is_left_out() {
    let names = painted(vec![
        ("near", block([-3.8, 0.5, -2.9], [0.5; 3])),
        ("far", block([-4.0, 0.5, -4.0], [0.5; 3])),
        ("buried", block([0.0, -0.5, 0.0], [0.2; 3])),
        ("floor", block([0.0, -0.5, 0.0], [5.0, 0.5, 5.0])),
    ]);
    assert_eq!(names, ["floor", "far", "near"]);
}

#[test]
fn water_is_painted_between_the_halves_of_what_floats_in_it() {
    let pool = Body::fixed().at([0.0, -1.0, 0.0]).shape(Shape::cuboid([5.0, 1.0, 5.0]).fluid(Fluid::WATER));
    let names = painted(vec![("float", block([0.0; 3], [0.5; 3])), ("pool", pool)]);
    assert!(names.windows(3).any(|names| names == ["float", "pool", "float"]), "{names:?}");
}

#[test]
fn only_what_is_above_a_floor_casts_a_shadow_on_it() {
    for (height, shadows) in [(1.0, 1), (2.5, 1), (-8.0, 0)] {
        let mut world = World::<D3>::new();
        world.add(Body::fixed().shape(Shape::cuboid([5.0, 0.1, 5.0]))).unwrap();
        world.add(block([0.0, height, 0.0], [0.5; 3])).unwrap();
        assert_eq!(Picture::new(&world).to_string().matches(r#" opacity=".3""#).count(), shadows, "{height}");
    }
}

#[test]
fn a_wall_in_the_way_is_seen_through() {
    let wall = Body::fixed().at([0.0, 0.0, 2.0]).shape(Shape::cuboid([6.0, 6.0, 0.1]));
    assert!(painted(vec![("wall", wall), ("crate", block([0.0; 3], [0.5; 3]))]).contains(&"crate".to_owned()));
}

#[test]
fn names_and_captions_stay_text() {
    let (world, balls) = rain(1);
    let svg = Picture::new(&world).name(balls[0], HOSTILE).caption(HOSTILE).to_string();
    let legible = [HOSTILE.replace(['\u{0}', '\u{1b}', '\u{ffff}'], "\u{fffd}")];
    assert_eq!((texts(&svg, "title"), texts(&svg, "text")), (legible.to_vec(), legible.to_vec()));
}

#[test]
fn odd_worlds_and_settings_still_give_a_picture() {
    let (mut ground, mut scattered) = (World::<D3>::new(), World::<D3>::new());
    ground.add(Body::fixed().shape(Shape::half_space([0.0, -1.0, 0.0]))).unwrap();
    scattered.add(Body::dynamic()).unwrap();
    for x in [-1e5, 1e5] {
        scattered.add(Body::dynamic().at([x, 0.0, 0.0]).shape(Shape::ball(0.01))).unwrap();
    }
    for world in [World::new(), ground, scattered] {
        let svg = Picture::new(&world).size(0, 100).view(f32::NAN, 9.0).caption("long ".repeat(500)).to_string();
        assert!(Document::parse(&svg).is_ok() && !svg.contains("NaN") && !svg.contains("inf"), "{svg}");
    }
}

/// A small ball and a large one that is 4 m farther along `down`, as circles.
fn stacked<D: Dim>(down: Vect<D>) -> [[f32; 3]; 2] {
    let mut world = World::<D>::new();
    world.set_gravity(down * 9.0).unwrap();
    world.add(Body::dynamic().shape(Shape::ball(0.5))).unwrap();
    world.add(Body::dynamic().at(down * 4.0).shape(Shape::ball(1.0))).unwrap();
    let mut circles = circles(&Picture::new(&world).to_string());
    circles.sort_by(|a, b| a[2].total_cmp(&b[2]));
    [circles[0], circles[circles.len() - 1]]
}

#[test]
fn up_is_against_gravity() {
    let flat = [[0.0, -1.0], [0.0, 1.0], [1.0, 0.0], [-0.6, 0.8]].map(|down| stacked::<D2>(down.into()));
    let solid =
        [[0.0, 1.0, 0.0], [0.0, 0.0, -1.0], [-1.0, 0.0, 0.0], [0.6, 0.8, 0.0]].map(|down| stacked::<D3>(down.into()));
    for [[x, y, _], [lower_x, lower_y, metre]] in flat.into_iter().chain(solid) {
        assert!((lower_x - x).abs() < 0.5 && lower_y - y > 3.0 * metre);
    }
}

#[test]
fn where_y_points_down_x_still_points_right() {
    let mut world = World::<D2>::new();
    world.set_gravity([0.0, 9.0]).unwrap();
    for x in [0.0, 3.0] {
        world.add(Body::dynamic().at([x, 0.0]).shape(Shape::ball(1.0))).unwrap();
    }
    let circles = circles(&Picture::new(&world).to_string());
    assert!(circles[0][0] < circles[1][0]);
}

#[test]
fn a_body_that_has_fallen_away_does_not_shrink_the_rest_unless_it_is_the_one_that_failed() {
    let mut world = World::<D2>::new();
    world.add(Body::fixed().shape(Shape::cuboid([4.0, 0.2]))).unwrap();
    world.add(Body::dynamic().at([0.0, 0.7]).shape(Shape::ball(0.5))).unwrap();
    let fallen = world.add(Body::dynamic().at([9.0, -30.0]).shape(Shape::ball(0.25))).unwrap();
    let [[_, _, radius]] = circles(&Picture::new(&world).to_string())[..] else { panic!() };
    assert!(radius > 40.0);
    let svg = Picture::new(&world).highlight(fallen).to_string();
    let [[x, y, radius], _ring] = circles(&svg)[..] else { panic!("{svg}") };
    assert!(radius > 15.0 && (0.0..960.0).contains(&x) && (0.0..540.0).contains(&y));
}

#[test]
fn what_is_disabled_does_not_show() {
    let bare = Body::dynamic().at([6.0, 0.0, 0.0]).shape(Shape::ball(1.0).enabled(false));
    let bodies = vec![
        ("on", block([0.0; 3], [1.0; 3])),
        ("off", block([3.0, 0.0, 0.0], [1.0; 3]).enabled(false)),
        ("bare", bare),
    ];
    assert_eq!(painted(bodies), ["on"]);
}

#[test]
fn a_scaled_or_edited_surface_shows_as_one_that_was_built_so() {
    let drawn = |shape: Shape<D2>, heights: Option<&[f32]>| {
        let mut world = World::new();
        let land = world.add(Body::fixed()).unwrap();
        let shape = world.add_shape(land, shape).unwrap();
        heights
            .into_iter()
            .for_each(|heights| world.shape_mut(shape).unwrap().set_heights([0, 0], 3, heights).unwrap());
        Picture::new(&world).to_string()
    };
    let changed =
        |factors: [f32; 2]| drawn(Shape::height_profile(&[0.0; 3], 2.0).scaled(factors), Some(&[1.0, 0.0, 0.5]));
    assert_eq!(changed([4.0, 2.0]), drawn(Shape::height_profile(&[2.0, 0.0, 1.0], 8.0), None));
    assert_ne!(changed([4.0, 2.0]), changed([-4.0, 2.0]));
}
