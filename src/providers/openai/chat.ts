import type { Protocol } from '../wire.ts';
import { type Chunk, reader } from './chat-read.ts';
import { writer } from './chat-write.ts';
import { type DONE, senderTo } from './send.ts';

export const protocol: Protocol<Chunk | typeof DONE> = { writer, reader, sender: senderTo('/chat/completions') };
