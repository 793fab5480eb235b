// A picture's format, by its first bytes. Read as float32 values, a picture would give nonsense or NaN.

/* eslint-disable no-control-regex */
const MARKS = {
  PNG: /^\x89PNG\r\n\x1a\n/,
  JPEG: /^\xff\xd8\xff/,
  WebP: /^RIFF[^]{4}WEBP/,
  GIF: /^GIF8[79]a/,
  BMP: /^BM[^]{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0/,
  TIFF: /^(II[*+]\0|MM\0[*+])/,
  'HEIC or AVIF': /^\0\0\0[^]ftyp/,
  'JPEG XL or JPEG 2000': /^\0\0\0\x0c(JXL |jP {2})/,
  Netpbm: /^P[1-6]\s+(#|\d+\s)/,
  Photoshop: /^8BPS\0/,
  PDF: /^%PDF-/,
  SVG: /^(\xef\xbb\xbf)?<(\?xml|svg)\s/,
};

export function pictureFormatOf(start: Uint8Array): string | undefined {
  const text = String.fromCharCode(...start.subarray(0, 32));
  return Object.entries(MARKS).find(([, mark]) => mark.test(text))?.[0];
}
