use crate::{assert_near, random};
use fastrand::Rng;
use scruff_geom::{Description, Geometry, SubmersionScratch, query, submersion};
use scruff_math::prelude::*;
use scruff_math::{D3, Pose, Vec3, sin};
use std::f32::consts::{FRAC_PI_2, PI, TAU};

type Triangles = Vec<[Vec3; 3]>;

fn block(center: [f32; 3], half: [f32; 3]) -> Triangles {
    let triangles = random::triangles(&Geometry::<D3>::cuboid(half).unwrap());
    triangles.into_iter().map(|triangle| triangle.map(|corner| corner + Vec3::from(center))).collect()
}

fn flipped(triangles: &[[Vec3; 3]]) -> Triangles {
    triangles.iter().map(|&[a, b, c]| [a, c, b]).collect()
}

/// The surface that a line of `[radius, y]` sweeps about y.
fn lathed(profile: &[[f32; 2]], sides: usize) -> Triangles {
    let at = |[radius, y]: [f32; 2], side: usize| {
        let angle = TAU * (side % sides) as f32 / sides as f32;
        Vec3::new(radius * sin(angle), y, radius * sin(angle + FRAC_PI_2))
    };
    let quad = |(ends, i): (&[[f32; 2]], usize)| {
        let [a, b, c, d] = [at(ends[0], i), at(ends[0], i + 1), at(ends[1], i + 1), at(ends[1], i)];
        [[a, b, c], [a, c, d]]
    };
    profile.windows(2).flat_map(|ends| (0..sides).map(move |i| (ends, i))).flat_map(quad).collect()
}

/// A round tub of radius 1, whose walls and floor are `wall` thick.
fn tub(height: f32, wall: f32) -> Triangles {
    lathed(&[[0.0, 0.0], [1.0, 0.0], [1.0, height], [1.0 - wall, height], [1.0 - wall, wall], [0.0, wall]], 32)
}

fn solid(triangles: &[[Vec3; 3]]) -> Geometry<D3> {
    random::mesh(triangles).decomposed().unwrap()
}

fn volume(solid: &Geometry<D3>) -> f32 {
    solid.mass_properties(1.0).mass
}

fn piece_count(solid: &Geometry<D3>) -> usize {
    if let Description::Solid { hulls, .. } = solid.describe() { hulls.len() } else { 1 }
}

/// The height at which something that is dropped at `x` and `z` lands.
fn landing(solid: &Geometry<D3>, x: f32, z: f32) -> Option<f32> {
    query::cast_ray(solid, &Pose::default(), [x, 4.0, z], [0.0, -8.0, 0.0], 1.0).map(|hit| 4.0 - 8.0 * hit.fraction)
}

#[track_caller]
fn assert_same_mass(seen: &Geometry<D3>, expected: &Geometry<D3>) {
    let (seen, expected) = (seen.mass_properties(1.0), expected.mass_properties(1.0));
    assert_near(seen.mass / expected.mass, 1.0, 1e-4, &(seen, expected));
    assert_near((seen.center - expected.center).length(), 0.0, 1e-4, &(seen, expected));
    for (i, j) in (0..9).map(|entry| (entry / 3, entry % 3)) {
        let within = 1e-4 * expected.inertia.get(i, i);
        assert_near(seen.inertia.get(i, j), expected.inertia.get(i, j), within, &(seen, expected));
    }
}

#[test]
fn a_convex_mesh_becomes_its_exact_hull() {
    let solid = solid(&block([0.0; 3], [1.0, 2.0, 3.0]));
    assert!(matches!(solid.describe(), Description::Convex { .. }));
    assert_eq!(volume(&solid), 48.0);
}

