//! Explosions.

use crate::support::*;
use scruff::geom::Description;
use scruff::*;
use scruff_math::Vect;
use std::f32::consts::PI;

in_both_dimensions!(
    the_impulse_falls_off_as_documented,
    the_impulse_goes_by_the_silhouette,
    a_blast_on_the_end_of_a_plank_flips_it,
    filters_and_walls_spare_and_characters_are_knocked,
    a_blast_in_a_pile_is_the_same_on_any_number_of_threads,
    a_faulty_explosion_changes_nothing
);

fn blast<D: Dim>() -> Explosion<D> {
    Explosion::new(xy::<D>(0.0, 0.0), 10.0, 100.0)
}

fn the_impulse_falls_off_as_documented<D: Dim>() -> Outcome {
    let size = if D::DIM == 2 { 1.0 } else { PI * 0.25 };
    for (core, distance, falloff) in
        [(0.0, 0.0, 1.0), (0.0, 2.5, 0.75), (4.0, 3.0, 1.0), (4.0, 8.5, 0.25), (0.0, 10.1, 0.0)]
    {
        let (mut world, way) = (weightless::<D>()?, raw::<D>(xy::<D>(0.6, -0.8)));
        let ball =
            world.add(Body::dynamic().at(way * (distance + 0.5)).shape(Shape::ball(0.5)).mass(4.0).asleep(true))?;
        let pushes = world.explode(blast().core(core), !0)?;
        assert!((velocity(&world, ball) * 4.0 - way * (100.0 * size * falloff)).length() < 1e-3);
        assert_eq!((pushes.len(), world.body(ball)?.is_asleep()), if falloff > 0.0 { (1, false) } else { (0, true) });
    }
    Ok(())
}

/// The oracle is a fine grid of rays.
fn the_impulse_goes_by_the_silhouette<D: Dim>() -> Outcome {
    let (mut rng, half) = (fastrand::Rng::with_seed(4), raw::<D>(xyz::<D>([0.6, 0.1, 0.3])));
    let wing = |x| vec![[0.0, -0.2, -0.3], [0.0, -0.2, 0.3], [0.0, 0.1, 0.0], [x, 0.3, 0.0]];
    let own = [
        Description::Cylinder { half_height: 0.5, radius: 0.3 },
        Description::Cone { half_height: 0.5, radius: 0.3 },
        Description::Pieces { hulls: vec![wing(-0.6), wing(0.6)] },
        Description::Polygon { points: vec![[-0.5, 0.0, 0.0], [0.0, 0.2, 0.0], [0.5, 0.0, 0.0], [0.0, 0.6, 0.0]] },
    ];
    let solids = [
        Geometry::cuboid(half)?,
        Geometry::cuboid(half)?.rounded(0.1)?,
        Geometry::capsule(0.4, 0.2)?,
        Geometry::ellipsoid(half)?,
    ];
    for solid in solids.into_iter().chain(own.iter().flat_map(Geometry::from_description)) {
        let (mut world, turn) = (weightless::<D>()?, D::rotation_out(D::rotation_from_turn(random(&mut rng, 2.0))));
        world.add(Body::dynamic().at(xy::<D>(500.0, 0.0)).rotation(turn).shape(Shape::new(solid.clone())))?;
        let (rays, spacing) = if D::DIM == 2 { (2000, 0.001) } else { (200 * 200, 0.01) };
        let start = |ray: u16| {
            xyz::<D>([
                498.0,
                f32::from(if D::DIM == 2 { ray } else { ray % 200 }) * spacing - 1.0,
                f32::from(ray / 200) * spacing - 1.0,
            ])
        };
        let hits = (0..rays).filter(|&ray| world.cast_ray_any(start(ray), xy::<D>(4.0, 0.0), !0).unwrap()).count();
        let expected = hits as f32 * if D::DIM == 2 { spacing } else { spacing * spacing };
        let pushes = world.explode(Explosion::new(xy::<D>(0.0, 0.0), 1e3, 1.0).core(1e3), !0)?;
        assert_near(raw::<D>(pushes[0].impulse).length(), expected, 0.04 * expected);
    }
    Ok(())
}

