import type { Diagnostic } from 'paddlejs-opt';

/** A failure in the library's terms, so that the page shows its own and the library's in the same way. */
export class Problem extends Error {
  constructor(readonly diagnostics: Diagnostic[]) {
    super(diagnostics.find(({ severity }) => severity === 'error')?.message);
  }
}

export const problem = (id: string, message: string, details: Partial<Diagnostic> = {}): Problem =>
  new Problem([{ id, severity: 'error', message, ...details }]);

export const messageOf = (cause: unknown): string => (cause instanceof Error ? cause.message : String(cause));

export function diagnosticsOf(cause: unknown): Diagnostic[] {
  if (cause instanceof Error && 'diagnostics' in cause) return cause.diagnostics as Diagnostic[];
  if (!(cause instanceof Error && cause.name === 'UsageError')) {
    return problem('internal-error', messageOf(cause)).diagnostics;
  }
  // The library says which option is wrong, so that each surface can name it in its own way.
  const { option, expected } = cause as { option?: string; expected?: string };
  return problem('wrong-option', cause.message, { values: { option, expected } }).diagnostics;
}
