// The language and the theme: the browser's, until the user chooses.

const DARK = matchMedia('(prefers-color-scheme: dark)');
const chosen = new Map<string, string>();

// Storage throws where the user has blocked it. A choice then lasts until the page is closed.
export function recall(key: string): string | undefined {
  try {
    return chosen.get(key) ?? localStorage.getItem(`paddlejs-opt.${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(key: string, value: string): void {
  chosen.set(key, value);
  try {
    localStorage.setItem(`paddlejs-opt.${key}`, value);
  } catch {
    // The choice is still kept in `chosen`.
  }
}

const isDark = () => (recall('theme') ?? (DARK.matches ? 'dark' : 'light')) === 'dark';

function applyTheme(): void {
  document.documentElement.dataset.theme = isDark() ? 'dark' : 'light';
  dispatchEvent(new Event('themechange'));
}

export function followTheme(): void {
  DARK.addEventListener('change', applyTheme);
  applyTheme();
}

export function toggleTheme(): void {
  remember('theme', isDark() ? 'light' : 'dark');
  applyTheme();
}