fn a_blast_on_the_end_of_a_plank_flips_it<D: Dim>() -> Outcome {
    let mut world = weightless::<D>()?;
    let plank = world.add(Body::dynamic().at(xy::<D>(1.8, 0.1)).shape(Shape::cuboid(xyz::<D>([2.0, 0.1, 0.2]))))?;
    world.explode(blast(), !0)?;
    assert!(velocity(&world, plank)[1] > 0.0 && D::spin_in(world.body(plank)?.angular_velocity())[D::SPINS - 1] < 0.0);
    Ok(())
}

fn filters_and_walls_spare_and_characters_are_knocked<D: Dim>() -> Outcome {
    let mut world = world_on::<D>(floor())?.0;
    world.add(Body::fixed().shape(slab([2.0, 2.2], [0.0, 3.0])))?;
    let layer = |bits: u64| InteractionFilter::default().collision(bits, u64::MAX);
    let [hidden, open, armoured] = [(4.0, 1), (-4.0, 1), (-6.0, 2)]
        .map(|(x, bits)| world.add(Body::dynamic().at(xy::<D>(x, 0.5)).shape(cube(0.5).filter(layer(bits)))).unwrap());
    let walker = world.add(Character::new(capsule()).at(xy::<D>(-2.0, STANDING)).mass(80.0))?;
    let pushed = |pushes: Vec<Push<D>>| Vec::from_iter(pushes.iter().map(|push| push.body));
    let body = world.character(walker)?.body();
    assert_eq!(pushed(world.explode(blast().sheltering(true), 1u64)?), [open, body]);
    assert!(raw::<D>(world.character(walker)?.knockback())[0] < -0.3);
    assert_eq!(pushed(world.explode(blast(), QueryFilter::new().excluding(body))?), [hidden, open, armoured]);
    Ok(())
}

fn a_blast_in_a_pile_is_the_same_on_any_number_of_threads<D: Dim>() -> Outcome {
    let run = |threads: usize| -> Result<_, Error> {
        let mut world = world_on::<D>(floor())?.0;
        world.set_threads(threads);
        for index in 0..400u16 {
            let place = xy::<D>(f32::from(index % 40) - 20.0, 0.25 + 0.5 * f32::from(index / 40));
            world.add(Body::dynamic().at(place).shapes([-0.25, 0.25].map(|x| cube(0.25).at(xy::<D>(x, 0.0)))))?;
        }
        world.step_n(DT, 5)?;
        let pushes = world.explode(Explosion::new(Vect::<D>::axis(1), 12.0, 2.0), !0)?;
        world.step_n(DT, 10)?;
        Ok((pushes, world.state_hash()))
    };
    assert_eq!(run(1)?, run(3)?);
    Ok(())
}

fn a_faulty_explosion_changes_nothing<D: Dim>() -> Outcome {
    let mut world = weightless::<D>()?;
    world.add(Body::dynamic().at(xy::<D>(2.0, 0.0)).shape(cube(0.5)))?;
    world.add(Body::dynamic().at(xy::<D>(-2.0, 0.0)).shape(cube(0.5)).mass(1e-12))?;
    let (hash, origin) = (world.state_hash(), xy::<D>(0.0, 0.0));
    let faults = [
        (Explosion::new(xy::<D>(f32::NAN, 0.0), 1.0, 1.0), "center"),
        (Explosion::new(origin, 0.0, 1.0), "reach"),
        (Explosion::new(origin, 1.0, f32::INFINITY), "strength"),
        (blast().core(11.0), "core"),
        (blast(), "velocity"),
    ];
    for (explosion, culprit) in faults {
        assert!(matches!(world.explode(explosion, !0), Err(Error::OutOfRange { name, .. }) if name == culprit));
    }
    assert_eq!(world.state_hash(), hash);
    Ok(())
}
