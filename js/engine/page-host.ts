import { fetchBytes } from '../core/platform.js';
import type { Host } from './types.js';

let workerUrl: string | undefined;

/** For pages and their workers. */
export const pageHost: Omit<Host, 'relaxedUrl' | 'simdUrl'> = {
  download: fetchBytes,
  cores: globalThis.navigator?.hardwareConcurrency ?? 1,
  sharesMemory: globalThis.crossOriginIsolated === true,
  startThread(code, listener) {
    const worker = new Worker((workerUrl ??= URL.createObjectURL(new Blob([code], { type: 'text/javascript' }))));
    worker.onmessage = ({ data }) => listener.onMessage(data);
    worker.onmessageerror = () => listener.onDeath(new Error('its message could not be read'));
    worker.onerror = (event) => {
      event.preventDefault();
      listener.onDeath(new Error(event.message || 'it could not start'));
    };
    return { post: (message, transfer = []) => worker.postMessage(message, transfer), stop: () => worker.terminate() };
  },
};
