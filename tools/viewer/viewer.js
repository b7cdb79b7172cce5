// Steps through a game on a board: by buttons, keys, swipes and a slider. The page fills the panel beside it.

const LONG_STEP = 10
const SWIPE_PIXELS = 30

const positionOf = setup => new Map(Object.entries(setup).flatMap(([color, stones]) => stones.map(stone => [stone, color])))

class Viewer {
  // The game has a `size`, a `setup` of vertices by colour, and `moves` of {color, move}, which may have a
  // `setup` of their own. `onshow` is called whenever the position changes, and may return marks and ownership for
  // the board.
  constructor(game, onshow) {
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
    this.slider = html('input', {type: 'range', max: game.moves.length, 'aria-label': 'Move',
      oninput: () => this.go(this.slider.valueAsNumber)})
    this.panel = html('div', {class: 'panel'})
    this.element = html('div', {class: 'viewer'},
      html('div', {class: 'table'}, this.board.element,
        html('nav', {},
          button('First move', 'M3 2v8M9 2 5 6l4 4', () => this.go(0)),
          button('Back', 'M8 2 4 6l4 4', () => this.step(-1)),
          this.slider,
          button('Forward', 'm4 2 4 4-4 4', () => this.step(1)),
          button('Last move', 'M9 2v8M3 2l4 4-4 4', () => this.go(Infinity)))),
      this.panel)
    this.listenForSwipes()
  }

  // What the move of that number was played on.
  before(turn) {
    const {setup} = this.moves[turn - 1]
    return setup ? positionOf(setup) : this.positions[turn - 1]
  }

  listenForSwipes() {
    let start = 0
    this.board.element.addEventListener('pointerdown', event => { start = event.clientX })
    this.board.element.addEventListener('pointerup', event => {
      if (Math.abs(event.clientX - start) >= SWIPE_PIXELS) this.step(Math.sign(start - event.clientX))
    })
  }

  // For the page to call with each keydown. The browser keeps its own shortcuts.
  press(event) {
    const action = this.keys[event.key] ?? this.keys[event.key.toLowerCase()]
    if (!action || event.ctrlKey || event.altKey || event.metaKey) return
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
    this.line = {moves, shown: moves.length}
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
    const {marks = [], ownership, lastMoveStyle = ''} = this.onshow(this) ?? {}
    if (this.line) return this.drawLine(this.line.moves.slice(0, this.line.shown))
    const last = this.moves.slice(0, this.turn).slice(-1)
      .map(({move}) => ({move, style: `last ${lastMoveStyle}`, radius: 0.26}))
    this.board.draw(this.positions[this.turn], {marks: [...last, ...marks], ownership})
  }

  // A point that is played twice shows its later number.
  drawLine(moves) {
    const position = moves.reduce((before, move) => this.board.after(before, move), this.before(this.turn))
    const numbers = new Map(moves.map(({move}, index) => [move, index + 1]))
    this.board.draw(position, {marks: [...numbers].map(([move, label]) => ({move, label, style: 'number'}))})
  }
}