#[test]
fn a_slightly_dented_mesh_is_one_piece_with_its_own_mass() {
    let solid = solid(&lathed(&[[0.0, 0.0], [1.0, 0.0], [1.0, 0.2], [0.0, 0.17]], 4));
    assert!(solid.is_convex());
    assert_near(volume(&solid), 2.0 * (0.2 - 0.03 / 3.0), 1e-5, &solid);
    assert_same_mass(&Geometry::from_description(&solid.describe()).unwrap(), &solid);
}

#[test]
fn an_ell_is_two_pieces_with_its_notch_and_its_volume() {
    let outline = [[0.0, 0.0], [3.0, 0.0], [3.0, 1.0], [1.0, 1.0], [1.0, 3.0], [0.0, 3.0]];
    let vertices = [0.0, 0.5].into_iter().flat_map(|z| outline.map(|[x, y]| [x + 100.0, y, z]));
    let walls = (0..6).map(|i| vec![i, (i + 1) % 6, (i + 1) % 6 + 6, i + 6]);
    let mesh = Geometry::mesh(vertices, walls.chain([(0..6).rev().collect(), (6..12).collect()])).unwrap();
    let solid = mesh.decomposed().unwrap();
    assert_eq!((piece_count(&solid), volume(&solid)), (2, 2.5));
    let holds = |x: f32, y: f32| query::contains_point(&solid, &Pose::default(), Vec3::new(x + 100.0, y, 0.25));
    assert_eq!([holds(2.5, 0.5), holds(0.5, 2.5), holds(1.1, 1.1)], [true, true, false]);
}

#[test]
fn a_torus_has_its_closed_form_mass_its_hole_and_no_void() {
    let angle = |i: usize| TAU * (i % 64) as f32 / 64.0;
    let profile: Vec<_> = (0..=64).map(|i| [1.0 + 0.4 * sin(angle(i) + FRAC_PI_2), 0.4 * sin(angle(i))]).collect();
    let (solid, rng) = (solid(&lathed(&profile, 80)), &mut Rng::with_seed(1));
    let mass = solid.mass_properties(1.0);
    assert_near(mass.mass / (2.0 * PI * PI * 0.16), 1.0, 0.01, &mass);
    assert_near(mass.inertia.get(1, 1) / mass.mass, 1.0 + 0.75 * 0.16, 0.01, &mass);
    assert_near(mass.inertia.get(0, 0) / mass.mass, 0.5 + 0.625 * 0.16, 0.005, &mass);
    let tolerance = Geometry::DECOMPOSITION_TOLERANCE * 2.8;
    for _ in 0..20_000 {
        let point = Vec3::from_fn(|_| 3.0 * rng.f32() - 1.5);
        let height = Vec3::new(Vec3::new(point[0], 0.0, point[2]).length() - 1.0, point[1], 0.0).length() - 0.4;
        let is_held = query::contains_point(&solid, &Pose::default(), point);
        assert!(if is_held { height < 1.5 * tolerance } else { height > -0.5 * tolerance }, "{point:?}");
    }
}

#[test]
fn cups_and_trays_stay_open_and_have_no_leak() {
    for (height, wall) in [(2.0, 0.05), (0.15, 0.02), (1.0, 0.5)] {
        let (solid, rng) = (solid(&tub(height, wall)), &mut Rng::with_seed(2));
        let (section, inner) = (16.0 * sin(TAU / 32.0), 1.0 - wall);
        assert_near(volume(&solid) / (section * (height - inner * inner * (height - wall))), 1.0, 1e-4, &height);
        for _ in 0..500 {
            let [x, z] = [(); 2].map(|()| (rng.f32() - 0.5) * 1.2 * inner);
            assert_near(landing(&solid, x, z).unwrap(), wall, 0.06, &(height, x, z));
        }
    }
}

