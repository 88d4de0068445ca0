// Unpacks a scene (see wire.py) and looks up its live values (see figures/live.py).

class Table {
  constructor(numbers, shape) {
    this.numbers = numbers;
    this.shape = shape;
  }

  at(index) {
    const shape = this.shape.slice(1);
    if (!shape.length) return this.numbers[index];
    const size = shape.reduce((a, b) => a * b);
    return new Table(this.numbers.subarray(index * size, (index + 1) * size), shape);
  }
}

async function unpack(packet) {
  const stream = new Blob([packet]).stream().pipeThrough(new DecompressionStream("deflate"));
  const buffer = await new Response(stream).arrayBuffer();
  const length = new DataView(buffer).getUint32(0, true);
  const header = new TextDecoder().decode(new Uint8Array(buffer, 4, length));
  const picks = [];
  const scene = JSON.parse(header);
  const revive = (value) => {
    if (value?.is === "Named") return scene.controls[value.name];
    if (value?.is === "Again") return picks[value.number];
    if (value?.is === "Pick") picks[value.number] = value;
    if (value?.is === "Array") return readTable(buffer, 4 + length + value.offset, value);
    for (const key in value) if (typeof value[key] === "object") value[key] = revive(value[key]);
    return value;
  };
  return revive(scene);
}

function readTable(buffer, offset, { shape, low, step, gap }) {
  const size = shape.reduce((a, b) => a * b, 1);
  if (step === undefined) return new Table(new Float32Array(buffer, offset, size), shape);
  const bytes = new Uint8Array(buffer, offset, 2 * size);
  const numbers = new Float32Array(size);
  for (let i = 0, level = 0; i < size; i++) {
    const folded = bytes[i] | (bytes[size + i] << 8);
    level += (folded >> 1) ^ -(folded & 1);
    numbers[i] = level === gap ? NaN : low + step * level;
  }
  return new Table(numbers, shape);
}

function mapTree(value, change) {
  if (value === null || typeof value !== "object" || value instanceof Table) return value;
  if (Array.isArray(value)) return value.map((item) => change(item));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, change(item, key)]));
}

function resolve(value, positions) {
  if (value?.is === "Pick") {
    return value.by.reduce((table, name) => table.at(positions[name]), value.table);
  }
  const fixed = mapTree(value, (item) => resolve(item, positions));
  if (value?.is === "Head") {
    return flat(fixed.numbers).slice().fill(NaN, positions[value.control]);
  }
  if (value?.is === "Placed") return flat(fixed.shape).map((x) => x * fixed.scale + fixed.shift);
  return fixed;
}

// The names of the controls that a value follows.
function controlsOf(value, names = new Set()) {
  if (value?.by) value.by.forEach((name) => names.add(name));
  if (value?.is === "Head") names.add(value.control);
  if (value?.is !== "Pick") mapTree(value, (item) => controlsOf(item, names));
  return names;
}

function flat(values) {
  return values instanceof Table ? values.numbers : values;
}

// A trace whose x or y has a row for each line becomes one line with gaps.
function joined(trace) {
  const shape = [trace.x, trace.y].find((values) => values.shape?.length === 2)?.shape;
  const join = (values) => {
    if (!shape) return flat(values);
    const [rows, length] = shape;
    const line = new Float32Array(rows * (length + 1)).fill(NaN);
    for (let row = 0; row < rows; row++) {
      line.set(flat(values.shape?.length === 2 ? values.at(row) : values), row * (length + 1));
    }
    return line;
  };
  // Plotly removes an empty label for good, so a blank stands in.
  const text = trace.text?.map((label) => label || "\u00a0");
  return { ...trace, x: join(trace.x), y: join(trace.y), text };
}
