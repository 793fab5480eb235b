// A simulation of WeChat's mini-programs, from their documentation: what may be uploaded, and what code then sees.
const path = require('node:path');
const vm = require('node:vm');
const { brotliDecompressSync } = require('node:zlib');

const PERMITTED = /\.(js|wxml|wxss|wxs|png|jpe?g|gif|svg|json|cer|mp3|aac|m4a|mp4|wav|ogg|silk|wasm|br|cert)$/;
const PACKAGE_LIMIT = 2_000_000;

/** Checks a project's files, by path, as an upload would. Gives the package that each belongs to. */
function upload(files) {
  const roots = (JSON.parse(Buffer.from(files['app.json'] ?? '{}')).subpackages ?? []).map(({ root }) => root);
  const packageOf = {};
  const sizes = {};
  for (const [name, content] of Object.entries(files)) {
    if (!PERMITTED.test(name)) throw new Error(`${name} cannot be uploaded`);
    const root = (packageOf[name] = roots.find((each) => name.startsWith(`${each}/`)) ?? 'main');
    sizes[root] = (sizes[root] ?? 0) + Buffer.byteLength(content);
    if (sizes[root] > PACKAGE_LIMIT) throw new Error(`The package ${root} is too large`);
  }
  return packageOf;
}

// Runs in the sandbox.
function moduleSystem(definitions, packageOf) {
  const loaded = {};
  function find(request, from) {
    const steps = request.startsWith('.') ? from.split('/').slice(0, -1) : ['miniprogram_npm'];
    for (const step of request.split('/')) {
      if (step === '..') steps.pop();
      else if (step !== '.') steps.push(step);
    }
    const name = ['', '.js', '/index.js'].map((end) => steps.join('/') + end).find((each) => each in definitions);
    if (!name) throw { errMsg: `module '${request}' is not defined` };
    return name;
  }
  function run(name) {
    if (loaded[name]) return loaded[name].exports;
    const module = (loaded[name] = { exports: {} });
    const require = (request) => {
      const found = find(request, name);
      if (!['main', packageOf[name]].includes(packageOf[found])) throw new Error(`${found} is in another subpackage`);
      return run(found);
    };
    require.async = async (request) => run(find(request, name));
    definitions[name](require, module, module.exports);
    return module.exports;
  }
  return run;
}

/** An expression for a function that runs one of the project's modules and gives its exports. */
function compile(files) {
  const packageOf = upload(files);
  const definitions = Object.entries(files)
    .filter(([name]) => name.endsWith('.js'))
    .map(([name, code]) => `${JSON.stringify(name)}(require, module, exports) {'use strict';\n${Buffer.from(code)}\n}`);
  return `(${moduleSystem})({${definitions.join(',')}}, ${JSON.stringify(packageOf)})`;
}

/** Starts a project in a context with the language's own globals and WeChat's, and no others. */
function launch(files) {
  const context = vm.createContext({ console, setTimeout, clearTimeout }, { codeGeneration: { strings: false } });
  const engine = vm.runInContext('WebAssembly', context);
  vm.runInContext('delete globalThis.WebAssembly', context);
  context.WXWebAssembly = {
    async instantiate(location, imports) {
      const bytes = /\.wasm(\.br)?$/.test(location) && files[path.posix.join('.', location)];
      if (!bytes) throw { errMsg: `no such file in the package: ${location}` };
      return engine.instantiate(location.endsWith('.br') ? brotliDecompressSync(bytes) : bytes, imports);
    },
  };
  return vm.runInContext(compile(files), context);
}

// Runs in a browser's worker, which has WebGL and no document.
function hostPage(start, pagePath, modules) {
  const { OffscreenCanvas, WebAssembly, atob, postMessage } = self;
  const absent = [
    'fetch',
    'XMLHttpRequest',
    'TextDecoder',
    'TextEncoder',
    'WebAssembly',
    'atob',
    'btoa',
    'URL',
    'eval',
  ];
  for (const name of absent) Object.defineProperty(self, name, { value: undefined });
  let page;
  Object.assign(self, {
    App() {},
    Page: (definition) => (page = { ...definition, setData: (data) => Object.assign(page.data, data) }),
    wx: { createOffscreenCanvas: () => new OffscreenCanvas(1, 1) },
    WXWebAssembly: {
      async instantiate(location, imports) {
        if (!modules[location]) throw { errMsg: `no such file in the package: ${location}` };
        return WebAssembly.instantiate(
          Uint8Array.from(atob(modules[location]), (byte) => byte.charCodeAt(0)),
          imports,
        );
      },
    },
    requirePlugin: () => ({
      register({ env }, wx) {
        env.set('canvas', wx.createOffscreenCanvas({ type: 'webgl' }));
        env.set('canvas2d', wx.createOffscreenCanvas({ type: '2d' }));
        env.set('fetch', () => Promise.reject(new Error('There is no server')));
      },
    }),
  });
  start('app.js');
  start(`${pagePath}.js`);
  page.onLoad().then(
    () => postMessage(page.data),
    (error) => postMessage({ error: String(error) }),
  );
}

/** A worker's script that opens the project's first page, and posts that page's data once it has loaded. */
function workerScript(files) {
  const [firstPage] = JSON.parse(Buffer.from(files['app.json'])).pages;
  const modules = Object.entries(files)
    .filter(([name]) => name.endsWith('.wasm.br'))
    .map(([name, bytes]) => [`/${name}`, brotliDecompressSync(bytes).toString('base64')]);
  return `(${hostPage})(${compile(files)}, ${JSON.stringify(firstPage)}, ${JSON.stringify(Object.fromEntries(modules))});`;
}

module.exports = { launch, workerScript };
