// A graph over the moves of a game, with Black's advantage upwards. Pressing or dragging on it seeks.

const MOST_MOVE_TICKS = 7

class Graph {
  // A curve has a style, and a value or null for each position. `labels` name the top, the middle and the bottom.
  constructor({title, least, most, labels, curves, dots = [], onseek}) {
    this.moves = Math.max(curves[0].values.length - 1, 1)
    const y = value => (100 * (most - clamp(value, least, most))) / (most - least)
    const line = ({values, style, isFilled}) => {
      const points = values.flatMap((value, move) => (value === null ? [] : `${this.x(move)},${y(value)}`)).join(' ')
      return [isFilled === true && svg('polygon', {points: `0,100 ${points} 100,100`}), svg('polyline', {class: style, points})]
    }
    const seek = event => {
      const box = plot.getBoundingClientRect()
      onseek(Math.round((this.moves * (event.clientX - box.left)) / box.width))
    }
    const step = [1, 2, 5, 10, 20, 50, 100, 200].find(each => this.moves / each <= MOST_MOVE_TICKS) ?? 500
    const ticks = Array.from({length: Math.floor(this.moves / step)}, (_, tick) => (tick + 1) * step)

    this.cursor = svg('line', {class: 'cursor', y2: '100%'})
    this.reading = html('b')
    const plot = svg('svg', {
      class: 'plot', role: 'img', 'aria-label': title,
      onclick: seek,
      onpointermove: event => event.buttons === 1 && seek(event),
    },
      svg('svg', {viewBox: '0 0 100 100', preserveAspectRatio: 'none'},
        curves.map(line), svg('path', {class: 'even', d: 'M0 50h100'})),
      labels.map((label, row) => svg('text', {class: 'level', x: -5, y: `${6 + 44 * row}%`}, label)),
      ticks.map(move => svg('text', {x: `${this.x(move)}%`, y: '100%', dy: 10}, move)),
      this.cursor,
      dots.map(({move, style}) =>
        svg('circle', {class: style, cx: `${this.x(move)}%`, cy: `${y(curves[0].values[move])}%`, r: 3.5})))
    this.element = html('figure', {class: 'graph'}, html('figcaption', {}, title, this.reading), plot)
  }

  x(move) { return (100 * move) / this.moves }

  show(move, reading = '') {
    for (const end of ['x1', 'x2']) this.cursor.setAttribute(end, `${this.x(move)}%`)
    this.reading.textContent = reading
  }
}

