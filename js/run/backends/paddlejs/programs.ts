// Compiles each distinct shader once. All are handed to the driver before any is waited for, so that it can overlap them.
import type { OpData, WebGlBackend } from './runtime.js';

/** Textures are read in low precision unless a shader says otherwise, and a phone's GPU may take that literally. */
const readingInFull = (code: string) => code.replace(/precision highp float;/g, '$& precision highp sampler2D;');

/** Gives each op its programs, and lists them in `programs` by their code. */
export function compile({ gl, vShader }: WebGlBackend, ops: OpData[], programs: Map<string, WebGLProgram>): void {
  for (const wanted of ops.flatMap((op) => op.program)) {
    const code = wanted!.fsCode;
    if (!programs.has(code)) {
      const [program, shader] = [gl.createProgram(), gl.createShader(gl.FRAGMENT_SHADER)!];
      gl.shaderSource(shader, readingInFull(code));
      gl.compileShader(shader);
      gl.attachShader(program, vShader);
      gl.attachShader(program, shader);
      gl.linkProgram(program);
      gl.deleteShader(shader); // WebGL keeps it until its program is deleted.
      programs.set(code, program);
    }
    wanted!.program = programs.get(code)!;
  }
  const broken = ops.find((op) => op.program.some((each) => !gl.getProgramParameter(each!.program, gl.LINK_STATUS)));
  if (broken) throw new Error(`The shader of the op "${broken.name}" does not compile on this device.`);
}
