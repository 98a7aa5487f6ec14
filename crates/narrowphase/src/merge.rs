//! Merges the manifolds of many faces or pieces into a few, by their normals.

use crate::dimension::Dimension;
use crate::job::Job;
use crate::manifold::Manifold;
use crate::reduce::reduce;
use crate::tuning::MERGE;
use crate::vector::way;
use scruff_math::Vect;
use scruff_math::prelude::*;

#[derive(Debug, Default)]
pub struct Merger<S: Space> {
    manifolds: Vec<Manifold<S>>,
    /// The least separation and the index of each manifold, deepest first.
    order: Vec<(f32, usize)>,
    /// The cluster of each manifold, if there was room for it.
    clusters: Vec<Option<usize>>,
    /// The normal of each cluster's deepest manifold.
    seeds: Vec<Vect<S>>,
}

impl<S: Dimension> Merger<S> {
    /// Replaces the manifolds from `start` on with at most `most`. A shape that `is_round` everywhere touches in one
    /// point for each normal; a second would brake it as it rolls.
    pub fn merge(&mut self, start: usize, most: usize, is_round: bool, job: &mut Job<S>) {
        if job.out.len() < start + 2 {
            return;
        }
        self.manifolds.clear();
        self.manifolds.extend(job.out.drain(start..));
        self.order.clear();
        self.order.extend(self.manifolds.iter().map(|manifold| manifold.deepest().separation).zip(0..));
        self.order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        for cosine in MERGE {
            if self.cluster(cosine, most) {
                break;
            }
        }
        for cluster in 0..self.seeds.len() {
            let mut deepest_first = self.order.iter().filter(|&&(_, index)| self.clusters[index] == Some(cluster));
            match (deepest_first.next(), deepest_first.next()) {
                (Some(_), Some(_)) if !is_round => self.join(cluster, job),
                (Some(&(_, deepest)), _) => job.out.push(self.manifolds[deepest]),
                _ => {}
            }
        }
    }

    /// Gives whether every manifold found a cluster.
    fn cluster(&mut self, cosine: f32, most: usize) -> bool {
        self.seeds.clear();
        self.clusters.clear();
        self.clusters.resize(self.manifolds.len(), None);
        for &(_, index) in &self.order {
            let normal = self.manifolds[index].normal;
            self.clusters[index] = self.seeds.iter().position(|seed| seed.dot(normal) > cosine);
            if self.clusters[index].is_none() && self.seeds.len() < most {
                self.clusters[index] = Some(self.seeds.len());
                self.seeds.push(normal);
            }
        }
        self.clusters.iter().all(Option::is_some)
    }

    fn join(&self, cluster: usize, job: &mut Job<S>) {
        let (points, mut sum) = (&mut job.work.patch.points, Vect::<S>::zero());
        points.clear();
        // In the order of the faces, which unlike that of depth stays the same while a shape rests.
        for (manifold, _) in self.manifolds.iter().zip(&self.clusters).filter(|(_, own)| **own == Some(cluster)) {
            points.extend_from_slice(manifold.points());
            // The weight fades out with the gap, so that the normal does not jump as faces come and go.
            let nearness = job.speculative - manifold.deepest().separation;
            sum += manifold.normal * (nearness * nearness);
        }
        job.out.push(reduce(points, way(sum, self.seeds[cluster]).0, job.slop));
    }
}
