// The type of a `?paddlejs` import. Add "paddlejs-opt/client" to `types` in tsconfig.json.

declare module '*?paddlejs' {
  /** For `openModel()` of paddlejs-opt/run. With plain Paddle.js weights, it is also the options of `new Runner()`. */
  const model: { modelPath: string; feedShape: { fc: number; fh: number; fw: number } };
  export default model;
}

declare module '*&paddlejs' {
  export { default } from '*?paddlejs';
}
