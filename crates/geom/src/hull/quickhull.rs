//! The triangulated hull of points in space: Quickhull (Barber, Dobkin and Huhdanpaa, 1996), farthest point first.

use super::shell::{Cell, Shell, Side};
use crate::limits::MAX_HULL_VERTICES;
use crate::precise::best_of;

/// Ends a list of points.
const END: u32 = u32::MAX;

/// The points that wait in front of one triangle.
#[derive(Clone, Copy)]
struct Queue {
    first: u32,
    farthest: u32,
    height: f64,
}

impl Queue {
    const EMPTY: Self = Self { first: END, farthest: END, height: f64::NEG_INFINITY };
}

struct Builder {
    shell: Shell,
    /// One for each triangle.
    queues: Vec<Queue>,
    /// For each point, the next in its list.
    next: Vec<u32>,
    /// The first of the points that are in no queue yet.
    loose: u32,
    /// The slots of removed triangles.
    free: Vec<usize>,
    /// The sides that border the triangles just removed, in order.
    rim: Vec<Side>,
    /// The triangles among which the loose points are to be shared.
    fresh: Vec<usize>,
}

/// The shell about `cells`, grown from the tetrahedron `seed` until no point stands out by more than `tolerance`,
/// or it has `max_corners`.
pub(super) fn shell(cells: Vec<Cell>, seed: [u32; 4], tolerance: f64, max_corners: usize) -> Shell {
    let mut builder = Builder::new(cells, seed);
    builder.assign(0.0);
    // A point can bury earlier ones, so more may be added than are kept.
    for _ in 0..8 * max_corners {
        if builder.vertex_count() >= max_corners {
            break;
        }
        let Some(triangle) = builder.most_outgrown(tolerance) else { break };
        builder.add_farthest(triangle);
        // A point level with the new cone may still lie outside an older triangle, so it keeps waiting.
        builder.assign(-0.1 * tolerance);
    }
    builder.shell
}

impl Builder {
    fn new(cells: Vec<Cell>, seed: [u32; 4]) -> Self {
        let (count, room) = (cells.len(), 2 * cells.len().min(MAX_HULL_VERTICES));
        let mut shell = Shell { cells, triangles: Vec::with_capacity(room) };
        let [a, b, c, d] = seed;
        let (b, c) = if shell.sees(d, &shell.triangle([a, b, c])) { (c, b) } else { (b, c) };
        shell.triangles.push(shell.triangle([a, b, c]));
        let mut builder = Self {
            shell,
            queues: Vec::with_capacity(room),
            next: vec![END; count],
            loose: END,
            free: Vec::with_capacity(16),
            rim: Vec::with_capacity(16),
            fresh: Vec::with_capacity(16),
        };
        builder.queues.push(Queue::EMPTY);
        builder.rim.extend([2, 1, 0].map(|corner| Side::new(0, corner)));
        builder.raise_cone(d);
        builder.fresh.push(0);
        (0..count as u32).filter(|point| !seed.contains(point)).for_each(|point| builder.loosen(point));
        builder
    }

    /// By Euler's formula.
    fn vertex_count(&self) -> usize {
        (self.shell.triangles.len() - self.free.len()) / 2 + 2
    }

    /// The triangle with the highest point in its queue, if that is higher than `tolerance`.
    fn most_outgrown(&mut self, tolerance: f64) -> Option<usize> {
        let highest = |queues: &[Queue]| {
            let (triangle, height) = best_of(queues.len(), |i| queues[i].height);
            (height > tolerance).then_some(triangle)
        };
        highest(&self.queues).or_else(|| {
            // A point that barely clears the triangle it waits at may stand well clear of another.
            (0..self.queues.len()).for_each(|triangle| self.empty_queue(triangle, END));
            if self.loose == END {
                return None;
            }
            self.fresh.clear();
            self.fresh.extend((0..self.queues.len()).filter(|&i| self.shell.triangles[i].is_live));
            self.assign(tolerance);
            highest(&self.queues)
        })
    }

    #[inline(always)]
    fn loosen(&mut self, point: u32) {
        self.next[point as usize] = std::mem::replace(&mut self.loose, point);
    }

    /// Loosens all of a triangle's points but `eye`.
    #[inline(always)]
    fn empty_queue(&mut self, triangle: usize, eye: u32) {
        let mut point = std::mem::replace(&mut self.queues[triangle], Queue::EMPTY).first;
        while point != END {
            let next = self.next[point as usize];
            if point != eye {
                self.loosen(point);
            }
            point = next;
        }
    }

    /// Queues each loose point at the fresh triangle that it stands highest above, if higher than `least`.
    fn assign(&mut self, least: f64) {
        while self.loose != END {
            let (point, place) = (self.loose, self.shell.point(self.loose));
            self.loose = self.next[point as usize];
            let (best, height) = best_of(self.fresh.len(), |i| self.shell.triangles[self.fresh[i]].height(place));
            if height > least {
                let queue = &mut self.queues[self.fresh[best]];
                self.next[point as usize] = std::mem::replace(&mut queue.first, point);
                if height > queue.height {
                    (queue.farthest, queue.height) = (point, height);
                }
            }
        }
    }

    /// Replaces the triangles that a queue's farthest point sees with a cone from their rim to it.
    fn add_farthest(&mut self, triangle: usize) {
        let eye = self.queues[triangle].farthest;
        self.rim.clear();
        self.remove(triangle, eye);
        for side in self.shell.triangles[triangle].twins {
            self.enter(side, eye);
        }
        self.raise_cone(eye);
    }

    #[inline(always)]
    fn remove(&mut self, triangle: usize, eye: u32) {
        self.shell.triangles[triangle].is_live = false;
        self.free.push(triangle);
        self.empty_queue(triangle, eye);
    }

    /// Removes what `eye` sees from `side` on. Going depth first, and always the same way round, lists the rim in
    /// order.
    fn enter(&mut self, mut side: Side, eye: u32) {
        while self.shell.triangles[side.triangle()].is_live {
            if !self.shell.sees(eye, &self.shell.triangles[side.triangle()]) {
                return self.rim.push(side);
            }
            self.remove(side.triangle(), eye);
            self.enter(self.shell.twin(side.next()), eye);
            side = self.shell.twin(side.next().next());
        }
    }

    /// Closes the rim with fresh triangles that meet at `tip`.
    fn raise_cone(&mut self, tip: u32) {
        let Self { shell, queues, free, rim, fresh, .. } = self;
        fresh.clear();
        for &side in rim.iter() {
            let triangle = shell.triangle([shell.start(side.next()), shell.start(side), tip]);
            let slot = free.pop().unwrap_or(queues.len());
            if slot < queues.len() {
                shell.triangles[slot] = triangle;
            } else {
                shell.triangles.push(triangle);
                queues.push(Queue::EMPTY);
            }
            shell.join(Side::new(slot, 0), side);
            fresh.push(slot);
        }
        let Some(mut before) = fresh.last() else { return };
        for slot in fresh.iter() {
            shell.join(Side::new(*before, 1), Side::new(*slot, 2));
            before = slot;
        }
    }
}
