// The picture of a view with too many leases to draw one by one: each pixel's colour says how busy its host is then.

const STRENGTH = 0.5;

/** Adds up rectangles at a fixed cost for each, by noting only their corners and summing once at the end. */
export class Shade {
  #view;
  #width;
  #height;
  #corners = new Map();

  constructor(view, width, height) {
    [this.#view, this.#width, this.#height] = [view, width, height];
  }

  /** It counts in the pixels whose centres it covers. */
  add(colour, start, end, firstRow, rows, share) {
    const {from, to, row, rows: rowsInView} = this.#view;
    const within = (part, size) => Math.max(0, Math.min(size, Math.round(part * size)));
    const top = within((firstRow - row) / rowsInView, this.#height) * (this.#width + 1);
    const bottom = within((firstRow + rows - row) / rowsInView, this.#height) * (this.#width + 1);
    const left = within((start - from) / (to - from), this.#width);
    const right = within((end - from) / (to - from), this.#width);
    if (top === bottom || left === right) return;
    if (!this.#corners.has(colour)) this.#corners.set(colour, new Float32Array((this.#width + 1) * (this.#height + 1)));
    const corners = this.#corners.get(colour);
    corners[top + left] += share;
    corners[top + right] -= share;
    corners[bottom + left] -= share;
    corners[bottom + right] += share;
  }

  /** Returns the timeline's backdrop. Where leases share a host, the colour that has most of it is shown. */
  finish() {
    const [width, height] = [this.#width, this.#height];
    const image = new ImageData(width, height);
    const most = new Float32Array(width * height);
    for (const [colour, corners] of this.#corners) {
      const {r, g, b} = d3.rgb(colour);
      const shares = new Float64Array(width);
      for (let y = 0, pixel = 0; y < height; y++) {
        for (let x = 0, change = 0; x < width; x++, pixel++) {
          const share = shares[x] += change += corners[y * (width + 1) + x];
          image.data[4 * pixel + 3] += 255 * STRENGTH * Math.min(1, share);
          if (share <= most[pixel]) continue;
          most[pixel] = share;
          image.data[4 * pixel] = r;
          image.data[4 * pixel + 1] = g;
          image.data[4 * pixel + 2] = b;
        }
      }
    }
    const picture = Object.assign(document.createElement("canvas"), {width, height});
    picture.getContext("2d").putImageData(image, 0, 0);
    return {...this.#view, picture};
  }
}