#[test]
fn the_tolerance_decides_which_hollows_are_filled_but_not_the_mass() {
    let dish = random::mesh(&tub(0.23, 0.2));
    let [coarse, fine] = [0.05, 0.005].map(|tolerance| dish.decomposed_within(tolerance).unwrap());
    assert_near(landing(&coarse, 0.1, 0.1).unwrap(), 0.23, 0.01, &coarse);
    assert_near(landing(&fine, 0.1, 0.1).unwrap(), 0.2, 0.01, &fine);
    assert_same_mass(&coarse, &fine);
    for tolerance in [0.0, 1.5, f32::NAN] {
        assert!(dish.decomposed_within(tolerance).unwrap_err().to_string().contains("tolerance must be from"));
    }
}

#[test]
fn a_hole_through_a_thin_plate_stays_open() {
    let washer = solid(&lathed(&[[0.3, 0.0], [1.0, 0.0], [1.0, 0.005], [0.3, 0.005], [0.3, 0.0]], 24));
    assert_eq!([landing(&washer, 0.1, 0.1).is_some(), landing(&washer, 0.5, 0.4).is_some()], [false, true]);
}

#[test]
fn a_cube_that_lacks_any_two_triangles_is_still_a_cube() {
    let cube = block([0.0; 3], [0.5; 3]);
    for (first, second) in (0..12).flat_map(|first| (first..12).map(move |second| (first, second))) {
        let rest: Triangles = (0..12).filter(|&i| i != first && i != second).map(|i| cube[i]).collect();
        assert_near(volume(&solid(&rest)), 1.0, 0.01, &(first, second));
    }
}

#[test]
fn a_badly_made_mesh_weighs_as_the_sound_one() {
    let (cup, rng) = (tub(1.0, 0.2), &mut Rng::with_seed(3));
    let mut split = cup.clone();
    let [a, b, c] = split.swap_remove(70);
    split.extend([[a, a.lerp(b, 0.5), c], [a.lerp(b, 0.5), b, c]]);
    let meshes = [
        flipped(&cup),
        [cup.clone(), cup.clone()].concat(),
        [cup.clone(), flipped(&cup)].concat(),
        cup.iter().map(|&[a, b, c]| if rng.bool() { [a, b, c] } else { [a, c, b] }).collect(),
        cup.iter().map(|triangle| triangle.map(|corner| corner + Vec3::from_fn(|_| 1e-5 * rng.f32()))).collect(),
        (0..cup.len()).filter(|i| i % 37 != 0).map(|i| cup[i]).collect(),
        split,
    ];
    meshes.iter().for_each(|mesh| assert_same_mass(&solid(mesh), &solid(&cup)));
}

#[test]
fn convex_parts_are_kept_whether_they_touch_overlap_or_lie_apart() {
    for step in [0.75, 1.0, 2.0] {
        let row: Triangles = (0..3).flat_map(|i| block([i as f32 * step, 0.0, 0.0], [0.5; 3])).collect();
        let solid = solid(&row);
        assert_eq!((piece_count(&solid), volume(&solid)), (3, 3.0), "{step}");
    }
}

#[test]
fn a_sealed_cavity_weighs_nothing() {
    let hollow = [block([0.0; 3], [1.0; 3]), flipped(&block([0.25, 0.0, 0.0], [0.5; 3]))].concat();
    for mass in [flipped(&hollow), hollow].map(|mesh| solid(&mesh).mass_properties(1.0)) {
        assert_near(mass.mass, 7.0, 1e-5, &mass);
        assert_near(mass.center[0], -0.25 / 7.0, 1e-6, &mass);
    }
}

#[test]
fn a_sheet_gets_a_thickness_and_stays_open() {
    let field = Geometry::heightfield(&[0.0; 9], 3, [1.0, 1.0]).unwrap();
    assert!(field.decomposed().unwrap_err().to_string().contains("heightfield cannot be decomposed"));
    let plate = solid(&random::triangles(&field));
    assert_near(volume(&plate), 0.004, 1e-6, &plate);
    let cup = solid(&lathed(&[[0.0, 0.0], [1.0, 0.0], [1.0, 2.0]], 24));
    assert_near(landing(&cup, 0.2, 0.1).unwrap(), 0.0, 0.06, &cup);
}

