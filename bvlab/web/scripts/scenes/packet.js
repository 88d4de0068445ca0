// Unpacks what scene/wire.py packed.

import { Table } from "../charts/frames.js";

/** @param {Uint8Array<ArrayBuffer>} bytes */
function inflate(bytes) {
  const stream = new ReadableStream({
    start(controller) {
      controller.enqueue(bytes);
      controller.close();
    },
  });
  return new Response(stream.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}

/** @param {Uint8Array<ArrayBuffer>} bytes @returns {Promise<Packet>} */
export async function unpack(bytes) {
  const split = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const [header, arrays] = await Promise.all(
    [bytes.subarray(4, split), bytes.subarray(split)].map(inflate),
  );
  const packet = JSON.parse(new TextDecoder().decode(header));
  /** @type {object[]} */
  const picks = [];
  /** @param {any} value */
  const revive = (value) => {
    if (value?.is === "Named") return packet.controls[value.name];
    if (value?.is === "Again") return picks[value.number];
    if (value?.is === "Pick") picks[value.number] = value;
    if (value?.is === "Array") return new Table(readNumbers(arrays, value), value.shape);
    if (value?.is === "Phrases")
      return new Table(readNumbers(arrays, value.indices), value.indices.shape, value.texts);
    for (const key in value) if (typeof value[key] === "object") value[key] = revive(value[key]);
    return value;
  };
  return { ...revive(packet), bytes, weight: 2 * (header.byteLength + arrays.byteLength) };
}

/**
 * @param {ArrayBuffer} buffer
 * @param {{shape: number[], offset: number, low: number, step?: number, missing: number}} array
 */
function readNumbers(buffer, { shape, offset, low, step, missing }) {
  const size = shape.reduce((a, b) => a * b, 1);
  if (step === undefined) return new Float32Array(buffer.slice(offset, offset + 4 * size));
  const bytes = new Uint8Array(buffer, offset, 2 * size);
  const numbers = new Float32Array(size);
  for (let i = 0, level = 0; i < size; i++) {
    const folded = bytes[i] | (bytes[size + i] << 8);
    level += (folded >> 1) ^ -(folded & 1);
    numbers[i] = level === missing ? NaN : low + step * level;
  }
  return numbers;
}
