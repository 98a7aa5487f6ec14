//! Poses. A 2D value is held as a 3D one in the xy plane.

pub use rapier3d::glamx::{Quat, Vec3};

#[derive(Clone, Copy)]
pub struct Frame {
    pub position: Vec3,
    pub rotation: Quat,
}

impl Frame {
    pub fn flat(x: f32, y: f32, angle: f32) -> Self {
        Self { position: Vec3::new(x, y, 0.0), rotation: Quat::from_rotation_z(angle) }
    }

    pub fn apply(self, point: Vec3) -> Vec3 {
        self.position + self.rotation * point
    }

    /// `outer` as seen from this frame.
    pub fn local(self, outer: Self) -> Self {
        let back = self.rotation.inverse();
        Self { position: back * (outer.position - self.position), rotation: (back * outer.rotation).normalize() }
    }

    /// The cosine and sine of a rotation about z.
    pub fn cos_sin(self) -> (f32, f32) {
        let (z, w) = (f64::from(self.rotation.z), f64::from(self.rotation.w));
        let scale = z * z + w * w;
        (((w * w - z * z) / scale) as f32, (2.0 * w * z / scale) as f32)
    }
}
