// The board: captures, and drawing. A position is a Map from GTP vertices ("D4") to colours ("B" or "W").

const COLUMNS = 'ABCDEFGHJKLMNOPQRSTUVWXYZ'
const LEAST_OWNERSHIP_SHOWN = 0.2
const LARGEST_SQUARE = 0.42  // Of the space between two lines.

class Board {
  constructor(size) {
    this.size = size
    this.stones = svg('g')
    this.marks = svg('g')
    const shine = (id, ...colors) => svg('radialGradient', {id, cx: 0.35, cy: 0.3, r: 0.75},
      colors.map((color, offset) => svg('stop', {offset, 'stop-color': color})))
    this.element = svg('svg',
      {class: 'goban', role: 'img', 'aria-label': 'Board', viewBox: `-1.2 -.8 ${size + 1} ${size + 1}`},
      shine('shine-B', '#555', '#0a0a0a'), shine('shine-W', '#fff', '#d4d4d0'), this.grid(), this.stones, this.marks)
  }

  // x and y count from the top left.
  vertex(x, y) { return COLUMNS[x] + (this.size - y) }
  place(vertex) { return [COLUMNS.indexOf(vertex[0]), this.size - vertex.slice(1)] }

  neighbors(vertex) {
    const [x, y] = this.place(vertex)
    return [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]]
      .filter(point => point.every(axis => axis >= 0 && axis < this.size)).map(point => this.vertex(...point))
  }

  removeIfCaptured(position, stone) {
    const chain = new Set([stone])
    for (const member of chain) {
      for (const next of this.neighbors(member)) {
        if (!position.has(next)) return
        if (position.get(next) === position.get(stone)) chain.add(next)
      }
    }
    for (const member of chain) position.delete(member)
  }

  // The position after a legal move.
  after(before, {color, move}) {
    if (move === 'pass') return before
    const position = new Map(before).set(move, color)
    for (const next of this.neighbors(move)) {
      if (position.get(next) === opponent(color)) this.removeIfCaptured(position, next)
    }
    this.removeIfCaptured(position, move)
    return position
  }

  grid() {
    const last = this.size - 1
    const lines = [...Array(this.size).keys()]
    const edge = this.size >= 12 ? 3 : 2
    const stars = this.size < 7 ? [] : this.size >= 15 && last % 2 === 0 ? [edge, last / 2, last - edge] : [edge, last - edge]
    const points = stars.flatMap(x => stars.map(y => [x, y]))
    if (stars.length === 2 && last % 2 === 0) points.push([last / 2, last / 2])
    return svg('g', {class: 'ruling'},
      svg('path', {d: lines.map(line => `M0 ${line}h${last}M${line} 0v${last}`).join('')}),
      points.map(([cx, cy]) => svg('circle', {cx, cy, r: 0.1})),
      lines.map(line => [svg('text', {x: line, y: last + 0.82}, COLUMNS[line]),
                         svg('text', {x: -0.84, y: line}, this.size - line)]))
  }

  // A mark is a disc with a label, in a style of the page's choice. Ownership is Black's, from -1 to 1, for each
  // point from the top left.
  draw(position, {marks = [], ownership = []}) {
    const at = (vertex, attributes, ...children) =>
      svg('g', {transform: `translate(${this.place(vertex)})`, 'data-at': vertex, ...attributes}, children)
    const square = (owner, index) => {
      const vertex = this.vertex(index % this.size, Math.floor(index / this.size))
      const color = owner > 0 ? 'B' : 'W'
      if (Math.abs(owner) < LEAST_OWNERSHIP_SHOWN || position.get(vertex) === color) return false
      const side = LARGEST_SQUARE * Math.abs(owner)
      return at(vertex, {class: `owned ${color}`}, svg('rect', {x: -side / 2, y: -side / 2, width: side, height: side}))
    }
    setChildren(this.stones,
      [...position].map(([vertex, color]) => at(vertex, {class: `stone ${color}`}, svg('circle', {r: 0.48}))),
      ownership.map(square))
    setChildren(this.marks, marks.filter(mark => mark.move !== 'pass').map(({move, style, label, radius = 0.46, onclick}) =>
      at(move, {class: `mark ${style} on-${position.get(move) ?? 'board'}`, onclick},
        svg('circle', {r: radius}), svg('text', {}, label))))
  }
}

