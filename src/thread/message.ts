export interface Attachments {
  /** Paths of local images. */
  readonly images?: readonly string[];
}

/** What a person sends. */
export interface Message extends Attachments {
  readonly text: string;
}
