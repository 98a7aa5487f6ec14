//! Shapes that are stretched and mirrored.

use crate::support::*;
use scruff::geom::{Description, query};
use scruff::*;
use scruff_math::Vect;

in_both_dimensions!(
    five_hundred_sizes_share_one_surface,
    a_scaled_surface_answers_as_one_that_was_built_so,
    bodies_rest_and_slide_on_a_scaled_surface_as_on_one_that_was_built_so,
    every_solid_takes_any_factors_and_weighs_by_them
);

const GRID: Grid = Grid { columns: 13, width: 12.0 };
const FACTORS: [[f32; 3]; 4] = [[2.0, 2.0, 2.0], [0.5, 3.0, 1.5], [-1.5, 0.7, 1.0], [-1.0, 2.0, -2.5]];

fn hills(x: f32, z: f32) -> f32 {
    0.4 * math::sin(0.9 * x + 0.3) + 0.3 * math::cos(0.7 * z + 0.2 * x)
}

/// With vertices of its own, and in 2D turned round where that keeps its upper side.
fn built<D: Dim>(factors: Vect<D>) -> Geometry<D> {
    let stretch = |point: &mut [f32; 3]| (0..D::DIM).for_each(|axis| point[axis] *= factors[axis]);
    let mut description = GRID.mesh::<D>(hills).describe();
    match &mut description {
        Description::Chain { points, .. } => {
            points.iter_mut().for_each(stretch);
            points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        }
        Description::Mesh { vertices, .. } => vertices.iter_mut().for_each(stretch),
        _ => unreachable!(),
    }
    Geometry::from_description(&description).unwrap()
}

fn five_hundred_sizes_share_one_surface<D: Dim>() -> Outcome {
    let rock = Grid { columns: if D::DIM == 2 { 5001 } else { 51 }, width: 2.0 }.mesh::<D>(hills);
    assert_eq!(rock.face_count(), 5000);
    let mut world = World::<D>::new();
    let spent = allocation_counter::measure(|| {
        for index in 1..=500u16 {
            let (size, sign) = (f32::from(index) / 100.0, if index % 2 == 0 { 1.0 } else { -1.0 });
            let shape = Shape::new(rock.clone()).scaled(xyz::<D>([sign * size, 0.5 + size, 2.0]));
            world.add(Body::fixed().at(xy::<D>(12.0 * f32::from(index), 0.0)).shape(shape)).unwrap();
        }
        world.step(DT).unwrap();
    });
    assert!(spent.bytes_current < 1_000_000, "{spent:?}");
    #[cfg(feature = "serde")]
    {
        let bytes = world.to_bytes();
        let loading = allocation_counter::measure(|| world = World::from_bytes(&bytes).unwrap());
        assert!(bytes.len() < 500_000 && loading.bytes_current < 1_000_000, "{}, {loading:?}", bytes.len());
    }
    Ok(())
}

fn a_scaled_surface_answers_as_one_that_was_built_so<D: Dim>() -> Outcome {
    let (mut rng, pose, probe) =
        (fastrand::Rng::with_seed(1), math::Pose::default(), Geometry::<D>::capsule(0.3, 0.2)?);
    for factors in FACTORS.map(|factors| raw::<D>(xyz::<D>(factors))) {
        let (model, originals) = (built::<D>(factors), [GRID.mesh::<D>(hills), GRID.field(hills)]);
        for original in originals {
            let shared = original.scaled(factors)?;
            for scaled in [Geometry::from_description(&shared.describe())?, shared.clone()] {
                assert_eq!(scaled.bounds(&pose), model.bounds(&pose));
                for _ in 0..60 {
                    let start = random::<Vect<D>>(&mut rng, 2.5) + Vect::<D>::axis(1) * 6.0;
                    let travel = random::<Vect<D>>(&mut rng, 0.4) - Vect::<D>::axis(1) * 14.0;
                    let ray = |target| query::cast_ray(target, &pose, start, travel, 1.0).unwrap();
                    let cast = |target| {
                        query::cast_shape(&probe, &math::Pose::at(start), travel, target, &pose, 1.0, 0.0).unwrap()
                    };
                    assert_near(ray(&scaled).fraction, ray(&model).fraction, 1e-5);
                    assert!((ray(&scaled).normal - ray(&model).normal).length() < 1e-4);
                    assert_near(cast(&scaled).fraction, cast(&model).fraction, 1e-4);
                    let distance = |target| query::closest_point(target, &pose, start).distance;
                    assert_near(distance(&scaled), distance(&model), 1e-4);

                    let shrunk = [start, travel].map(|vector| Vect::<D>::from_fn(|axis| vector[axis] / factors[axis]));
                    assert_eq!(
                        ray(&shared).face,
                        query::cast_ray(&original, &pose, shrunk[0], shrunk[1], 1.0).unwrap().face
                    );
                }
            }
        }
    }
    Ok(())
}

