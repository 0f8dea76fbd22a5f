import { useEffect } from 'react';

/** Keys for the whole page. They give way to a dialog, to typing, and to a component that has handled the key. */
export function useKeys(actions: Readonly<Record<string, (() => void) | undefined>>): void {
  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      const action = actions[event.key];
      if (!action || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || event.isComposing)
        return;
      const typing = event.target instanceof Element && event.target.matches('input, select');
      if ((typing && event.key !== 'Escape') || document.querySelector('dialog[open]')) return;
      event.preventDefault();
      action();
    }
    window.addEventListener('keydown', onKey);
    return () => window.removeEventListener('keydown', onKey);
  });
}
