import { formatSpan } from '../../base/text.ts';
import type { Notification, Tracker } from './client.ts';
import type * as Wire from './protocol.ts';

/** The shares of a limit, in percent, that are each worth one warning. */
const MARKS = [80, 95];
const WAYS: Record<string, string> = { apikey: 'an API key', chatgpt: 'ChatGPT', chatgptAuthTokens: 'ChatGPT' };

interface Listener {
  warn(text: string): void;
  signInChanged(): void;
  limitHit(hit: LimitHit): void;
}

/** The usage limit has stopped a turn, and the provider has said when it resets. */
export interface LimitHit {
  readonly turnId: string;
  readonly resetsAt: number;
}

/** Tells when a rate limit is near or hit, and when another window signs in or out. */
export class AccountNews implements Tracker {
  readonly #listener: Listener;
  readonly #windows = new Map<string, Wire.RateLimitWindow>();
  #account: string | undefined;
  #isOwnChange = false;

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  /** Keeps quiet about a change that this window makes. Its news may come after `change` has ended. */
  async own(change: () => Promise<unknown>, cancel?: AbortSignal): Promise<void> {
    this.#isOwnChange = true;
    try {
      await change();
      if (cancel?.aborted) this.#isOwnChange = false;
    } catch (error) {
      this.#isOwnChange = false;
      throw error;
    }
  }

  attached(): void {}

  detached(): void {}

  notified({ method, params }: Notification): void {
    if (method === 'account/rateLimits/updated') this.#merge(params.rateLimits);
    if (method === 'error' && params.error.codexErrorInfo === 'usageLimitExceeded') this.#tellReset(params.turnId);
    if (method !== 'account/updated') return;
    const { authMode, planType, reason } = params;
    const way = authMode && `${WAYS[authMode] ?? authMode}${planType ? ` (${planType})` : ''}`;
    const text = way ? `Codex is now signed in with ${way}.` : 'Codex has been signed out.';
    // With a reason, it is the same account, of which the engine has only learned more.
    if (!reason && !this.#isOwnChange && text !== this.#account) this.#listener.warn(text);
    if (!reason) this.#isOwnChange = false;
    this.#account = text;
    this.#listener.signInChanged();
  }

  /** Work can go on only when every limit that is used up has reset. */
  #tellReset(turnId: string): void {
    const usedUp = [...this.#windows.values()].filter(({ usedPercent }) => usedPercent >= 100);
    const resetsAt = Math.max(0, ...usedUp.map((window) => (window.resetsAt ?? Infinity) * 1000));
    if (resetsAt > Date.now() && Number.isFinite(resetsAt)) this.#listener.limitHit({ turnId, resetsAt });
  }

  /** An update names only what it knows. */
  #merge({ limitId, limitName, ...windows }: Wire.RateLimitSnapshot): void {
    for (const slot of ['primary', 'secondary'] as const) {
      const [news, before] = [windows[slot], this.#windows.get(`${limitId} ${slot}`)];
      if (!news) continue;
      const { usedPercent } = news;
      const resetsAt = news.resetsAt ?? before?.resetsAt ?? null;
      const windowDurationMins = news.windowDurationMins ?? before?.windowDurationMins ?? null;
      this.#windows.set(`${limitId} ${slot}`, { usedPercent, resetsAt, windowDurationMins });
      if (!MARKS.some((mark) => usedPercent >= mark && (before?.usedPercent ?? 0) < mark)) continue;
      const limit = [
        'the limit',
        windowDurationMins && `over ${formatSpan(windowDurationMins)}`,
        limitName && `for ${limitName}`,
      ];
      const minutes = Math.ceil(((resetsAt ?? 0) - Date.now() / 1000) / 60);
      const reset = minutes > 0 ? ` It resets in ${formatSpan(minutes)}.` : '';
      this.#listener.warn(`You have used ${Math.floor(usedPercent)}% of ${limit.filter(Boolean).join(' ')}.${reset}`);
    }
  }
}
