//! Checks the six face tests on the JSON Lines file named by `FACE_CASES`, or without it on the cases below.

use fastrand::Rng;
use scruff_geom::face::{self, CollisionMap, MapError, Plane};
use scruff_math::{Aabb, Quat, Vec3, Vector, cos, prelude::*, sin};
use serde_json::{Value, json};

type Outcome<T> = Result<T, String>;

#[test]
fn every_case_gets_its_answer() {
    let text = match std::env::var_os("FACE_CASES") {
        Some(path) => std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("cannot read {path:?}: {error}")),
        None => own_cases(),
    };
    match check_all(&text) {
        Ok(count) => println!("{count} cases passed"),
        Err(report) => panic!("{report}"),
    }
}

#[test]
fn empty_malformed_and_wrong_cases_fail() {
    let cases = own_cases();
    let spoiled =
        [("\"hit\":false", "\"hit\":true"), ("\"t\":0.25", "\"t\":0.26"), ("\"touched\":[0]", "\"touched\":[1]")];
    for text in
        spoiled.map(|(right, wrong)| cases.replace(right, wrong)).into_iter().chain(["\n", "{}", "["].map(String::from))
    {
        assert!(check_all(&text).is_err(), "{text}");
    }
}

fn check_all(text: &str) -> Outcome<usize> {
    let lines: Vec<_> = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).collect();
    let failure = |&(number, line): &(u32, &str)| check(line).err().map(|why| format!("line {number}: {why}"));
    let failures: Vec<_> = lines.iter().filter_map(failure).collect();
    match (lines.len(), failures.len()) {
        (0, _) => Err("there are no cases".into()),
        (count, 0) => Ok(count),
        (count, failed) => Err(format!("{failed} of {count} cases failed\n{}", failures.join("\n"))),
    }
}

fn check(line: &str) -> Outcome<()> {
    let case: Value = serde_json::from_str(line).map_err(|error| error.to_string())?;
    let label = format!("{} ({})", case["test"], case["kind"]);
    let answer = answer(&case).map_err(|why| format!("{label}: {why}"))?;
    if case["hit"].as_bool() != Some(answer.is_some()) {
        return Err(format!("{label}: hit should be {}, got {answer:?}", case["hit"]));
    }
    let answer = answer.unwrap_or_else(|| json!({"touched": []}));
    for figure in ["touched", "t", "point", "area", "centroid", "distance", "normal", "depth"] {
        let (Some(expected), got) = (case.get(figure), &answer[figure]) else { continue };
        let tolerance = case["tol"][figure].as_f64().unwrap_or(0.0);
        if !difference(expected, got).is_some_and(|difference| difference <= tolerance) {
            return Err(format!("{label}: {figure} should be {expected} within {tolerance}, got {got}"));
        }
    }
    Ok(())
}

fn difference(expected: &Value, got: &Value) -> Option<f64> {
    match (expected, got) {
        (Value::Array(expected), Value::Array(got)) if expected.len() == got.len() => {
            let squares = expected.iter().zip(got).map(|(a, b)| difference(a, b).map(|gap| gap * gap));
            squares.sum::<Option<f64>>().map(f64::sqrt)
        }
        _ => Some((expected.as_f64()? - got.as_f64()?).abs()),
    }
}

fn number(value: &Value) -> Outcome<f32> {
    value.as_f64().map(|number| number as f32).ok_or_else(|| format!("{value} is not a number"))
}

fn list<T>(value: &Value, item: impl Fn(&Value) -> Outcome<T>) -> Outcome<Vec<T>> {
    value.as_array().ok_or_else(|| format!("{value} is not a list"))?.iter().map(item).collect()
}

fn numbers<const N: usize>(value: &Value) -> Outcome<Vector<f32, N>> {
    list(value, number)?.try_into().map(Vector).map_err(|_| format!("{value} is not {N} numbers"))
}

