import type { Message } from '../../thread/message.ts';
import type * as Wire from './protocol.ts';

export function encodeInput({ text, images = [] }: Message): Wire.UserInput[] {
  const input = images.map((path): Wire.UserInput => ({ type: 'localImage', path }));
  return text ? [...input, { type: 'text', text, text_elements: [] }] : input;
}
