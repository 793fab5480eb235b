import * as paddlejs from '@paddlejs/paddlejs-core';
import '@paddlejs/paddlejs-backend-webgl';
import { openOcr, pageText } from 'paddlejs-opt/run';

const [input, progress, canvas, output] = ['input', 'progress', 'canvas', 'output'].map((tag) =>
  document.querySelector(tag),
);

function show(picture, lines) {
  Object.assign(canvas, { width: picture.width, height: picture.height });
  const context = canvas.getContext('2d');
  context.drawImage(picture, 0, 0);
  context.strokeStyle = 'red';
  for (const { box } of lines) context.stroke(new Path2D(`M${box.join('L')}Z`));
  output.textContent = pageText(lines) || 'There is no text.';
}

const showError = (error) => (output.textContent = error.message);

async function main() {
  const onProgress = ({ loaded, total }) => (progress.value = total && loaded / total);
  const ocr = await openOcr({ detector: 'det', recognizer: 'rec' }, { paddlejs, onProgress });

  async function read(file) {
    const picture = await createImageBitmap(file);
    show(picture, await ocr.read(picture));
  }
  input.onchange = () => read(input.files[0]).catch(showError);
  input.disabled = false;
}

main().catch(showError);