#[test]
fn a_solid_keeps_its_mass_when_described_or_scaled() {
    let shear = |corner: Vec3| Vec3::new(corner[0] + 0.5 * corner[1], corner[1], corner[2] + 0.3 * corner[0]);
    let cup: Triangles = tub(1.0, 0.1).iter().map(|triangle| triangle.map(shear)).collect();
    let (mesh, solid) = (random::mesh(&cup), solid(&cup));
    let again = Geometry::from_description(&solid.describe()).unwrap();
    assert_eq!((again.describe(), again.mass_properties(2.0)), (solid.describe(), solid.mass_properties(2.0)));
    for factors in [[2.0; 3], [-1.0, 1.0, 1.0], [0.5, -3.0, 2.0]] {
        assert_same_mass(&solid.scaled(factors).unwrap(), &mesh.scaled(factors).unwrap().decomposed().unwrap());
    }
}

#[test]
fn a_solid_under_water_displaces_its_own_volume_at_its_own_centre() {
    let (cup, sea) = (solid(&tub(1.0, 0.02)), Geometry::half_space([0.0, 1.0, 0.0]).unwrap());
    let (level, scratch) = (Pose::at([0.0, 5.0, 0.0].into()), &mut SubmersionScratch::default());
    let wet = submersion(&cup, &Pose::default(), &sea, &level, [0.0, 1.0, 0.0], scratch).unwrap();
    assert_near(wet.volume / volume(&cup), 1.0, 1e-4, &wet);
    assert_near((wet.centroid - cup.mass_properties(1.0).center).length(), 0.0, 1e-4, &wet);
}

#[test]
fn a_described_mass_that_no_solid_has_is_refused() {
    let hulls = vec![block([0.0; 3], [0.5; 3]).concat().iter().map(|corner| corner.0).collect()];
    let spread = |xy: f32, yx: f32| [[0.1, xy, 0.0], [yx, 0.1, 0.0], [0.0, 0.0, 0.1]];
    let cases = [
        (0.0, [0.0; 3], spread(0.0, 0.0), "volume"),
        (1.0, [f32::NAN; 3], spread(0.0, 0.0), "center"),
        (1.0, [0.0; 3], spread(0.2, 0.2), "spread"),
        (1.0, [0.0; 3], spread(0.01, 0.0), "spread"),
        (1.0, [0.0; 3], [[0.0; 3]; 3], "spread"),
    ];
    for (volume, center, spread, word) in cases {
        let made =
            Geometry::<D3>::from_description(&Description::Solid { hulls: hulls.clone(), volume, center, spread });
        assert!(made.unwrap_err().to_string().starts_with(word));
    }
}

#[test]
fn any_heap_of_triangles_gives_a_solid_that_can_be_saved() {
    let rng = &mut Rng::with_seed(4);
    for case in 0..300 {
        let (scale, offset) = ([1e-3, 1.0, 1e4][case % 3], [0.0, 500.0][case % 2]);
        let grid = [2, 3, 1000][case % 5 % 3];
        let point = |rng: &mut Rng| Vec3::from_fn(|_| (offset + rng.u32(..grid) as f32 / grid as f32) * scale);
        let vertices: Vec<_> = (0..rng.usize(3..9)).map(|_| point(rng)).collect();
        let faces: Vec<_> = (0..rng.usize(1..24)).map(|_| [(); 3].map(|()| rng.u32(..vertices.len() as u32))).collect();
        let Ok(mesh) = Geometry::mesh(vertices, faces) else { continue };
        let solid = mesh.decomposed_within(0.1).unwrap_or_else(|error| panic!("{case}: {error}"));
        assert!(volume(&solid) > 0.0, "{case}");
        assert_eq!(Geometry::<D3>::from_description(&solid.describe()).unwrap().describe(), solid.describe());
    }
}
