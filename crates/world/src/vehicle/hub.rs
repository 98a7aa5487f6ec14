//! Where a vehicle's wheels are, in world axes and measured from its chassis's origin.

use crate::base::Dim;
use crate::store::{Vehicle, Wheel, WheelState};
use scruff_math::prelude::*;
use scruff_math::{Ang, Rot, Vect, atan2, cos, sin};

/// What all the wheels of a vehicle share.
#[derive(Clone, Copy)]
pub(crate) struct Hubs<'a, D: Dim> {
    spec: &'a Vehicle<D>,
    rotation: Rot<D>,
    /// Forward, up and left.
    pub axes: [Vect<D>; 3],
    steering: f32,
    /// In the chassis's frame, the middle of the wheels that do not steer. A turn's centre is abreast of it.
    pivot: Vect<D>,
}

/// One wheel, with its suspension at rest. Its tyre is an ellipsoid, which meets any ground at a single point.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hub<D: Dim> {
    pub position: Vect<D>,
    pub up: Vect<D>,
    pub heading: Vect<D>,
    /// To its left; zero in 2D.
    pub axle: Vect<D>,
    pub radius: f32,
    pub half_width: f32,
}

impl<'a, D: Dim> Hubs<'a, D> {
    pub fn new(spec: &'a Vehicle<D>, rotation: Rot<D>, steering: f32) -> Self {
        let all_steer = spec.wheels.iter().all(|wheel| wheel.steering != 0.0);
        let fixed = spec.wheels.iter().filter(|wheel| all_steer || wheel.steering == 0.0);
        let (sum, count) = fixed
            .fold((Vect::<D>::zero(), 0.0), |(sum, count), wheel| (sum + D::vector_in(wheel.position), count + 1.0));
        let (axes, steering) =
            (spec.axes().map(|axis| rotation.rotate(axis)), if D::DIM == 3 { steering } else { 0.0 });
        Self { spec, rotation, axes, steering, pivot: sum / count }
    }

    /// The cosine and sine of a wheel's steering angle, by Ackermann's rule.
    fn steer(&self, wheel: &Wheel<D>) -> [f32; 2] {
        let angle = self.steering * wheel.steering;
        if angle == 0.0 {
            return [1.0, 0.0];
        }
        let ([forward, _, left], offset) = (self.spec.axes(), D::vector_in(wheel.position) - self.pivot);
        let (ahead, sine) = (offset.dot(forward), sin(angle));
        let skew = if ahead.abs() > 0.1 * wheel.radius { self.spec.ackermann * offset.dot(left) / ahead } else { 0.0 };
        let cosine = cos(angle) - skew * sine;
        let scale = 1.0 / (cosine * cosine + sine * sine).sqrt();
        [cosine * scale, sine * scale]
    }

    pub fn steering_angle(&self, wheel: &Wheel<D>) -> f32 {
        let [cosine, sine] = self.steer(wheel);
        atan2(sine, cosine)
    }

    #[inline(always)]
    pub fn hub(&self, wheel: &Wheel<D>) -> Hub<D> {
        let ([forward, up, left], [cosine, sine]) = (self.axes, self.steer(wheel));
        Hub {
            position: self.rotation.rotate(D::vector_in(wheel.position)),
            up,
            heading: forward * cosine + left * sine,
            axle: left * cosine - forward * sine,
            radius: wheel.radius,
            half_width: 0.5 * wheel.width.unwrap_or_default(),
        }
    }

    /// The chassis's rotation, steered and rolled as the wheel is.
    pub fn rotation_of(&self, wheel: &Wheel<D>, state: &WheelState<D>) -> Rot<D> {
        let [forward, up, left] = self.axes;
        let (steered, rolled) =
            (D::cross(forward, left) * self.steering_angle(wheel), D::cross(up, forward) * state.angle);
        (D::rotation_from_turn(steered) * D::rotation_from_turn(rolled) * self.rotation).normalized()
    }
}

impl<D: Dim> Hub<D> {
    /// What it spins about as it rolls forward.
    pub fn pivot(&self) -> Ang<D> {
        D::cross(self.up, self.heading)
    }

    /// From its middle to the point at which it would touch ground with this `normal`.
    pub fn spoke(&self, normal: Vect<D>) -> Vect<D> {
        let sideways = self.axle * normal.dot(self.axle);
        let stretched =
            (normal - sideways) * (self.radius * self.radius) + sideways * (self.half_width * self.half_width);
        stretched / -stretched.dot(normal).sqrt()
    }

    /// The directions on the ground along and across its tyre. In 2D the second is zero.
    pub fn tangents(&self, normal: Vect<D>) -> [Vect<D>; 2] {
        let along = D::spin_cross(self.pivot(), normal).normalized_or(self.heading);
        [along, (self.axle - normal * self.axle.dot(normal)).normalized_or(Linear::zero())]
    }
}
