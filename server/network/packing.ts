// Many arrays as one, since a message to another thread or process costs something for each array in it.

export interface PackedArrays {
  readonly data: Float32Array;
  readonly lengths: readonly number[];
}

export const totalLength = (arrays: readonly Float32Array[]): number =>
  arrays.reduce((sum, { length }) => sum + length, 0);

/** Copies the arrays to the start of `buffer`. */
export function packArrays(
  arrays: readonly Float32Array[],
  buffer: Float32Array = new Float32Array(totalLength(arrays)),
): PackedArrays {
  let end = 0;
  for (const array of arrays) {
    buffer.set(array, end);
    end += array.length;
  }
  return { data: buffer.subarray(0, end), lengths: arrays.map(({ length }) => length) };
}

export function unpackArrays({ data, lengths }: PackedArrays): Float32Array[] {
  let end = 0;
  return lengths.map((length) => {
    end += length;
    return data.subarray(end - length, end);
  });
}
