use crate::{assert_near, random};
use scruff_geom::{Geometry, query};
use scruff_math::{D3, Pose, Vec3};

#[test]
fn a_convex_mesh_becomes_its_exact_hull() {
    let solid =
        random::mesh(&random::triangles(&Geometry::<D3>::cuboid([1.0, 2.0, 3.0]).unwrap())).decomposed().unwrap();
    assert!(solid.is_convex());
    assert_eq!(solid.mass_properties(1.0).mass, 48.0);
}

#[test]
fn a_concave_mesh_keeps_its_notch_and_about_its_volume() {
    let outline = [[0.0, 0.0], [3.0, 0.0], [3.0, 1.0], [1.0, 1.0], [1.0, 3.0], [0.0, 3.0]];
    let vertices = [0.0, 0.5].into_iter().flat_map(|z| outline.map(|[x, y]| [x + 100.0, y, z]));
    let walls = (0..6).map(|i| vec![i, (i + 1) % 6, (i + 1) % 6 + 6, i + 6]);
    let solid = Geometry::mesh(vertices, walls.chain([(0..6).rev().collect(), (6..12).collect()]))
        .unwrap()
        .decomposed()
        .unwrap();
    assert!(solid.can_be_dynamic());
    assert_near(solid.mass_properties(1.0).mass, 2.5, 0.2, &solid);
    let holds = |x: f32, y: f32| query::contains_point(&solid, &Pose::default(), Vec3::new(x + 100.0, y, 0.25));
    assert_eq!([holds(2.5, 0.5), holds(0.5, 2.5), holds(1.5, 1.5)], [true, true, false]);
}

#[test]
fn what_encloses_nothing_is_refused() {
    let sheet = Geometry::heightfield(&[0.0; 9], 3, [1.0, 1.0]).unwrap();
    assert!(sheet.decomposed().unwrap_err().to_string().contains("heightfield cannot be decomposed"));
    assert!(random::mesh(&random::triangles(&sheet)).decomposed().unwrap_err().to_string().contains("flat"));
}
