// An automation wakes a thread with a `heartbeat` element, and the model answers with one. Models write no real XML.

export interface Heartbeat {
  /** `NOTIFY` or `DONT_NOTIFY`, and empty where the reply gave none. */
  readonly decision: string;
  readonly message: string;
}

/** The content of the last element of that name. */
function element(text: string, name: string): string | undefined {
  const end = text.lastIndexOf(`</${name}>`);
  if (end < 0) return undefined;
  const start = Math.max(text.lastIndexOf(`<${name}>`, end), text.lastIndexOf(`<${name} `, end));
  return start < 0 ? undefined : text.slice(text.indexOf('>', start) + 1, end).trim();
}

/** The heartbeat in a turn's final message, if it has one. */
export function parseHeartbeat(reply: string): Heartbeat | undefined {
  const body = element(reply, 'heartbeat');
  if (body === undefined) return undefined;
  const [decision, message] = [element(body, 'decision'), element(body, 'message')];
  if (decision === undefined && message === undefined) return undefined;
  return { decision: decision?.toUpperCase() ?? '', message: message ?? '' };
}

/** An automation wrote this prompt, not a person. */
export function isWakingPrompt(prompt: string): boolean {
  return /^\s*<heartbeat[\s>]/.test(prompt) && /<(automation_id|current_time_iso|instructions)>/.test(prompt);
}
