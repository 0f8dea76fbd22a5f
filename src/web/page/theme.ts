const NAME = 'codexy-theme';
const YEAR_SECONDS = 31_536_000;

/** A cookie outlasts the server's port, which changes with each run. A file has no cookies, and uses its storage. */
const isFile = location.protocol === 'file:';

export function restoreTheme(): void {
  try {
    const theme = isFile ? localStorage.getItem(NAME) : new RegExp(`${NAME}=(\\w+)`).exec(document.cookie)?.[1];
    if (theme === 'dark' || theme === 'light') document.documentElement.dataset.theme = theme;
  } catch {
    // A browser that refuses storage shows the system's theme.
  }
}

export function switchTheme(): void {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  dataset.theme = dark ? 'light' : 'dark';
  try {
    if (isFile) localStorage.setItem(NAME, dataset.theme);
    // biome-ignore lint/suspicious/noDocumentCookie: it has to be read back before the first paint
    else document.cookie = `${NAME}=${dataset.theme}; path=/; max-age=${YEAR_SECONDS}; samesite=strict`;
  } catch {
    // The theme then lasts as long as the page.
  }
}
