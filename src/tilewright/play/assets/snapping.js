// Snapping a polygon to others, corner to corner and edge to edge.

/**
 * @typedef {object} Edge
 * @property {Point} start
 * @property {Point} along its direction, of length 1
 * @property {number} length
 */

/** Edges this near lie along each other. The region is 100 across. */
const TOUCHING = 0.05;
/** A little more than half the finest turn that a click gives, so that every angle is reached. */
const MOST_TURN = (8 * Math.PI) / 180;
const NO_TURN = 0.002;

/** @type {(a: Point, b: Point) => number} */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1];
/** @type {(a: Point, b: Point) => number} */
const cross = (a, b) => a[0] * b[1] - a[1] * b[0];
/** @type {(a: Point, b: Point, times?: number) => Point} */
export const plus = (a, b, times = 1) => [a[0] + times * b[0], a[1] + times * b[1]];
/** @type {(a: Point, b: Point) => Point} */
const minus = (a, b) => plus(a, b, -1);

/**
 * @param {Point} point
 * @param {number} radians clockwise on the screen
 * @returns {Point}
 */
export function turned([x, y], radians) {
  const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
  return [x * cos - y * sin, x * sin + y * cos];
}

/**
 * @param {Point[][]} rings
 * @returns {Edge[]}
 */
export const edgesOf = (rings) =>
  rings.flatMap((ring) =>
    ring.map((start, k) => {
      const step = minus(ring[(k + 1) % ring.length], start);
      const length = Math.hypot(...step);
      return { start, along: [step[0] / length, step[1] / length], length };
    }),
  );

/**
 * @param {Edge[]} edges
 * @param {number} turn
 * @param {Point} shift
 */
const moved = (edges, turn, shift) =>
  edges.map(({ start, along, length }) => ({
    start: plus(turned(start, turn), shift),
    along: turned(along, turn),
    length,
  }));

/**
 * Where a piece should lie, if it is let go with its centre at a point: the nearby place in which
 * the most of its outline lies along walls.
 * @param {Edge[]} edges the piece's, about its centre
 * @param {Point} centre
 * @param {Edge[]} walls each runs as an edge of the piece would that lay along it
 * @param {{reach: number, turns: boolean}} how `reach` is how far the piece may be moved
 * @returns {{turn: number, centre: Point}}
 */
export function snap(edges, centre, walls, { reach, turns }) {
  const radius = Math.max(...edges.map(({ start }) => Math.hypot(...start)));
  const near = walls.filter((wall) => distance(centre, wall) < radius + reach);
  let [best, highest] = [{ turn: 0, centre }, -Infinity];
  const places = [
    ...cornerPlaces(edges, centre, near),
    ...edgePlaces(edges, centre, near, turns ? MOST_TURN : NO_TURN, reach),
  ];
  for (const place of places) {
    const slide = Math.hypot(...minus(place.centre, centre));
    if (slide > reach) continue;
    const laid = moved(edges, place.turn, place.centre);
    const effort = (slide + radius * Math.abs(place.turn)) / 4;
    const score = contact(laid, near) + reach * cornersMet(laid, near) - effort;
    if (score > highest) [best, highest] = [place, score];
  }
  return turns ? best : { turn: 0, centre: best.centre };
}

/**
 * @param {Edge[]} edges
 * @param {Point} centre
 * @param {Edge[]} walls
 */
function* cornerPlaces(edges, centre, walls) {
  yield { turn: 0, centre };
  for (const edge of edges) {
    for (const wall of walls) yield { turn: 0, centre: minus(wall.start, edge.start) };
  }
}

/**
 * Each edge laid along each wall that it nearly follows, and then slid until it meets another.
 * @param {Edge[]} edges
 * @param {Point} centre
 * @param {Edge[]} walls
 * @param {number} mostTurn
 * @param {number} reach
 */
function* edgePlaces(edges, centre, walls, mostTurn, reach) {
  for (const edge of edges) {
    for (const wall of walls) {
      const turn = Math.atan2(cross(edge.along, wall.along), dot(edge.along, wall.along));
      if (Math.abs(turn) > mostTurn) continue;
      const gap = cross(wall.along, minus(plus(turned(edge.start, turn), centre), wall.start));
      if (Math.abs(gap) > reach) continue;
      const against = plus(centre, [wall.along[1], -wall.along[0]], gap);
      const laid = moved(edges, turn, against);
      const ahead = slides(laid, walls, wall.along);
      const behind = slides(walls, laid, wall.along).map((slide) => -slide);
      for (const slide of [0, ...ahead, ...behind]) {
        yield { turn, centre: plus(against, wall.along, slide) };
      }
    }
  }
}

/**
 * How far each corner of some edges must go in a direction to meet each of some others.
 * @param {Edge[]} moving
 * @param {Edge[]} still
 * @param {Point} direction
 */
function slides(moving, still, direction) {
  return still.flatMap((edge) => {
    const steepness = cross(edge.along, direction);
    if (Math.abs(steepness) < 0.01) return [];
    return moving.flatMap(({ start }) => {
      const slide = cross(edge.along, minus(edge.start, start)) / steepness;
      return distance(plus(start, direction, slide), edge) < TOUCHING ? [slide] : [];
    });
  });
}

/**
 * @param {Point} point
 * @param {Edge} edge
 */
function distance(point, { start, along, length }) {
  const foot = Math.min(length, Math.max(0, dot(minus(point, start), along)));
  return Math.hypot(...minus(point, plus(start, along, foot)));
}

/**
 * The length along which edges lie on walls.
 * @param {Edge[]} edges
 * @param {Edge[]} walls
 */
function contact(edges, walls) {
  let total = 0;
  for (const { start, along, length } of edges) {
    for (const wall of walls) {
      const ends = [start, plus(start, along, length)].map((end) => minus(end, wall.start));
      if (ends.some((end) => Math.abs(cross(wall.along, end)) > TOUCHING)) continue;
      const [from, to] = ends.map((end) => dot(end, wall.along));
      total += Math.max(0, Math.min(to, wall.length) - Math.max(from, 0));
    }
  }
  return total;
}

/**
 * @param {Edge[]} edges
 * @param {Edge[]} walls
 */
const cornersMet = (edges, walls) =>
  edges.filter(({ start }) =>
    walls.some((wall) => Math.hypot(...minus(start, wall.start)) < TOUCHING),
  ).length;
