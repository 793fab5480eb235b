// Vite's dev server moves a dependency's code away from its files. Version 7 can find them again only by the package's
// name, and version 8 only by a relative path, so each module is named in both ways.

/** A name that was taken for a relative path still ends as it was written. */
export const either = (byName: URL, byPath: URL): URL =>
  /\/paddlejs-opt\/[^/]+$/.test(byName.pathname) ? byPath : byName;
