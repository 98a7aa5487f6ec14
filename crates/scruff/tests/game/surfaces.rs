//! A material and user data for each face.

use crate::garage::{Car, G};
use crate::support::*;
use scruff::*;

in_both_dimensions!(
    a_slide_from_ice_onto_tarmac_stops_where_the_closed_form_says,
    contacts_events_and_wheels_name_the_face,
    a_ball_bounces_by_the_face_that_it_hits,
    a_car_brakes_by_the_face_under_it,
    a_crate_across_two_materials_rests_and_sleeps,
    faulty_tables_are_refused
);

const GRID: Grid = Grid { columns: 41, width: 80.0 };
const WEST: u64 = 10;
const EAST: u64 = 20;

/// The faces whose middle has a negative coordinate along `axis` are of the first material.
fn halved<D: Dim>(geometry: Geometry<D>, axis: usize, [west, east]: [Material; 2]) -> Shape<D> {
    let (cells, in_cell) = (GRID.columns - 1, geometry.face_count() / GRID.field::<D>(|_, _| 0.0).face_count());
    let place = |face: usize| if axis == 0 { face / in_cell % cells } else { face / in_cell / cells };
    let entries = Vec::from_iter((0..geometry.face_count()).map(|face| u32::from(place(face) >= cells / 2)));
    Shape::new(geometry).face_materials(FaceMaterials::new([(west, WEST), (east, EAST)], entries))
}

fn grounds<D: Dim>(materials: [Material; 2]) -> [Shape<D>; 2] {
    [GRID.field(|_, _| 0.0), GRID.mesh(|_, _| 0.0)].map(|geometry| halved(geometry, 0, materials))
}

/// It is the contact's, whatever it meets.
fn friction(friction: f32) -> Material {
    Material::new().friction(friction).friction_combine(Combine::Min)
}

fn a_slide_from_ice_onto_tarmac_stops_where_the_closed_form_says<D: Dim>() -> Outcome {
    let (ice, tarmac) = (0.02, 0.8);
    for ground in grounds::<D>([friction(ice), friction(tarmac)]) {
        for (speed, run_up) in [(4.0, 2.0), (7.0, 3.03), (12.0, 5.1), (20.0, 7.2)] {
            let mut world = world_on(ground.clone())?.0;
            let puck = Body::dynamic().shape(Shape::cuboid(xyz::<D>([0.2, 0.02, 0.2])).friction(1.0));
            let puck = world.add(puck.at(xyz::<D>([-run_up, 0.02, 0.7])).velocity(xy::<D>(speed, 0.0)))?;
            assert!(world.step_until(DT, 600, World::all_asleep)?.done);
            let expected = (speed * speed - 2.0 * ice * G * run_up) / (2.0 * tarmac * G);
            assert_near(position(&world, puck)[0], expected, 0.02 * expected);
        }
    }
    Ok(())
}

#[test]
fn a_sledge_with_one_side_on_ice_turns_towards_the_other() -> Outcome {
    let mut world = world_on(halved::<D3>(GRID.field(|_, _| 0.0), 2, [friction(0.0), friction(0.5)]))?.0;
    let sledge = Body::dynamic().at([0.0, 0.01, 0.0]).velocity([10.0, 0.0, 0.0]);
    let sledge = world.add(sledge.shape(Shape::cuboid([0.5, 0.01, 0.5]).friction(1.0)))?;
    world.step_n(DT, 6)?;
    // Half of its weight rubs, half a metre from its middle.
    let (body, force) = (world.body(sledge)?, 0.5 * 0.5 * G);
    assert_near(body.velocity().x, 10.0 - force * 0.1, 0.1 * force * 0.1);
    assert_near(body.angular_velocity().y, -force * 0.5 * 6.0 * 0.1, 0.15 * force * 0.5 * 6.0 * 0.1);
    Ok(())
}