/// The figures of a hit, or `None` for a miss.
fn answer(case: &Value) -> Outcome<Option<Value>> {
    let faces = list(&case["faces"], |face| list(face, numbers))?;
    let vector = |key: &str| numbers::<3>(&case[key]);
    let touched = |indices: Vec<usize>| (!indices.is_empty()).then(|| json!({"touched": indices}));
    let nearest = |test: &dyn Fn(&[Vec3]) -> Option<face::RoundHit>| {
        let hit = faces.iter().filter_map(|face| test(face)).min_by(|a, b| a.distance.total_cmp(&b.distance))?;
        Some(json!({"distance": hit.distance, "point": hit.point.0, "normal": hit.normal.0, "depth": hit.depth}))
    };
    Ok(match case["test"].as_str().unwrap_or_default() {
        "box_vertices" => touched(face::box_vertices(&Aabb::new(vector("min")?, vector("max")?), &faces).collect()),
        "box_map" => {
            let map = CollisionMap::new(&faces, number(&case["spacing"])?).map_err(|error| error.to_string())?;
            touched(face::box_map(&Aabb::new(vector("min")?, vector("max")?), &map).collect())
        }
        "segment" => {
            let (a, b) = (vector("a")?, vector("b")?);
            let first = faces.iter().filter_map(|face| face::segment(a, b, face)).min_by(|a, b| a.t.total_cmp(&b.t));
            first.map(|hit| json!({"t": hit.t, "point": hit.point.0}))
        }
        "convex" => {
            let plane = |Vector([x, y, z, offset]): Vector<f32, 4>| Plane::new([x, y, z], offset);
            let planes = list(&case["planes"], |value| numbers(value).map(plane))?;
            let clipped = faces.iter().find_map(|face| face::convex(&planes, face));
            clipped.map(|clipped| json!({"area": clipped.area(), "centroid": clipped.centroid().0}))
        }
        "sphere" => {
            let (center, radius) = (vector("centre")?, number(&case["radius"])?);
            nearest(&|face| face::sphere(center, radius, face))
        }
        "ellipsoid" => {
            let (center, radii) = (vector("centre")?, vector("radii")?);
            let rotation = Quat::from_parts(numbers(&case["rotation"])?).normalized();
            nearest(&|face| face::ellipsoid(center, rotation, radii, face))
        }
        other => return Err(format!("there is no test called {other}")),
    })
}

/// Cases on a U in the plane z = 0: 6 wide and 4 high, with a notch 2 wide and 2 deep, and three collinear vertices.
fn own_cases() -> String {
    let outline = [[0, 0], [3, 0], [6, 0], [6, 4], [4, 4], [4, 2], [2, 2], [2, 4], [0, 4]].map(|[x, y]| [x, y, 0]);
    let slab = |left: f32, right: f32, low: f32| json!([[-1, 0, 0, -left], [2, 0, 0, 2.0 * right], [0, -1, 0, -low]]);
    let cases = [
        json!({"test": "box_vertices", "min": [6, 4, 0], "max": [7, 5, 1], "hit": true, "touched": [0]}),
        json!({"test": "box_vertices", "min": [0.5, 0.5, -1], "max": [1.5, 1.5, 1], "hit": false, "touched": []}),
        json!({"test": "box_map", "min": [0.5, 0.5, -1], "max": [1.5, 1.5, 1], "spacing": 0.25, "hit": true}),
        json!({"test": "box_map", "min": [2.1, 2.1, -1], "max": [3.9, 5, 1], "spacing": 0.25, "hit": false}),
        json!({"test": "segment", "a": [1, 1, 1], "b": [1, 5, -3], "hit": true, "t": 0.25, "point": [1, 2, 0]}),
        json!({"test": "segment", "a": [3, 3, 1], "b": [3, 3, -1], "hit": false}),
        json!({"test": "segment", "a": [3, 3, 0], "b": [7, 3, 0], "hit": true, "t": 0.25, "point": [4, 3, 0]}),
        json!({"test": "segment", "a": [3, 4, 0], "b": [-1, 4, 0], "hit": true, "t": 0.25}),
        json!({"test": "segment", "a": [9, 9, 9], "b": [4, 2, 0], "hit": true, "t": 1}),
        json!({"test": "segment", "a": [1, 1, 0], "b": [1, 1, 0], "hit": true, "t": 0}),
        json!({"test": "convex", "planes": slab(1.0, 5.0, 3.0), "hit": true, "area": 2, "centroid": [3, 3.5, 0]}),
        json!({"test": "convex", "planes": slab(2.5, 3.5, 2.5), "hit": false}),
        json!({"test": "convex", "planes": slab(6.0, 7.0, 4.0), "hit": true, "area": 0, "centroid": [6, 4, 0]}),
        json!({"test": "sphere", "centre": [1, 1, -1], "radius": 3, "hit": true, "depth": 2, "normal": [0, 0, -1]}),
        json!({"test": "sphere", "centre": [1, 1, 0], "radius": 1, "hit": true, "distance": 0, "normal": [0, 0, 1]}),
        json!({"test": "sphere", "centre": [9, 1, 4], "radius": 5, "hit": true, "depth": 0, "point": [6, 1, 0]}),
        json!({"test": "sphere", "centre": [3, 3, 0.9], "radius": 1.2, "hit": false}),
        json!({"test": "ellipsoid", "centre": [1, 1, 3], "radii": [4, 1, 1], "rotation": [0, 0, 0, 1], "hit": false}),
        json!({"test": "ellipsoid", "centre": [1, 1, 3], "radii": [4, 1, 1], "rotation": [0, 1, 0, 1], "hit": true,
               "distance": 0.75, "depth": 1, "point": [1, 1, 0], "normal": [0, 0, 1]}),
    ];
    let lines = cases.map(|mut case| {
        case["faces"] = json!([outline]);
        case["tol"] = json!({"area": 1e-6, "centroid": 1e-6, "depth": 1e-6, "point": 1e-6, "normal": 1e-6});
        case.to_string()
    });
    lines.join("\n")
}

