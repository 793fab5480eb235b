// YAML as Python writes it. Every scalar stays text, so that a label such as 007 or null is kept as it is spelled.
import { FAILSAFE_SCHEMA, Type, load } from 'js-yaml';

/** PyYAML tags tuples, ordered dictionaries and NumPy's numbers. Their content is read as if they had no tag. */
const ANY_TAG = (['scalar', 'sequence', 'mapping'] as const).map((kind) => new Type('', { kind, multi: true }));
const SCHEMA = FAILSAFE_SCHEMA.extend(ANY_TAG);

/**
 * PyYAML follows YAML 1.1, which has three more line breaks than js-yaml knows. It indents what follows each of them,
 * and reads U+0085 as a line feed and the other two as themselves.
 */
const withPythonsBreaks = (text: string) => text.replace(/\x85/g, '\n').replace(/([\u2028\u2029])[ \t]+/g, '$1');

/** As in Python, the last of equal keys counts. */
export const parseYaml = (text: string): unknown => load(withPythonsBreaks(text), { schema: SCHEMA, json: true });
