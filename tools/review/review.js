// The review's page, made from the same JSON as --json writes.

const review = JSON.parse(document.getElementById('review').textContent)
const {moves, positions, players} = review

const COLORS = ['B', 'W']
const GRADES = {best: "Hayago's choice", good: 'Good', inaccuracy: 'Inaccuracy', mistake: 'Mistake', blunder: 'Blunder'}
const LETTERS = 'ABC'
// The graph's range is a multiple of the step, and holds this share of the leads: a last collapse must not flatten it.
const LEAD_STEP = 10
const LEADS_IN_RANGE = 0.95

const isMistake = move => move.grade === 'mistake' || move.grade === 'blunder'
const turnOf = move => move.number - moves[0].number + 1
const nameOf = color => players[color].name || COLOR_NAMES[color]
const formatLead = lead => (lead === 0 ? 'even' : `${lead > 0 ? 'B' : 'W'}+${Math.abs(lead).toFixed(1)}`)
const formatRate = rate => (rate >= 0.5 ? `B ${Math.round(100 * rate)}%` : `W ${Math.round(100 - 100 * rate)}%`)
const row = (tag, cells, attributes = {}) => html('tr', attributes, cells.map(cell => html(tag, {}, cell)))

const shown = {hints: true, ownership: false}
const verdict = html('h2', {role: 'status'})
const choices = html('div', {class: 'choices'})
const comment = html('p', {class: 'comment'})
const viewer = new Viewer(review, show)

// The engine's choices for the last move, and that move itself with the best play after it.
function optionsAt(turn) {
  const {move, color, before = positions[turn - 1]} = moves[turn - 1]
  const after = positions[turn]
  const isAnswered = moves[turn]?.color !== color || moves[turn].setup
  const played = {...after, line: [move, ...(isAnswered ? after.choices[0].line : [])], isPlayed: true}
  const options = before.choices.map(choice => (choice.line[0] === move ? played : choice))
    .slice(0, LETTERS.length).map((option, index) => ({...option, letter: LETTERS[index]}))
  return options.some(option => option.isPlayed) ? options : [...options, played]
}

const isOnBoard = option => viewer.line?.moves[0].move === option.line[0]
const toggleLine = option => (isOnBoard(option) ? viewer.go(viewer.turn) : viewer.showLine(option.line))

function optionButton(option) {
  return html('button', {'aria-pressed': isOnBoard(option), onclick: () => toggleLine(option)},
    html('span', {class: `letter ${option.letter ?? ''}`}, option.letter),
    html('b', {}, option.line[0], option.isPlayed === true && html('small', {}, ' played')),
    html('span', {}, formatLead(option.lead)), html('span', {}, formatRate(option.win_rate)),
    html('small', {class: 'sequel'}, option.line.slice(1).join(' ')))
}

function describe(move) {
  if (!move) return 'The start'
  const loss = move.points_lost > 0 ? ` −${move.points_lost.toFixed(1)}` : ''
  return [html('span', {}, stoneIcon(move.color), `Move ${move.number}: ${move.move}`),
    html('span', {class: `badge ${move.grade}`, title: 'Points lost'}, GRADES[move.grade] + loss)]
}

function show({turn, line}) {
  const move = moves[turn - 1]
  const options = move && shown.hints ? optionsAt(turn) : []
  const advice = !move ? 'Step with the arrow keys or swipe the board, or pick one of the worst moves below.'
    : line ? 'A variation is on the board. Step through it, or choose it again to return to the game.'
    : shown.hints ? 'Choose a move to see its line on the board.' : 'Hints are off. Where would you play instead?'
  setChildren(verdict, describe(move))
  setChildren(choices, options.map(optionButton), html('small', {}, advice))
  comment.textContent = (move ? [move.note, move.comment] : [...review.warnings, review.comment]).filter(Boolean).join('\n\n')
  rateGraph.show(turn, formatRate(positions[turn].win_rate))
  leadGraph.show(turn, formatLead(positions[turn].lead))
  previousButton.disabled = mistakeBeside(-1) === undefined
  nextButton.disabled = mistakeBeside(1) === undefined
  for (const [name, button] of Object.entries(switches)) button.setAttribute('aria-pressed', shown[name])
  return {
    lastMoveStyle: move?.grade,
    ownership: shown.ownership ? positions[turn].ownership : [],
    marks: options.filter(option => !option.isPlayed).map(option =>
      ({move: option.line[0], label: option.letter, style: `choice ${option.letter}`, onclick: () => toggleLine(option)})),
  }
}

function mistakeBeside(direction) {
  const turns = moves.filter(isMistake).map(turnOf).filter(turn => Math.sign(turn - viewer.turn) === direction)
  return turns.at(direction > 0 ? 0 : -1)
}

