import type { PassInfo } from '../types.js';
import { columns } from './terminal.js';

const USAGE = `Optimizes and converts Paddle and ONNX models for the browser.

Usage:
  paddlejs-opt INPUT -o OUTPUT   convert it: OUTPUT is a folder for Paddle.js, or a file ending in .onnx
  paddlejs-opt check INPUT       would Paddle.js run this as it is, and correctly? Exits 1 if not
  paddlejs-opt inspect INPUT     inputs, outputs, ops, sizes and GPU memory
  paddlejs-opt run INPUT         the reference evaluator's answer, as JSON, or as a file with -o FILE.npy

INPUT is a Paddle, Paddle.js or ONNX model: its folder, its own file, or a .tar or .zip that holds it.

Options:
  --input-shape [NAME:]1,3,H,W   the input's size, where the model leaves it open or to change it
  --input-value NAME=V,...       make this input a constant with these values
  --outputs NAME,...             cut the model at these tensors
  --task NAME                    what the model is for, if no .yml beside it says so: classify, detect, segment, matte,
                                 keypoints, picture, text-detection, text-recognition or text-direction
  --labels FILE                  the names of its classes, or a recognizer's characters, one on each line
  --graph-only                   write only model.json, valid with the existing chunks
  --disable PASS,...             leave these passes out
  --verify                       compare the output's answers with the input's
  --sample FILE                  a real input (PNG, JPEG, .npy or raw float32) for run, check, --verify and --precision;
                                 repeat it to give several, except to run
  --allow-op TYPE,...            let through ops that you register with the runtime yourself
  --cpu-fallback                 have the CPU run what Paddle.js cannot; the model then needs paddlejs-opt/run
  --old-runtime                  for @paddlejs-models/ocr, ocrdet, mobilenet and facedetect, which bundle an older Paddle.js
  --chunk-size KB                the largest file of weights (default 4096, or 1950 for a mini-program)
  --target web|miniprogram       miniprogram: modules that fit a WeChat mini-program's packages, or with an .onnx
                                 output, only the ops that WeChat's own inference has
  --precision f32|f16|int8       smaller weights (default f32); Paddle.js then needs paddlejs-opt/run or /loader
  --max-error E                  keep tensors wider until no output moves by more than E of its largest value
  --opset N                      for ONNX: 11 to 19 (default 17, or that of an ONNX input)
  --graph                        for inspect: print the graph, op by op, in place of the summary
  --json                         print the report, alone, on standard output
  -h, --help                     show this
  -v, --version                  show the version

Exits 0 on success, 1 for a problem with the model, 2 for wrong usage.`;

export function helpText(passes: PassInfo[]): string {
  const rows = passes.filter(({ required }) => !required).map(({ name, description }) => [name, description]);
  return `${USAGE}\n\nPasses that --disable takes:\n${columns(rows)}`;
}
