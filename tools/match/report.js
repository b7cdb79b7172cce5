// Opens a game's card in the viewer, with the win rates that its players gave. #game-3-move-87 names a place.

const words = text => text.split(' ').filter(word => word !== '')

function readGame({size, handicap, moves, rates}) {
  const winRates = words(rates).map(rate => (rate === '-' ? null : Number(rate)))
  return {
    size,
    setup: {B: words(handicap)},
    moves: words(moves).map((word, index) => ({color: word[0], move: word.slice(1), rate: winRates[index] ?? null})),
  }
}

// One for each player, or the referee's alone.
function readCurves(card, moves) {
  const curve = (style, name, colors) =>
    ({style, name, values: [null, ...moves.map(({color, rate}) => (colors.includes(color) ? rate : null))]})
  if ('byReferee' in card.dataset) return [curve('by-referee', 'the referee', 'BW')]
  return [['by-black', 'B'], ['by-white', 'W']]
    .map(([style, color]) => curve(style, `${card.querySelector(`span.${style}`).textContent} (${COLOR_NAMES[color]})`, color))
}

function readDeadStones(card, board) {
  const paths = [...card.querySelectorAll('path.dead')].map(path => path.getAttribute('d')).join('')
  return [...paths.matchAll(/M(\d+) (\d+)/g)].map(([, x, y]) => board.vertex(Number(x), Number(y)))
}

let closeReplay = null

function replay(card, firstTurn) {
  const game = readGame(card.dataset)
  const curves = readCurves(card, game.moves)
  const status = html('p', {role: 'status'})
  const readings = html('table')
  const graph = new Graph({
    title: "Black's win rate", least: 0, most: 100, labels: ['100%', '50%', '0%'], curves, onseek: turn => viewer.go(turn),
  })
  const viewer = new Viewer(game, ({turn}) => {
    const last = game.moves[turn - 1]
    setChildren(status, last ? [stoneIcon(last.color), `Move ${turn} of ${game.moves.length}: ${last.move}`] : 'The start')
    setChildren(readings, curves.map(({style, name, values}) => {
      const latest = values.slice(0, turn + 1).filter(value => value !== null).at(-1)
      return html('tr', {class: style},
        html('td', {}, `Black's win rate, as ${name} saw it`), html('td', {}, latest === undefined ? 'not given' : `${latest.toFixed(1)}%`))
    }))
    graph.show(turn)
    setAddress(turn > 0 ? `${card.id}-move-${turn}` : card.id)
    const dead = turn === game.moves.length ? readDeadStones(card, viewer.board) : []
    if (dead.length > 0) status.append('. Faint stones are dead.')
    return {dead}
  })
  const onkeydown = event => viewer.press(event)
  closeReplay = () => {
    removeEventListener('keydown', onkeydown)
    dialog.close()
    dialog.remove()
    closeReplay = null
    setAddress('')
  }
  const dialog = html('dialog', {onclose: () => dialog.isConnected && closeReplay()}, viewer.element)
  setChildren(viewer.panel,
    html('button', {class: 'close', onclick: () => dialog.close()}, 'Close'),
    html('h2', {}, `${card.querySelector('a').textContent}: ${card.querySelector('strong').textContent}`),
    card.querySelector('p').cloneNode(true), html('p', {class: 'note'}, card.querySelector('small').textContent),
    status, readings, graph.element)
  addEventListener('keydown', onkeydown)
  document.body.append(dialog)
  viewer.go(firstTurn)
  dialog.showModal()
}

for (const card of document.querySelectorAll('article[data-moves]')) {
  // A replay gets an entry in the history, so that Back leaves it.
  const onclick = event => {
    if (event.ctrlKey || event.metaKey) return
    event.preventDefault()
    history.pushState(null, '', `#${card.id}`)
    replay(card, 0)
  }
  for (const part of ['a', 'div']) card.querySelector(part).addEventListener('click', onclick)
  card.querySelector('div').after(html('button', {onclick}, 'Replay'))
}

followAddress(place => {
  closeReplay?.()
  const [, id, turn = 0] = place.match(/^(game-\d+)(?:-move-(\d+))?$/) ?? []
  const card = id && document.querySelector(`#${id}[data-moves]`)
  if (card) replay(card, Number(turn))
})
