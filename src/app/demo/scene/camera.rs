//! The view of the model, which the mouse moves. Angles are in degrees.

use nalgebra::{Rotation3, Vector3};

const DEGREES_PER_POINT: f32 = 0.4;
const ZOOM_PER_NOTCH: f32 = 1.1;
const LEAST_ZOOM: f32 = 0.25;
const MOST_ZOOM: f32 = 8.0;

/// The mouse reports distance, not time held, so nothing here is scaled by the step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    yaw: f32,
    pitch: f32,
    pub zoom: f32,
}

impl Default for Camera {
    /// From a little above, so that the turn reads as depth.
    fn default() -> Self {
        Self { yaw: 0.0, pitch: 15.0, zoom: 1.0 }
    }
}

impl Camera {
    pub fn orbit(&mut self, right: f32, down: f32) {
        self.yaw = (self.yaw + right * DEGREES_PER_POINT).rem_euclid(360.0);
        self.pitch = (self.pitch + down * DEGREES_PER_POINT).clamp(-90.0, 90.0);
    }

    pub fn zoom_by(&mut self, notches: f32) {
        self.zoom = (self.zoom * ZOOM_PER_NOTCH.powf(notches)).clamp(LEAST_ZOOM, MOST_ZOOM);
    }

    /// How a model that has turned and rolled by these degrees lies before the eye.
    pub fn orientation(&self, angle: f64, roll: f64) -> Rotation3<f32> {
        // Wrapped first, so that it is still precise as an `f32`.
        let angle = angle.rem_euclid(360.0);
        let roll = roll.rem_euclid(360.0);
        let about = |axis, degrees: f32| Rotation3::from_axis_angle(&axis, degrees.to_radians());
        about(Vector3::z_axis(), -roll as f32)
            * about(Vector3::x_axis(), self.pitch)
            * about(Vector3::y_axis(), self.yaw + angle as f32)
    }
}