fn bodies_rest_and_slide_on_a_scaled_surface_as_on_one_that_was_built_so<D: Dim>() -> Outcome {
    for factors in FACTORS.map(|factors| raw::<D>(xyz::<D>(factors))) {
        let run = |ground: Geometry<D>, shape: Shape<D>| -> Result<Vect<D>, Error> {
            let at = xyz::<D>([0.3, 0.0, 0.2]);
            let height =
                hills(0.3 / factors[0], if D::DIM == 2 { 0.0 } else { 0.2 / factors[D::DIM - 1] }) * factors[1];
            let mut world = world_on(Shape::new(ground))?.0;
            let body =
                world.add(Body::dynamic().at(raw::<D>(at) + Vect::<D>::axis(1) * (height + 0.9)).shape(shape))?;
            world.step_n(DT, 50)?;
            Ok(position(&world, body))
        };
        for shape in [Shape::ball(0.3), cube(0.25).friction(0.1)] {
            let expected = run(built(factors), shape.clone())?;
            for original in [GRID.mesh::<D>(hills), GRID.field(hills)] {
                let found = run(original.scaled(factors)?, shape.clone())?;
                assert!((found - expected).length() < 0.02, "{found:?}, {expected:?}");
            }
        }
    }
    Ok(())
}

fn every_solid_takes_any_factors_and_weighs_by_them<D: Dim>() -> Outcome {
    let (half, corners) =
        (raw::<D>(xyz::<D>([0.3, 0.4, 0.5])), [[0.0, 0.0, 0.0], [1.0, 0.1, 0.0], [0.2, 1.0, 0.0], [0.1, 0.2, 1.0]]);
    let wedge = Geometry::<D>::convex(corners.map(|corner| raw::<D>(xyz::<D>(corner))))?;
    let own = [
        Description::Cylinder { half_height: 0.5, radius: 0.3 },
        Description::Cone { half_height: 0.5, radius: 0.3 },
        Description::Pieces { hulls: vec![corners.to_vec(), corners.map(|[x, y, z]| [x + 2.0, y, z]).to_vec()] },
        Description::Polygon { points: vec![[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.5, 0.5, 0.0], [0.0, 2.0, 0.0]] },
    ];
    let round = [
        Geometry::ball(0.5)?,
        Geometry::capsule(0.5, 0.2)?,
        Geometry::cuboid(half)?.rounded(0.1)?,
        wedge.rounded(0.1)?,
    ];
    let solids = round.into_iter().chain([Geometry::cuboid(half)?, wedge]);
    for solid in solids.chain(own.iter().flat_map(Geometry::from_description)) {
        for factors in FACTORS.into_iter().chain([[1.0, -1.0, 1.0]]).map(|factors| raw::<D>(xyz::<D>(factors))) {
            let (before, after) = (solid.mass_properties(1.0), solid.scaled(factors)?.mass_properties(1.0));
            let expected = before.mass * factors.as_ref().iter().product::<f32>().abs();
            assert_near(after.mass, expected, 1e-3 * expected);
            assert!((after.center - before.center.times(factors)).length() < 1e-3, "{solid:?} by {factors:?}");
        }
        assert!(solid.scaled(Vect::<D>::axis(0)).is_err());
    }
    Ok(())
}
