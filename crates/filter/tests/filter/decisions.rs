use scruff_filter::Interaction::{Collision, Fluid, Sensor};
use scruff_filter::{GroupTree, Interaction, InteractionFilter, Layers, Party, Reason, decide};

fn solid(body: u32, filter: &InteractionFilter) -> Party<'_> {
    Party { body, dynamic: true, sensor: false, fluid: false, group: None, filter }
}

fn reason(a: Party, b: Party, groups: &GroupTree) -> Reason {
    let reason = decide(a, b, groups, || false).reason();
    assert_eq!(reason, decide(b, a, groups, || false).reason());
    reason
}

#[test]
fn integers_and_flags_go_straight_into_a_filter() {
    bitflags::bitflags! {
        struct Kinds: u16 {
            const BALL = 1;
            const DONUT = 1 << 15;
        }
    }
    let filter = InteractionFilter::default()
        .collision(Kinds::DONUT, Kinds::BALL | Kinds::DONUT)
        .sensor(4, !2)
        .fluid(Layers::layer(63), 1u32 << 31);
    assert_eq!(Interaction::ALL.map(|kind| filter.group(kind)), [4, 1 << 63, 1 << 15]);
    assert_eq!(Interaction::ALL.map(|kind| filter.mask(kind)), [!2, 1 << 31, 0x8001]);
}

#[test]
fn a_refusal_falls_through_from_sensor_to_fluid_to_solid() {
    let (plain, groups) = (InteractionFilter::default(), GroupTree::default());
    let mut filter = plain;
    for (tried, kind) in Interaction::ALL.into_iter().enumerate() {
        let both = Party { sensor: true, fluid: true, ..solid(0, &filter) };
        let decision = decide(both, solid(1, &plain), &groups, || false);
        assert_eq!(decision.interaction(), Some(kind));
        assert!(decision.refusals().map(|refusal| refusal.kind).eq(Interaction::ALL.into_iter().take(tried)));
        filter = filter.with(kind, 1, 2);
    }
    assert_eq!(reason(solid(0, &filter), solid(1, &plain), &groups), Reason::CollisionFiltersRefuse);
}

#[test]
fn only_sensors_work_without_a_dynamic_body_and_nothing_within_one_body() {
    let (plain, groups) = (InteractionFilter::default(), GroupTree::default());
    let fixed = |body| Party { dynamic: false, ..solid(body, &plain) };
    assert_eq!(reason(Party { sensor: true, ..fixed(0) }, fixed(1), &groups), Reason::FiltersAgree(Sensor));
    assert_eq!(reason(Party { fluid: true, ..fixed(0) }, fixed(1), &groups), Reason::NeitherDynamic);
    assert_eq!(reason(Party { sensor: true, ..fixed(0) }, fixed(0), &groups), Reason::SameBody);
    assert_eq!(reason(solid(0, &plain), fixed(1), &groups), Reason::FiltersAgree(Collision));
}

#[test]
fn a_joint_stops_only_collisions() {
    let (plain, groups) = (InteractionFilter::default(), GroupTree::default());
    let pool = Party { fluid: true, ..solid(0, &plain) };
    assert_eq!(decide(pool, solid(1, &plain), &groups, || true).interaction(), Some(Fluid));
    assert_eq!(decide(solid(0, &plain), solid(1, &plain), &groups, || true).reason(), Reason::JointForbids);
}

#[test]
fn only_the_nearest_common_group_counts() {
    let (plain, mut groups) = (InteractionFilter::default(), GroupTree::default());
    let outer = groups.add(None, true).unwrap();
    let inner = groups.add(Some(outer), false).unwrap();
    let [left, right] = [0; 2].map(|_| groups.add(Some(inner), true).unwrap());
    let apart = groups.add(None, true).unwrap();
    let between = |a, b| {
        reason(
            Party { group: Some(a), sensor: true, ..solid(0, &plain) },
            Party { group: b, ..solid(1, &plain) },
            &groups,
        )
    };
    assert_eq!(between(left, Some(left)), Reason::IgnoredByGroup(left));
    assert_eq!(between(left, Some(outer)), Reason::IgnoredByGroup(outer));
    for other in [Some(right), Some(inner), Some(apart), None] {
        assert_eq!(between(left, other), Reason::FiltersAgree(Sensor));
    }
}

#[test]
fn a_description_names_the_rule_and_each_refusal_on_the_way() {
    let (plain, mut groups) = (InteractionFilter::default(), GroupTree::default());
    let group = groups.add(None, true).ok();
    let words = |a, b| decide(a, b, &groups, || false).describe(["gate", "ball"], &|_| "G1".to_owned());
    assert_eq!(
        words(Party { group, ..solid(0, &plain) }, Party { group, ..solid(1, &plain) }),
        "no interaction: `gate` and `ball` are ignored by their common group G1"
    );
    let picky = plain.sensor(1, !1);
    assert_eq!(
        words(Party { sensor: true, ..solid(0, &picky) }, solid(1, &plain)),
        "collision: the collision filters of `gate` and `ball` agree; \
         no sensor: the group of `ball` (0b1) is not in the mask of `gate` (!0b1)"
    );
}
