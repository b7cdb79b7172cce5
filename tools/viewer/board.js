// The board: captures, and drawing. A position is a Map from GTP vertices ("D4") to colours ("B" or "W").

const COLUMNS = 'ABCDEFGHJKLMNOPQRSTUVWXYZ'
const LEAST_OWNERSHIP_SHOWN = 0.2
const LARGEST_SQUARE = 0.42  // Of the space between two lines.

class Board {
  // The size is one number for a square, or text such as "13x9".
  constructor(size) {
    const [width, height = width] = String(size).split('x').map(Number)
    Object.assign(this, {width, height})
    this.stones = svg('g')
    this.marks = svg('g')
    const shine = (id, ...colors) => svg('radialGradient', {id, cx: 0.35, cy: 0.3, r: 0.75},
      colors.map((color, offset) => svg('stop', {offset, 'stop-color': color})))
    this.element = svg('svg',
      {class: 'goban', role: 'img', 'aria-label': 'Board', viewBox: `-1.2 -.8 ${width + 1} ${height + 1}`},
      shine('shine-B', '#555', '#0a0a0a'), shine('shine-W', '#fff', '#d4d4d0'), this.grid(), this.stones, this.marks)
  }

  // x and y count from the top left.
  vertex(x, y) { return COLUMNS[x] + (this.height - y) }
  place(vertex) { return [COLUMNS.indexOf(vertex[0]), this.height - vertex.slice(1)] }

  // Under a pointer, or undefined beside the grid.
  vertexAt({clientX, clientY}) {
    const point = new DOMPoint(clientX, clientY).matrixTransform(this.element.getScreenCTM().inverse())
    const vertex = this.vertex(Math.round(point.x), Math.round(point.y))
    return this.contains(vertex) ? vertex : undefined
  }

  contains(vertex) {
    const [x, y] = this.place(String(vertex))
    return x >= 0 && x < this.width && y >= 0 && y < this.height && Number.isInteger(y)
  }

  neighbors(vertex) {
    const [x, y] = this.place(vertex)
    return [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]]
      .filter(([x, y]) => x >= 0 && x < this.width && y >= 0 && y < this.height).map(point => this.vertex(...point))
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
    const [right, bottom] = [this.width - 1, this.height - 1]
    const [columns, rows] = [this.width, this.height].map(length => [...Array(length).keys()])
    const stars = last => {
      const edge = last >= 11 ? 3 : 2
      return last < 6 ? [] : last >= 14 && last % 2 === 0 ? [edge, last / 2, last - edge] : [edge, last - edge]
    }
    const points = stars(right).flatMap(x => stars(bottom).map(y => [x, y]))
    if (points.length === 4 && right % 2 === 0 && bottom % 2 === 0) points.push([right / 2, bottom / 2])
    return svg('g', {class: 'ruling'},
      svg('path', {d: [...rows.map(y => `M0 ${y}h${right}`), ...columns.map(x => `M${x} 0v${bottom}`)].join('')}),
      points.map(([cx, cy]) => svg('circle', {cx, cy, r: 0.1})),
      columns.map(x => svg('text', {x, y: bottom + 0.82}, COLUMNS[x])),
      rows.map(y => svg('text', {x: -0.84, y}, this.height - y)))
  }

  // A mark is a disc with a label, in a style of the page's choice. Ownership is Black's, from -1 to 1, for each
  // point from the top left. The `dead` stones are drawn faint.
  draw(position, {marks = [], ownership = [], dead = []}) {
    const at = (vertex, attributes, ...children) =>
      svg('g', {transform: `translate(${this.place(vertex)})`, 'data-at': vertex, ...attributes}, children)
    const square = (owner, index) => {
      const vertex = this.vertex(index % this.width, Math.floor(index / this.width))
      const color = owner > 0 ? 'B' : 'W'
      if (Math.abs(owner) < LEAST_OWNERSHIP_SHOWN || position.get(vertex) === color) return false
      const side = LARGEST_SQUARE * Math.abs(owner)
      return at(vertex, {class: `owned ${color}`}, svg('rect', {x: -side / 2, y: -side / 2, width: side, height: side}))
    }
    setChildren(this.stones,
      [...position].map(([vertex, color]) =>
        at(vertex, {class: `stone ${color}${dead.includes(vertex) ? ' dead' : ''}`}, svg('circle', {r: 0.48}))),
      ownership.map(square))
    setChildren(this.marks, marks.filter(mark => mark.move !== 'pass').map(({move, style, label, radius = 0.46, onclick}) =>
      at(move, {class: `mark ${style} on-${position.get(move) ?? 'board'}`, onclick},
        svg('circle', {r: radius}), svg('text', {}, label))))
  }
}

