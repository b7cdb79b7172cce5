// Steps through a game on a board: by buttons, keys, swipes and a slider. The page fills the panel beside it.

const LONG_STEP = 10
const SWIPE_PIXELS = 30

const positionOf = setup => new Map(Object.entries(setup).flatMap(([color, stones]) => stones.map(stone => [stone, color])))

class Viewer {
  // The game has a `size`, a `setup` of vertices by colour, and `moves` of {color, move}, which may have a
  // `setup` of their own. `onshow` is called whenever the position changes, and may return what Board.draw takes,
  // and `hidesMove` for the position before the last move. `onpoint` is called with a point that is clicked.
  constructor(game, onshow, onpoint) {
    this.moves = game.moves
    this.onshow = onshow
    this.board = new Board(game.size)
    this.positions = [positionOf(game.setup)]
    game.moves.forEach((move, turn) => this.positions.push(this.board.after(this.before(turn + 1), move)))
    this.turn = 0  // The moves of the game that are on the board.
    this.line = null  // A variation that is shown in their place.

    this.keys = {
      ArrowLeft: event => this.step(event.shiftKey ? -LONG_STEP : -1),
      ArrowRight: event => this.step(event.shiftKey ? LONG_STEP : 1),
      Home: () => this.go(0),
      End: () => this.go(Infinity),
    }
    const button = (name, path, onclick) => html('button', {'aria-label': name, title: name, onclick},
      svg('svg', {viewBox: '0 0 12 12'}, svg('path', {d: path})))
    this.slider = html('input', {type: 'range', max: game.moves.length, 'aria-label': 'Move', autocomplete: 'off',
      oninput: () => this.go(this.slider.valueAsNumber)})
    this.caption = html('p', {class: 'caption', 'aria-live': 'polite'})
    this.panel = html('div', {class: 'panel'})
    this.element = html('div', {class: 'viewer'},
      html('div', {class: 'table'}, this.board.element,
        html('nav', {},
          button('First move', 'M3 2v8M9 2 5 6l4 4', () => this.go(0)),
          button('Back', 'M8 2 4 6l4 4', () => this.step(-1)),
          this.slider,
          button('Forward', 'm4 2 4 4-4 4', () => this.step(1)),
          button('Last move', 'M9 2v8M3 2l4 4-4 4', () => this.go(Infinity))),
        this.caption),
      this.panel)
    this.listenToPointer(onpoint)
  }

  // What the move of that number was played on.
  before(turn) {
    const {setup} = this.moves[turn - 1]
    return setup ? positionOf(setup) : this.positions[turn - 1]
  }

  listenToPointer(onpoint) {
    let start = 0
    this.board.element.addEventListener('pointerdown', event => { start = event.clientX })
    this.board.element.addEventListener('pointerup', event => {
      if (Math.abs(event.clientX - start) >= SWIPE_PIXELS) this.step(Math.sign(start - event.clientX))
      else if (event.button === 0 && this.board.vertexAt(event)) onpoint?.(this.board.vertexAt(event))
    })
  }

  // For the page to call with each keydown. The browser keeps its own shortcuts.
  press(event) {
    const action = this.keys[event.key] ?? this.keys[event.key.toLowerCase()]
    if (!action || event.ctrlKey || event.altKey || event.metaKey || event.target.matches('select, [type=text]')) return
    event.preventDefault()
    action(event)
  }

  go(turn) {
    this.turn = clamp(turn, 0, this.moves.length)
    this.line = null
    this.draw()
  }

  // Shows `vertices` as played in turn, in place of the game's last move.
  showLine(vertices) {
    const first = this.moves[this.turn - 1].color
    const moves = vertices.map((move, index) => ({move, color: index % 2 === 0 ? first : opponent(first)}))
    this.line = {moves, shown: 1}
    this.draw()
  }

  // Within a variation, if one is shown. Stepping back out of it returns to the game.
  step(count) {
    if (!this.line) return this.go(this.turn + count)
    this.line.shown = Math.min(this.line.shown + count, this.line.moves.length)
    if (this.line.shown < 1) this.line = null
    this.draw()
  }

  draw() {
    this.slider.value = this.turn
    const {marks = [], lastMoveStyle = '', hidesMove = false, ...rest} = this.onshow(this) ?? {}
    if (this.line) return this.drawLine(this.line.moves.slice(0, this.line.shown), marks.filter(mark => mark.isOnLines))
    setChildren(this.caption)
    const turn = hidesMove ? this.turn - 1 : this.turn
    const last = this.moves.slice(0, turn).slice(-1).map(({move}) => ({move, style: `last ${lastMoveStyle}`, radius: 0.26}))
    this.board.draw(hidesMove ? this.before(this.turn) : this.positions[turn], {marks: [...last, ...marks], ...rest})
  }

  // As in a book, a point keeps its first number, and the caption has the passes and the moves on a numbered point.
  drawLine(moves, marks) {
    const position = moves.reduce((before, move) => this.board.after(before, move), this.before(this.turn))
    const firstAt = vertex => moves.findIndex(({move}) => move === vertex) + 1
    const notes = moves.flatMap(({move}, index) =>
      (move === 'pass' ? `${index + 1} passes` : firstAt(move) <= index ? `${index + 1} at ${firstAt(move)}` : []))
    const {color, move: last} = moves.at(-1)
    setChildren(this.caption, stoneIcon(color), `Stone ${moves.length} of ${this.line.moves.length}: ${last}`,
      notes.length > 0 && ` (${notes.join(', ')})`)
    const numbers = [...new Set(moves.map(({move}) => move))]
      .map(move => ({move, label: firstAt(move), style: move === last ? 'number latest' : 'number'}))
    this.board.draw(position, {marks: [...marks.filter(({move}) => position.has(move) && !firstAt(move)), ...numbers]})
  }
}
