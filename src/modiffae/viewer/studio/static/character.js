import * as THREE from "three";
import { DRACOLoader } from "./three/examples/jsm/loaders/DRACOLoader.js";
import { GLTFLoader } from "./three/examples/jsm/loaders/GLTFLoader.js";

const PROPERTIES = { translation: "position", rotation: "quaternion", scale: "scale" };
const [NEAR, FAR] = [0.1, 200]; // metres
const renderer = new THREE.WebGLRenderer({ alpha: true, antialias: true });
const draco = new DRACOLoader().setDecoderPath("/static/three/examples/jsm/libs/draco/gltf/");
const loader = new GLTFLoader().setDRACOLoader(draco);

/** A GLB's character, which draws itself into a stage of the player, as that stage sees it. */
export async function loadCharacter(content) {
  const { scene: body, parser } = await loader.parseAsync(content, "");
  const nodes = await parser.getDependencies("node");
  const [lamp, camera] = [new THREE.DirectionalLight(0xffffff, 2), new THREE.PerspectiveCamera()];
  const sky = new THREE.HemisphereLight(0xffffff, 0x888888, 2);
  const scene = new THREE.Scene().add(body, lamp, sky);
  body.traverse((node) => (node.frustumCulled = false)); // its bounds are those of the rest pose
  body.matrixAutoUpdate = false;
  sky.position.copy(camera.up.set(0, 0, 1));

  function pose(actor, time) {
    const frames = Array.from({ length: actor.frames }, (_, frame) => frame / actor.rate);
    actor.skin.curves ??= actor.skin.tracks.map(([node, kind, values]) => {
      const Track = kind === "rotation" ? THREE.QuaternionKeyframeTrack : THREE.VectorKeyframeTrack;
      const track = new Track(kind, frames, new Float32Array(unpacked(values)));
      return [node, PROPERTIES[kind], track.InterpolantFactoryMethodLinear()];
    });
    for (const [node, property, curve] of actor.skin.curves) {
      nodes[node][property].fromArray(curve.evaluate(actor.ownTime(time)));
    }
    const centring = new THREE.Matrix4().makeTranslation(...actor.focusAt(time).map((at) => -at));
    body.matrix.set(...actor.skin.matrix, 0, 0, 0, 1).premultiply(centring);
  }

  function aim({ view, centre, scale, camera: { distance, height } }, across, down) {
    const level = distance * Math.cos(view.elevation);
    const up = height / 2 + distance * Math.sin(view.elevation);
    camera.position.set(level * Math.cos(view.azimuth), level * Math.sin(view.azimuth), up);
    camera.lookAt(0, 0, height / 2);
    lamp.position.copy(camera.position).z += distance;
    const edges = [-centre[0], across - centre[0], centre[1], centre[1] - down]; // pixels
    const near = edges.map((edge) => (edge * NEAR) / (scale * distance));
    camera.projectionMatrix.makePerspective(...near, NEAR, FAR);
  }

  function draw(stage, actor, time) {
    const { width, height, clientWidth, clientHeight } = stage.pen.canvas;
    const own = renderer.domElement;
    if (own.width !== width || own.height !== height) renderer.setSize(width, height, false);
    pose(actor, time);
    aim(stage, clientWidth, clientHeight);
    renderer.render(scene, camera);
    if (width && height) stage.pen.drawImage(own, 0, 0, clientWidth, clientHeight);
  }

  return { draw };
}
