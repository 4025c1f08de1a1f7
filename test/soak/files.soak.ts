import { randomBytes } from 'node:crypto';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { toolsIn } from '../files/tools.ts';

test('an image of pure noise is sent as a JPEG that every service takes', async () => {
  const noise = await sharp(randomBytes(12e6), { raw: { width: 2000, height: 2000, channels: 3 } })
    .png()
    .toBuffer();
  const [, image] = (await toolsIn({ noise }).call('read_file', { path: 'noise' })).content;
  const { format, width, height } = await sharp(Buffer.from(image.data, 'base64')).metadata();
  expect([image.mediaType, format, width, height]).toEqual(['image/jpeg', 'jpeg', 2000, 2000]);
  expect(image.data.length).toBeLessThan(5e6);
});
