import { fileToSend } from '../../base/kept-images.ts';
import type { Message } from '../../thread/message.ts';
import type * as Wire from './protocol.ts';

export function encodeInput({ text, images = [] }: Message): Wire.UserInput[] {
  const input = images.map((image): Wire.UserInput => ({ type: 'localImage', path: fileToSend(image) }));
  return text ? [...input, { type: 'text', text, text_elements: [] }] : input;
}

export function decodeInput(input: readonly Wire.UserInput[]): Required<Omit<Message, 'clientId'>> {
  return {
    text: input.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n'),
    images: input.flatMap(imageOf),
  };
}

function imageOf(part: Wire.UserInput): string[] {
  if (part.type === 'localImage') return [part.path];
  return part.type === 'image' ? ['url' in part ? part.url : part.fileId] : [];
}
