// The published packages have no types, so an application under `strict` could not import them. This is their public part.
declare module '@paddlejs/paddlejs-core' {
  export const env: { get(name: string): unknown; set(name: string, value: unknown): void };
  export function registerOp(op: object, type: string): void;

  export class Runner {
    constructor(options: object);
    init(): Promise<unknown>;
    predict(picture: unknown): Promise<unknown>;
    predictWithFeed(feed: unknown): Promise<unknown>;
  }
}

declare module '@paddlejs/paddlejs-backend-webgl' {
  export const GLHelper: { setWebGLRenderingContext(gl: WebGLRenderingContext | WebGL2RenderingContext): void };
}
