//! Interaction groups. Two shapes ignore each other when the nearest common ancestor of their groups says so.
//!
//! ```text
//! groups     things                             the shape's group
//! G1         body B1 (G1) ─┬─ S1                G1, from its body
//! └─ G2                    └─ S2 (G2)           G2, its own
//! G3         compound C1 (G2) ─┬─ B2 ── S3      G2, from C1
//!                              └─ C2 (G3)
//!                                 └─ B3 ── S4   G3, from C2: C1 is further out
//! ```

use scruff::d2::*;

fn main() -> Result<(), Error> {
    let mut world = World::with_settings(Settings::new().gravity([0.0, 0.0]))?;
    let g1 = world.add(Group::new())?;
    let g2 = world.add(Group::new().parent(g1))?;
    let g3 = world.add(Group::new())?;

    let c1 = world.add(Compound::new().group(g2))?;
    let c2 = world.add(Compound::new().parent(c1).group(g3))?;
    let b1 = world.add(Body::dynamic().group(g1))?;
    let b2 = world.add(Body::dynamic().compound(c1))?;
    let b3 = world.add(Body::dynamic().compound(c2))?;

    // Sensors in one place, so that every pair overlaps and nothing moves.
    let sensor = |number| Shape::ball(0.5).sensor(true).user_data(number);
    let s1 = world.add_shape(b1, sensor(1))?;
    world.add_shape(b1, sensor(2).group(g2))?;
    let s3 = world.add_shape(b2, sensor(3))?;
    world.add_shape(b3, sensor(4))?;

    for setting in 0..8 {
        let ignores = [4, 2, 1].map(|bit| setting & bit != 0);
        for (group, ignore) in [g1, g2, g3].into_iter().zip(ignores) {
            world.group_mut(group)?.set_ignore(ignore)?;
        }
        world.step(1.0 / 60.0)?;
        let pairs = interacting_pairs(&world)?;
        println!("G1, G2, G3 ignore {ignores:5?}: {pairs:?}");

        // S1 and S2 share a body, and S4's group is in a tree of its own.
        let mut expected = vec![[1, 4], [2, 4], [3, 4]];
        expected.extend((!ignores[0]).then_some([1, 3]));
        expected.extend((!ignores[1]).then_some([2, 3]));
        expected.sort();
        assert_eq!(pairs, expected);
    }

    let why = world.explain(s1, s3)?;
    println!("{}", why.with_names(["S1", "S3"], |group| if group == g1 { "G1".into() } else { group.to_string() }));
    assert_eq!(why.reason(), Reason::IgnoredByGroup(g1));
    Ok(())
}

/// The numbers of the shapes in each arbiter.
fn interacting_pairs(world: &World) -> Result<Vec<[u64; 2]>, Error> {
    let mut pairs = Vec::new();
    for shape in world.shapes() {
        for arbiter in shape.arbiters() {
            pairs.push([shape.user_data(), world.shape(arbiter.shapes()[1])?.user_data()]);
        }
    }
    pairs.retain(|[own, other]| own < other);
    pairs.sort();
    Ok(pairs)
}

#[test]
fn only_the_nearest_common_group_counts() -> Result<(), Error> {
    main()
}