const seekMistake = direction => viewer.go(mistakeBeside(direction) ?? viewer.turn)

function flip(name) {
  shown[name] = !shown[name]
  viewer.go(viewer.turn)
}

function makeGraph(title, field, least, most, labels) {
  return new Graph({
    title, least, most, labels, onseek: turn => viewer.go(turn),
    curves: [{values: positions.map(position => position[field]), style: 'trend', isFilled: true}],
    dots: moves.filter(isMistake).map(move => ({move: turnOf(move), style: move.grade})),
  })
}

function heading() {
  const player = color => html('span', {}, stoneIcon(color), html('bdi', {}, nameOf(color)), ' ', html('small', {}, players[color].rank))
  const rules = `${review.rules[0].toUpperCase()}${review.rules.slice(1)} rules`
  const {assumed} = review
  const terms = [review.result, review.event, review.date, rules + (assumed.rules ? ' (assumed)' : ''),
    `komi ${review.komi}${assumed.komi ? ' (assumed)' : ''}`,
    review.handicap > 0 && `handicap ${review.handicap}${assumed.handicap_stones ? ' (points assumed)' : ''}`]
  return html('header', {}, html('h1', {}, COLORS.map(player)), html('small', {}, terms.filter(Boolean).join(' · ')))
}

function worstMoves(color) {
  const entry = move => html('button', {
    onclick: () => {
      viewer.go(turnOf(move))
      viewer.board.element.scrollIntoView({block: 'nearest'})
      verdict.scrollIntoView({block: 'nearest'})
    },
  }, html('span', {}, html('b', {}, move.number), ` ${move.move}`, html('small', {}, ` → ${move.best}`)),
  html('span', {class: `badge ${move.grade}`}, `−${move.points_lost.toFixed(1)}`))
  const worst = players[color].worst_moves.map(number => entry(moves[number - moves[0].number]))
  return html('div', {}, html('h4', {}, stoneIcon(color), nameOf(color)), worst.length > 0 ? worst : html('small', {}, 'None'))
}

function summary() {
  const cells = ({moves: count, points_lost: lost, best, mistake, blunder}) =>
    (count === 0 ? ['–', '–', '–'] : [(lost / count).toFixed(1), mistake + blunder, `${Math.round((100 * best) / count)}%`])
  return html('table', {class: 'summary'}, COLORS.map(color => [
    row('th', [[stoneIcon(color), nameOf(color)], 'Points lost a move', 'Mistakes', "Hayago's choice"]),
    Object.entries({...players[color].phases, 'whole game': players[color].total})
      .map(([phase, totals]) => row('td', [phase, ...cells(totals)])),
  ]))
}

const leads = positions.map(({lead}) => Math.abs(lead)).sort((a, b) => a - b)
const widestLead = LEAD_STEP * (1 + Math.floor(leads[Math.floor(LEADS_IN_RANGE * leads.length)] / LEAD_STEP))
const rateGraph = makeGraph('Win rate', 'win_rate', 0, 1, ['B 100', '50%', 'W 100'])
const leadGraph = makeGraph('Lead in points', 'lead', -widestLead, widestLead, [`B+${widestLead}`, '0', `W+${widestLead}`])
const previousButton = html('button', {onclick: () => seekMistake(-1), 'aria-label': 'Previous mistake'}, '‹ Mistake')
const nextButton = html('button', {onclick: () => seekMistake(1), 'aria-label': 'Next mistake'}, 'Mistake ›')
const switches = {
  hints: html('button', {onclick: () => flip('hints')}, 'Hints'),
  ownership: html('button', {onclick: () => flip('ownership')}, 'Ownership'),
}

Object.assign(viewer.keys, {
  n: () => seekMistake(1),
  p: () => seekMistake(-1),
  b: () => viewer.turn > 0 && toggleLine(optionsAt(viewer.turn)[0]),
  h: () => flip('hints'),
  o: () => flip('ownership'),
  Escape: () => viewer.go(viewer.turn),
})
addEventListener('keydown', event => viewer.press(event))

viewer.element.prepend(heading())
setChildren(viewer.panel,
  html('div', {class: 'tools'}, previousButton, nextButton, Object.values(switches)),
  html('section', {class: 'move'}, verdict, choices, comment),
  rateGraph.element, leadGraph.element,
  html('h3', {}, 'Worst moves'), html('div', {class: 'worst'}, COLORS.map(worstMoves)),
  html('h3', {}, 'By phase'), summary(),
  html('p', {class: 'note'}, `Estimates by ${review.engine}. Keys: ← → step, with Shift by ten; Home, End; N and P next and `,
    'previous mistake; B the best line; Esc back to the game; H hints; O ownership.'))
document.body.append(viewer.element)
viewer.go(0)
