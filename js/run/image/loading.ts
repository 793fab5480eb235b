// Waits for an element that has no pixels yet. A canvas would draw nothing for it, which reads as a white picture.
import { UsageError } from '../../common/errors.js';
import { kindOf } from '../../common/value-kinds.js';

/** No event tells of every way in which loading ends, such as a source that is replaced, so the state is polled. */
const POLL_MS = 10;
const HAVE_CURRENT_DATA = 2;
const [NETWORK_EMPTY, NETWORK_NO_SOURCE] = [0, 3];

// Not by `instanceof`: a worker has no such classes, and a frame has its own.
const isImg = (source: object): source is HTMLImageElement => 'naturalWidth' in source;
const isVideo = (source: object): source is HTMLVideoElement => 'videoWidth' in source;

/** Chromium says that it has the first frame a moment before it can draw it. Until then, no VideoFrame can be made. */
function hasFrame(video: HTMLVideoElement): boolean {
  if (video.readyState < HAVE_CURRENT_DATA) return false;
  try {
    if (video.videoWidth > 0 && typeof VideoFrame === 'function') new VideoFrame(video, { timestamp: 0 }).close();
    return true;
  } catch (cause) {
    return (cause as Error).name !== 'InvalidStateError';
  }
}

export const isLoading = (source: object): boolean =>
  isImg(source) ? source.complete === false : isVideo(source) && !hasFrame(source);

/**
 * An `<img>` with a `srcset` reports its file's size divided by the density that it was chosen for. A plain one of the
 * same file reports the real size, and is served from the page's memory.
 */
export function atFullSize<Source extends object>(source: Source): Source | HTMLImageElement {
  if (!isImg(source) || isLoading(source)) return source;
  if (!source.srcset && source.parentElement?.localName !== 'picture') return source;
  const { crossOrigin, referrerPolicy, currentSrc: src } = source;
  return Object.assign(source.ownerDocument.createElement('img'), { crossOrigin, referrerPolicy, src });
}

function refuseIfStuck({ error, networkState, readyState, srcObject, paused, autoplay }: HTMLVideoElement): void {
  if (error || networkState === NETWORK_EMPTY || networkState === NETWORK_NO_SOURCE) {
    throw new UsageError('The video has no frame: it has no source, or could not be loaded.');
  }
  if (kindOf(srcObject) === 'MediaStream' && readyState >= HAVE_CURRENT_DATA && paused && !autoplay) {
    throw new UsageError("The video has no frame: a camera's stream shows none until you call play().");
  }
}

async function loaded(source: object): Promise<void> {
  // These would put off loading until the user scrolls or presses play.
  if (isImg(source) && source.loading === 'lazy') source.loading = 'eager';
  if (isVideo(source) && source.preload !== 'auto') source.preload = 'auto';
  while (isLoading(source)) {
    await new Promise((go) => setTimeout(go, POLL_MS));
    if (isVideo(source) && !hasFrame(source)) refuseIfStuck(source);
  }
}

/** Calls `read` with the source at its full size, as soon as that has pixels. If it has them now, that is at once. */
export async function onceLoaded<Source extends object, Result>(
  given: Source,
  read: (source: Source | HTMLImageElement) => Result,
): Promise<Result> {
  // This one has no state to poll.
  if (kindOf(given) === 'SVGImageElement') await (given as HTMLImageElement).decode();
  while (isLoading(given)) await loaded(given);
  const source = atFullSize(given);
  if (isLoading(source)) await loaded(source);
  return read(source);
}
