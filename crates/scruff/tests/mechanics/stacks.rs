//! Large stacks, in which small errors have room to add up.

use crate::kit::*;

in_both_dimensions!(a_symmetric_pyramid_does_not_lean);

fn a_symmetric_pyramid_does_not_lean<D: Kit>() {
    const ROWS: usize = 40;
    for direction in [1.0, -1.0] {
        let mut sim = Sim::<D>::on_floor(|floor| floor);
        let mut top = sim.ground;
        for row in 0..ROWS {
            for column in 0..ROWS - row {
                let x = column as f32 - 0.5 * (ROWS - row - 1) as f32;
                top = sim.put(D::cube(direction * x, 0.5 + 1.002 * row as f32));
            }
        }
        let [_, sway] = sim.range(90, |sim| sim.position(top)[0].abs());
        assert!(sway < 0.03, "the top swayed by {sway} m");
    }
}