fn contacts_events_and_wheels_name_the_face<D: Dim>() -> Outcome {
    for ground in grounds::<D>([friction(0.3), friction(0.5)]) {
        let (mut world, road) = world_on(ground.clone())?;
        let face_under = |world: &World<D>, point: D::Point| {
            let only_ground = QueryFilter::new().body_type(BodyType::Static);
            world
                .cast_ray(raw::<D>(point) + raw::<D>(xy::<D>(0.0, 1.0)), xy::<D>(0.0, -2.0), only_ground)
                .unwrap()
                .unwrap()
                .face
        };
        let ball = world.add(Body::dynamic().at(xyz::<D>([7.3, 1.0, 4.4])).shape(Shape::ball(0.25)))?;
        world.step_n(DT, 60)?;
        let landing = &world.events()[0];
        assert_eq!(landing.face(), face_under(&world, xyz::<D>([7.3, 0.0, 4.4])));
        assert_eq!(world.shape(road)?.face_user_data(landing.face()), EAST);
        assert_eq!(world.body(ball)?.arbiters()[0].face(), landing.face());

        let plank = Body::dynamic().at(xyz::<D>([0.1, 0.1, 0.9])).shape(Shape::cuboid(xyz::<D>([3.0, 0.1, 0.2])));
        let plank = world.add(plank)?;
        world.step_n(DT, 10)?;
        let points = world.body(plank)?.arbiters()[0].points().to_vec();
        let data = |point: &ContactPoint<D>| {
            (raw::<D>(point.position)[0] > 0.0, world.shape(road).unwrap().face_user_data(point.face))
        };
        assert_eq!(
            std::collections::BTreeSet::from_iter(points.iter().map(data)),
            [(false, WEST), (true, EAST)].into()
        );

        let mut car = Car::new(0.0, [ground])?;
        car.world.step(DT)?;
        for wheel in car.get().wheels() {
            let contact = wheel.contact().unwrap();
            let expected = if raw::<D>(contact.point)[0] < 0.0 { WEST } else { EAST };
            assert_eq!(car.world.shape(contact.shape)?.face_user_data(contact.face), expected);
        }
    }
    Ok(())
}

fn a_ball_bounces_by_the_face_that_it_hits<D: Dim>() -> Outcome {
    for ground in grounds::<D>([Material::new(), Material::new().restitution(0.8)]) {
        for speed in [3.0, 12.0, 60.0] {
            let mut world = world_on(ground.clone())?.0;
            world.set_gravity(xy::<D>(0.0, 0.0))?;
            let ball =
                |x| Body::dynamic().at(xyz::<D>([x, 1.0, 0.7])).velocity(xy::<D>(0.0, -speed)).shape(Shape::ball(0.25));
            let (dull, lively) = (world.add(ball(-9.0))?, world.add(ball(9.0))?);
            world.step_n(DT, 30)?;
            assert_near(velocity(&world, dull)[1], 0.0, 0.02 * speed);
            assert_near(velocity(&world, lively)[1], 0.8 * speed, 0.02 * speed);
        }
    }
    Ok(())
}

fn a_car_brakes_by_the_face_under_it<D: Dim>() -> Outcome {
    let slowing = |x: f32| -> Result<f32, Error> {
        let [ground, _] = grounds::<D>([friction(0.1), friction(0.4)]);
        let mut car = Car::new(10.0, [ground.at(xy::<D>(-x, 0.0))])?;
        car.world.vehicle_mut(car.id)?.set_controls(Controls::new().brake(1.0))?;
        car.world.step_n(DT, 60)?;
        Ok(10.0 - car.get().speed())
    };
    // A locked tyre slides with somewhat less than its peak.
    let (west, east) = (slowing(-30.0)?, slowing(10.0)?);
    assert!((0.06 * G..0.12 * G).contains(&west) && (0.25 * G..0.42 * G).contains(&east), "{west}, {east}");
    Ok(())
}

fn a_crate_across_two_materials_rests_and_sleeps<D: Dim>() -> Outcome {
    for ground in grounds::<D>([friction(0.05), friction(0.9)]) {
        let mut world = world_on(ground)?.0;
        let add =
            |level: u8| world.add(Body::dynamic().at(xyz::<D>([0.1, 0.5 + f32::from(level), 0.7])).shape(cube(0.5)));
        let stack = (0..3).map(add).collect::<Result<Vec<_>, _>>()?;
        assert!(world.step_until(DT, 120, World::all_asleep)?.done);
        assert!((position(&world, stack[2]) - raw::<D>(xyz::<D>([0.1, 2.5, 0.7]))).length() < 0.01);
    }
    Ok(())
}

fn faulty_tables_are_refused<D: Dim>() -> Outcome {
    let (mut world, road) = world_on(Shape::new(GRID.field::<D>(|_, _| 0.0)))?;
    let faces = world.shape(road)?.geometry().face_count();
    let table =
        |friction, entry, count| FaceMaterials::new([(Material::new().friction(friction), 0)], vec![entry; count]);
    let mut refusal = |table| world.shape_mut(road).unwrap().set_face_materials(table).unwrap_err();
    assert!(matches!(refusal(table(0.5, 0, faces - 1)), Error::WrongCount { needed, .. } if needed == faces));
    assert!(matches!(refusal(table(0.5, 1, faces)), Error::NoSuchIndex { index: 1, count: 1, .. }));
    assert!(matches!(refusal(table(f32::NAN, 0, faces)), Error::OutOfRange { name: "friction", .. }));
    assert_eq!(world.shape(road)?.face_materials(), None);
    let ball = Body::fixed().shape(Shape::ball(1.0).face_materials(table(0.5, 0, 1)));
    assert!(matches!(world.add(ball), Err(Error::NoFaces { shape: "ball", .. })));
    Ok(())
}
