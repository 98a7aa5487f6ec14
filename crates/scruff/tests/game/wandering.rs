//! A long random walk over rough ground that has no thickness.

use crate::support::*;
use fastrand::Rng;
use scruff::*;
use scruff_math::{Aabb, Vect};

/// Half the arena's width.
const ARENA: f32 = 8.0;

/// Stairs, a ramp and tumbled blocks, inside walls.
fn furniture<D: Dim>(rng: &mut Rng) -> Vec<Shape<D>> {
    let mut shapes: Vec<_> = (0..8).map(|i| slab([1.0 + 0.3 * i as f32, 4.5], [-1.0, 0.2 * i as f32])).collect();
    shapes.push(Shape::cuboid(xyz::<D>([2.0, 0.1, 2.0])).at(xy::<D>(6.0, 1.0)).rotation(about_z::<D>(-0.5)));
    for _ in 0..if D::DIM == 2 { 4 } else { 30 } {
        let mut position: Vect<D> = random(rng, ARENA);
        position[1] = 2.5 * rng.f32() * rng.f32();
        let block = Shape::cuboid(random::<Vect<D>>(rng, 0.8).abs() + Linear::splat(0.02)).at(position);
        shapes.push(block.rotation(D::rotation_out(D::rotation_from_turn(random(rng, 3.0)))));
    }
    let inward =
        (0..D::DIM).filter(|&axis| axis != 1).flat_map(|axis| [1.0, -1.0].map(|sign| Vect::<D>::axis(axis) * sign));
    shapes.extend(inward.map(|normal| Shape::half_space(normal).at(normal * -ARENA)));
    shapes
}

fn wander<D: Dim>(terrain: Shape<D>, figure: Shape<D>, moves: u32, rng: &mut Rng) -> Outcome {
    let level = [terrain.user_data(1)].into_iter().chain(furniture(rng));
    let mut walker = Walker::of(Character::new(figure).at(xy::<D>(0.0, 5.0)), level)?;
    let geometry = walker.world.shape(walker.get().shape())?.geometry().clone();
    let others = QueryFilter::new().excluding(walker.get().body());
    let (mut heading, mut grounded, mut visited) = (Vect::<D>::zero(), 0, Aabb::<D>::empty());
    for tick in 0..moves {
        if rng.u32(..25) == 0 {
            let speed = [0.004, 0.05, 0.15, 0.6][rng.usize(..4)];
            heading = random(rng, speed);
        }
        if walker.get().is_grounded() && rng.u32(..80) == 0 {
            walker.rise = 8.0 * rng.f32();
        }
        walker.rise -= 9.81 * DT;
        heading[1] = walker.rise * DT;
        let travel = if rng.u32(..300) == 0 { random(rng, 4.0) } else { heading };
        let movement = walker.edit().move_by(travel, DT)?;
        if movement.is_grounded() || movement.hit_ceiling {
            walker.rise = 0.0;
        }

        let (world, at) = (&walker.world, walker.at());
        assert!(!movement.crushed, "crushed in move {tick}, at {at:?}");
        assert_eq!(world.overlap_shape(&geometry, Pose::at(at), others)?, [], "move {tick}, at {at:?}");
        let is_terrain = |shape: ShapeRef<D>| shape.user_data() == 1;
        assert!(world.cast_ray_any(at, xy::<D>(0.0, -99.0), others.matching(&is_terrain))?, "fell in move {tick}");
        grounded += u32::from(movement.is_grounded());
        visited = visited.union(&Aabb::new(at, at));
    }
    assert!(grounded > moves / 3, "on the ground for only {grounded} moves");
    assert!(visited.half_extents()[0] > 0.8 * ARENA, "it kept to {visited:?}");
    Ok(())
}

#[test]
fn it_never_ends_inside_anything_or_falls_through_a_mesh() -> Outcome {
    let rng = &mut Rng::with_seed(11);
    for (figure, moves) in figures::<D3>().into_iter().zip([100_000, 20_000]) {
        let grid = (0..19 * 19).map(|i| [(i % 19 - 9) as f32, 1.2 * rng.f32() * rng.f32() - 0.5, (i / 19 - 9) as f32]);
        let cells = (0..18 * 19).filter(|i| i % 19 < 18);
        let terrain = Shape::mesh(grid, cells.flat_map(|i| [[i, i + 19, i + 1], [i + 1, i + 19, i + 20]]));
        wander(terrain, figure, moves, rng)?;
    }
    Ok(())
}

#[test]
fn it_never_ends_inside_anything_or_falls_through_a_chain() -> Outcome {
    let rng = &mut Rng::with_seed(12);
    for (figure, moves) in figures::<D2>().into_iter().zip([100_000, 20_000]) {
        let terrain = Shape::chain((-18..=18).map(|i| [0.5 * i as f32, rng.f32() * rng.f32() - 0.5]), false);
        wander(terrain, figure, moves, rng)?;
    }
    Ok(())
}
