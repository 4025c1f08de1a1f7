import { messageOf } from '../core/errors.ts';
import type { Image } from '../core/message.ts';

/** What every service takes, however many images a request holds: 2000 px a side, and 5 MB as base64. */
const LONGEST_SIDE = 2000;
const MOST_BYTES = 3_500_000;

const SIGNATURES = /^(\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP)/s;

/** Goes by the content, since a name can lie. */
export const isImage = (bytes: Buffer): boolean => SIGNATURES.test(bytes.toString('latin1', 0, 12));

/** Always decodes and encodes afresh, which proves the image whole and drops metadata such as where it was taken. */
export async function scaleImage(bytes: Buffer): Promise<{ image: Image; size: string }> {
  const { default: sharp } = await import('sharp');
  sharp.cache(false);
  try {
    const source = sharp(bytes, { autoOrient: true, failOn: 'error' });
    const { format, autoOrient: original } = await source.metadata();
    source.resize(LONGEST_SIDE, LONGEST_SIDE, { fit: 'inside', withoutEnlargement: true });
    const encode = (type: 'png' | 'jpeg') =>
      (type === 'png' ? source.png() : source.flatten({ background: 'white' }).jpeg({ quality: 80 })).toBuffer({
        resolveWithObject: true,
      });
    // PNG keeps the text of a screenshot crisp. As JPEG, even pure noise of this size fits.
    const lossless = format === 'jpeg' ? undefined : await encode('png');
    const { data, info } = lossless && lossless.data.length <= MOST_BYTES ? lossless : await encode('jpeg');
    const scaled = info.width !== original.width || info.height !== original.height;
    return {
      image: {
        type: 'image',
        mediaType: info.format === 'png' ? 'image/png' : 'image/jpeg',
        data: data.toString('base64'),
      },
      size: `${original.width}x${original.height}${scaled ? `, scaled to ${info.width}x${info.height}` : ''}`,
    };
  } catch (error) {
    throw new Error(`The image cannot be decoded: ${messageOf(error)}`);
  }
}
