// ONNX Runtime Web does not show a model's metadata, so it is read from the file.
import { PbfReader } from 'pbf';
import type { Recipe } from '../../recipe/types.js';

const RECIPE_KEY = 'paddlejs-opt.recipe';
// The numbers of fields in onnx.proto.
const METADATA_PROPS = 14;
const [KEY, VALUE] = [1, 2];

export function recipeInOnnx(file: Uint8Array): Recipe | undefined {
  let recipe: Recipe | undefined;
  new PbfReader(file).readFields((field, _, reader) => {
    if (field !== METADATA_PROPS) return;
    const entry = reader.readMessage<string[]>((part, texts) => (texts[part] = reader.readString()), []);
    if (entry[KEY] === RECIPE_KEY) recipe = JSON.parse(entry[VALUE]!) as Recipe;
  }, null);
  return recipe;
}
