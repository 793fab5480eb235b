// What `predict` takes and gives. docs/recipes.md describes it for users.
import type { Step, Task } from '../../recipe/types.js';
import type { Pixels } from '../image/pixels.js';
import type { Point } from '../image/warp.js';

/** Each takes the place of what the model's recipe says. */
export interface TaskOptions {
  task?: Task;
  /** The names of the classes, or a recognizer's characters. */
  labels?: readonly string[];
  /** The least score of a box, a region of text or a class. */
  threshold?: number;
  /** How many classes to give. */
  topK?: number;
  /** How a picture becomes the model's input. */
  steps?: readonly Step[];
}

export interface ScoredClass {
  index: number;
  /** Missing if the model has no labels. */
  label?: string;
  score: number;
}

export type Box = [left: number, top: number, right: number, bottom: number];

export interface DetectedBox extends ScoredClass {
  box: Box;
}

export interface Keypoint {
  x: number;
  y: number;
  score: number;
}

/** Four corners, clockwise from the top left. */
export type Quad = [Point, Point, Point, Point];

export interface TextRegion {
  score: number;
  box: Quad;
}

export interface ReadText {
  text: string;
  /** The mean of its characters' scores. */
  score: number;
}

/** All positions are in the picture's own pixels, and lists of classes and boxes start with the best. */
export type Prediction =
  | { task: 'classify' | 'text-direction'; classes: ScoredClass[] }
  | { task: 'detect'; boxes: DetectedBox[] }
  /** The index of each pixel's class. */
  | { task: 'segment'; mask: Pixels<Uint16Array>; labels?: readonly string[] }
  /** Each pixel's opacity, from 0 to 1. */
  | { task: 'matte'; matte: Pixels<Float32Array> }
  | { task: 'keypoints'; keypoints: Keypoint[] }
  /** Four bytes for each pixel, as in `ImageData`. */
  | { task: 'picture'; picture: Pixels<Uint8ClampedArray<ArrayBuffer>> }
  /** In reading order. */
  | { task: 'text-detection'; regions: TextRegion[] }
  | ({ task: 'text-recognition' } & ReadText);
