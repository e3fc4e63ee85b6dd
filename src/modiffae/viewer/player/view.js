/** How the user has turned, zoomed and panned the camera. Angles are radians. */
class View {
  zoom = 1;
  pan = [0, 0]; // metres rightward and downward on the stage

  /** From a `bearing` off the way that the body is `facing`, or else as the camera looks. */
  constructor(camera, bearing, facing) {
    const azimuth = bearing === null ? camera.azimuth : facing + bearing;
    // A journey is seen from above for its prints, but from the front that would hide the legs.
    const elevation = bearing === 0 ? LOOK.elevation : camera.elevation;
    const reach = Math.max(camera.across, camera.height);
    Object.assign(this, { bearing, azimuth, elevation, reach });
  }

  /** As a drag by so many pixels does. */
  turn(right, down) {
    this.bearing = null;
    this.azimuth -= right / 130;
    this.elevation = clamp(this.elevation + down / 200, 0, 1.5);
  }

  move(right, down) {
    this.pan = [right, down].map((by, axis) => clamp(this.pan[axis] + by, -this.reach, this.reach));
  }

  /** What lies `around` so many metres from the middle of the stage stays where it is. */
  magnify(factor, around = [0, 0]) {
    const zoom = clamp(this.zoom * factor, 0.3, 6);
    this.move(...around.map((metres) => metres * (this.zoom / zoom - 1)));
    this.zoom = zoom;
  }
}