fn random_vector(rng: &mut Rng) -> Vec3 {
    Vec3::from_fn(|_| 2.0 * rng.f32() - 1.0)
}

/// A spiky outline around the origin, squashed by `squash` and turned at random. The origin sees all of it.
fn star(rng: &mut Rng, size: f32, squash: f32) -> Vec<Vec3> {
    let (corners, rotation) = (rng.u8(4..14), Quat::from_scaled_axis(random_vector(rng) * 3.0));
    let corner = |i| {
        let angle = std::f32::consts::TAU * (f32::from(i) + 0.8 * rng.f32()) / f32::from(corners);
        rotation.rotate(Vec3::new(cos(angle), squash * sin(angle), 0.0) * (size * (0.1 + rng.f32())))
    };
    (0..corners).map(corner).collect()
}

#[test]
fn a_map_lies_on_its_face_and_covers_it() {
    let mut rng = Rng::with_seed(1);
    for round in 0..90 {
        let size = [1e-3, 1.0, 1e3][round % 3];
        let face = star(&mut rng, size, [1.0, 0.01][round % 2]);
        let map = CollisionMap::new([&face], size * (0.05 + 0.5 * rng.f32())).unwrap();
        assert!(map.points(0).iter().all(|&point| face::sphere(point, 1e-5 * size, &face).is_some()));
        for _ in 0..300 {
            let edge = rng.usize(..face.len());
            let on_outline = face[edge].lerp(face[(edge + 1) % face.len()], (1.2 * rng.f32()).at_most(1.0));
            let sample = on_outline * (1.2 * rng.f32()).at_most(1.0);
            assert!(map.points(0).iter().any(|&point| (point - sample).length() <= map.spacing()));
        }
    }
}

#[test]
fn a_map_refuses_a_bad_spacing() {
    let face = star(&mut Rng::with_seed(2), 1.0, 1.0);
    assert!(matches!(CollisionMap::new([&face], 0.0), Err(MapError::BadSpacing { value: 0.0, .. })));
    assert_eq!(CollisionMap::new([&face], 1e-9), Err(MapError::TooManyPoints));
}

#[test]
fn convex_parts_are_convex_and_make_up_the_face() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..300 {
        let face = star(&mut rng, 1.0, 1.0);
        let (normal, mut area) = (face::normal(&face).unwrap(), 0.0);
        for part in face::convex(&[], &face).unwrap().pieces() {
            let corner = |i: usize| part[i % part.len()];
            for i in 0..part.len() {
                assert!((corner(i + 1) - corner(i)).cross(corner(i + 2) - corner(i + 1)).dot(normal) > -1e-6);
                area += corner(i).cross(corner(i + 1)).dot(normal);
            }
        }
        let whole: f32 = (0..face.len()).map(|i| face[i].cross(face[(i + 1) % face.len()]).length()).sum();
        assert!((area - whole).abs() < 1e-5);
    }
}

#[test]
fn segments_do_not_leak_through_a_shared_edge() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..20_000 {
        let [p, q, left, right] = [[0.0, -1.0], [0.0, 1.0], [-1.0, 0.0], [1.0, 0.0]]
            .map(|[x, y]| Vec3::new(x, y, 0.0) + random_vector(&mut rng) * 0.1);
        let through = p.lerp(q, 0.1 + 0.8 * rng.f32());
        let reach = Vec3::axis(2) + random_vector(&mut rng) * 0.5;
        let faces = [[p, q, left], [q, p, right]];
        assert!(faces.iter().any(|face| face::segment(through + reach, through - reach, face).is_some()));
    }
}

#[test]
fn faces_without_area_are_missed_and_tangled_ones_do_not_panic() {
    let mut rng = Rng::with_seed(5);
    let values = [0.0, 1.0, -1.0, 2.0, 1.0, 0.0, 1e30, f32::NAN, f32::INFINITY];
    for round in 0..4000 {
        let choices = if round % 2 == 0 { 6 } else { values.len() };
        let face: Vec<_> = (0..round % 9).map(|_| Vec3::from_fn(|_| values[rng.usize(..choices)])).collect();
        let hits = [
            face::segment([0.0, 0.0, -1.0], [0.0, 0.0, 1.0], &face).is_some(),
            face::convex(&[Plane::new([1.0, 1.0, 0.0], 1.0)], &face).is_some(),
            face::sphere([0.0; 3], 1.0, &face).is_some(),
            CollisionMap::new([&face], 0.5).is_ok_and(|map| !map.points(0).is_empty()),
        ];
        assert!(face::normal(&face).is_some() || hits == [false; 4]);
    }
}
