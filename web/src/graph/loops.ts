// ONNX output lists the body of a loop or a branch among the other ops, where it would be drawn as loose pieces.
import type { GraphNode, Summary } from 'paddlejs-opt';

export interface NestingNode extends GraphNode {
  /** The ops of its body, those of inner loops included. */
  inside: GraphNode[];
}

const hasBody = ({ type }: GraphNode) => ['Loop', 'If', 'Scan'].includes(type);

/** A body follows its op. Its ops have no origin in the input, and no op outside it reads their results. */
export function withBodiesInside({ nodes = [], outputs }: Summary): NestingNode[] {
  const outerReads = nodes.flatMap(({ origin, inputs }) => (origin === undefined ? [] : inputs));
  const isReadOutside = new Set([...outerReads, ...outputs].map(({ name }) => name));
  const isInner = (node: GraphNode) =>
    node.origin === undefined && !node.outputs.some(({ name }) => isReadOutside.has(name));
  const isWritten = nodes.some(({ origin }) => origin !== undefined);
  const outer: NestingNode[] = [];
  for (const node of nodes) {
    const last = outer.at(-1);
    if (isWritten && last && hasBody(last) && isInner(node)) last.inside.push(node);
    else outer.push({ ...node, inside: [] });
  }
  return outer;
}
