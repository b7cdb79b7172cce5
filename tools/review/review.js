// The review's page, made from the same JSON as --json writes. #move-87 and #try-87 name places in it.

const review = JSON.parse(document.getElementById('review').textContent)
const {moves, positions, players} = review

const LETTERS = 'ABC'
// The graph's range is a multiple of the step, and holds this share of the leads: a last collapse must not flatten it.
const LEAD_STEP = 10
const LEADS_IN_RANGE = 0.95
const WORST_SHOWN = 5
const NOTABLE_POINTS = 2
const NOTABLE_RATE = 0.15

const turnOf = move => move.number - moves[0].number + 1
const nameOf = color => players[color].name || COLOR_NAMES[color]
const formatLead = lead => (lead === 0 ? 'even' : `${lead > 0 ? 'B' : 'W'}+${Math.abs(lead).toFixed(1)}`)
const formatRate = rate => (rate >= 0.5 ? `B ${Math.round(100 * rate)}%` : `W ${Math.round(100 - 100 * rate)}%`)
const signOf = color => (color === 'B' ? 1 : -1)
const beforeMove = turn => moves[turn - 1].before ?? positions[turn - 1]
const fightOf = move => (move.fight ? moves.filter(other => other.fight === move.fight) : [move])

const reviewed = review.side ? [review.side] : COLORS
let sides = reviewed  // Whose mistakes are sought.
const shown = {hints: true, ownership: false, practice: false}
let attempt = {}  // In practice: the `turn`, the last `vertex` tried, the `text` on it, and whether it `isSolved`.
const verdict = html('h2', {role: 'status'})
const lesson = html('div', {class: 'lesson', 'aria-live': 'polite'})
const choices = html('div', {class: 'choices'})
const comment = html('p', {class: 'comment'})
const viewer = new Viewer(review, show, tryMove)

const isAsking = () => shown.practice && viewer.turn > 0 && !attempt.isSolved

// The engine's choices for the last move, and that move itself with the best play after it. The first has the
// figures from before the move, and the played one those after it, so that they differ by the points lost.
function optionsAt(turn) {
  const {move, color} = moves[turn - 1]
  const [before, after] = [beforeMove(turn), positions[turn]]
  const isAnswered = moves[turn]?.color !== color || moves[turn].setup
  const played = {...after, line: [move, ...(isAnswered ? after.choices[0].line : [])], isPlayed: true}
  const [best] = before.choices
  const top = best.line[0] === move ? after : before
  const options = before.choices.slice(0, LETTERS.length).map((choice, index) => ({
    letter: LETTERS[index],
    ...(choice.line[0] === move ? played : {
      line: choice.line,
      lead: Math.round(10 * (top.lead + choice.lead - best.lead)) / 10,
      win_rate: clamp(top.win_rate + choice.win_rate - best.win_rate, 0, 1),
    }),
  }))
  return options.some(option => option.isPlayed) ? options : [...options, played]
}

const isOnBoard = option => viewer.line?.moves[0].move === option.line[0]
const toggleLine = option => (isOnBoard(option) ? viewer.go(viewer.turn) : viewer.showLine(option.line))

function optionButton(option) {
  return html('button', {'data-key': option.line[0], 'aria-pressed': isOnBoard(option), onclick: () => toggleLine(option)},
    html('span', {class: `letter ${option.letter ?? ''}`}, option.letter),
    html('b', {}, option.line[0], option.isPlayed === true && html('small', {}, ' played')),
    html('span', {}, formatLead(option.lead)), html('span', {}, formatRate(option.win_rate)),
    html('small', {class: 'sequel'}, option.line.slice(1).join(' ')))
}

function describe(move) {
  if (!move) return 'The start'
  if (isAsking()) return html('span', {}, stoneIcon(move.color), `Move ${move.number}: ${COLOR_NAMES[move.color]} to play`)
  const loss = move.points_lost > 0 ? ` −${move.points_lost.toFixed(1)}` : ''
  return [html('span', {}, stoneIcon(move.color), `Move ${move.number}: ${move.move}`),
    reviewed.includes(move.color) && html('span', {class: `badge ${move.grade}`, title: 'Points lost'}, GRADES[move.grade] + loss)]
}

function showPunishment() {
  viewer.showLine(optionsAt(viewer.turn).find(option => option.isPlayed).line)
  viewer.step(1)
}

function explain(move, played) {
  const [before, after] = [beforeMove(viewer.turn), positions[viewer.turn]]
  const fall = field => signOf(move.color) * (before[field] - after[field])
  const chance = ({win_rate: rate}) => `${Math.round(100 * (move.color === 'B' ? rate : 1 - rate))}%`
  const fight = fightOf(move)
  const [first, last] = [fight[0].number, fight.at(-1).number]
  return [html('p', {}, [
    move.reason?.text,
    fall('win_rate') >= NOTABLE_RATE && `${COLOR_NAMES[move.color]}'s chances fall from ${chance(before)} to ${chance(after)}.`,
    move.grade === 'best' && (fall('lead') >= NOTABLE_POINTS || fall('win_rate') >= NOTABLE_RATE) &&
      'Hayago found nothing better, and saw the trouble only after this move.',
    fight.length > 1 && `This is one fight, with ${fight.length} slips from move ${first} to ${last}.`,
  ].filter(Boolean).join(' ')),
  isFault(move) && played.line.length > 1 && html('button', {'data-key': 'punish', onclick: showPunishment}, 'Show the punishment')]
}

function tryMove(vertex) {
  if (!isAsking()) return
  const {turn, board} = viewer
  const position = viewer.before(turn)
  const isPlayable = vertex === 'pass' ||
    (board.contains(vertex) && !position.has(vertex) && board.after(position, {...moves[turn - 1], move: vertex}).has(vertex))
  attempt = isPlayable ? {turn, vertex, ...judgeTry(vertex, moves[turn - 1], beforeMove(turn))}
    : {turn, text: `${vertex} cannot be played.`}
  viewer.go(turn)
}

function reveal() {
  attempt = {turn: viewer.turn, isSolved: true}
  viewer.go(viewer.turn)
}

function question() {
  const onkeydown = ({key, target}) =>
    key === 'Enter' && target.value.trim() !== '' && tryMove(target.value.trim().toUpperCase().replace('PASS', 'pass'))
  return html('div', {class: 'tools'},
    html('input', {type: 'text', size: 9, placeholder: 'Or type it', 'aria-label': 'Your move', 'data-key': 'try', onkeydown}),
    html('button', {onclick: reveal}, 'Show the answer'))
}

function showControls(turn) {
  rateGraph.show(turn, formatRate(positions[turn].win_rate))
  leadGraph.show(turn, formatLead(positions[turn].lead))
  previousButton.disabled = mistakeBeside(-1) === undefined
  nextButton.disabled = mistakeBeside(1) === undefined
  for (const [name, button] of Object.entries(switches)) button.setAttribute('aria-pressed', shown[name])
  overview.hidden = isAsking()
  setAddress(turn > 0 ? `${shown.practice ? 'try' : 'move'}-${moves[turn - 1].number}` : '')
}

function show({turn, line}) {
  const move = moves[turn - 1]
  if (attempt.turn !== turn) attempt = {}
  showControls(turn)
  setChildren(verdict, describe(move))
  const feedback = attempt.text && html('p', {class: 'feedback'}, attempt.text)
  if (isAsking()) {
    setChildren(lesson, feedback ?? html('p', {}, 'Try a move on the board.'), question())
    for (const element of [choices, comment]) setChildren(element)
    return {hidesMove: true, marks: attempt.vertex ? [{move: attempt.vertex, label: '?', style: 'choice'}] : []}
  }
  const isJudged = move !== undefined && reviewed.includes(move.color)
  const options = isJudged && shown.hints ? optionsAt(turn) : []
  const advice = !move ? 'Step with the arrow keys or swipe the board, or pick one of the worst moves below.'
    : line ? 'A variation is on the board. Step through it, or choose it again to return to the game.'
    : !isJudged ? `Only ${nameOf(review.side)} is reviewed.`
    : shown.hints ? 'Choose a move to see its line on the board.' : 'Hints are off. Where would you play instead?'
  setChildren(lesson, feedback, options.length > 0 && explain(move, options.find(option => option.isPlayed)))
  setChildren(choices, options.map(optionButton), html('small', {}, advice))
  comment.textContent = (move ? [move.note, move.comment] : [...review.warnings ?? [], review.comment]).filter(Boolean).join('\n\n')
  const stones = (options.length > 0 && move.reason?.stones) || []
  return {
    lastMoveStyle: isJudged ? move.grade : '',
    ownership: shown.ownership ? positions[turn].ownership : [],
    marks: [
      ...stones.map(stone => ({move: stone, label: '▲', style: 'subject', isOnLines: true})),
      ...options.filter(option => !option.isPlayed).map(option =>
        ({move: option.line[0], label: option.letter, style: `choice ${option.letter}`, onclick: () => toggleLine(option)})),
    ],
  }
}

const mistakesOf = colors => moves.filter(move => isMistake(move) && !move.repeat && colors.includes(move.color))

function mistakeBeside(direction) {
  const turns = mistakesOf(sides).map(turnOf).filter(turn => Math.sign(turn - viewer.turn) === direction)
  return turns.at(direction > 0 ? 0 : -1)
}

const seekMistake = direction => viewer.go(mistakeBeside(direction) ?? viewer.turn)

function flip(name) {
  shown[name] = !shown[name]
  if (name !== 'practice') return viewer.go(viewer.turn)
  attempt = {}
  const staysPut = !shown.practice || mistakesOf(sides).includes(moves[viewer.turn - 1])
  viewer.go(staysPut ? viewer.turn : mistakeBeside(1) ?? Math.max(viewer.turn, 1))
}

// While both players miss the same point, the figures swing with each move. The curve runs through the middle.
function calmed(values) {
  const swings = turn => moves[turn]?.fight && moves[turn].fight === moves[turn - 1]?.fight
  return values.map((value, turn) => (swings(turn) ? (values[turn - 1] + 2 * value + values[turn + 1]) / 4 : value))
}

function makeGraph(title, field, least, most, labels) {
  const values = positions.map(position => position[field])
  return new Graph({
    title, least, most, labels, onseek: turn => viewer.go(turn),
    curves: [{values: calmed(values), style: 'trend', isFilled: true}, {values, style: 'swings'}],
    dots: mistakesOf(reviewed).map(move => ({move: turnOf(move), style: move.grade})),
  })
}

function heading() {
  const player = color => html('span', {}, stoneIcon(color), html('bdi', {}, nameOf(color)), ' ', html('small', {}, players[color].rank))
  const rules = `${review.rules[0].toUpperCase()}${review.rules.slice(1)} rules`
  const {assumed = {}} = review
  const terms = [review.result, review.event, review.date, rules + (assumed.rules ? ' (assumed)' : ''),
    `komi ${review.komi}${assumed.komi ? ' (assumed)' : ''}`,
    review.handicap > 0 && `handicap ${review.handicap}${assumed.handicap_stones ? ' (points assumed)' : ''}`]
  return html('header', {}, html('h1', {}, COLORS.map(player)), html('small', {}, terms.filter(Boolean).join(' · ')))
}

// Every slip is here: as an entry, or counted under the worst of its fight.
function worstMoves(color) {
  const entry = move => {
    const again = fightOf(move).filter(other => other.repeat && other.color === color)
    const onclick = () => {
      viewer.go(turnOf(move))
      verdict.scrollIntoView({block: 'nearest'})
    }
    return html('button', {onclick},
      html('span', {}, html('b', {}, move.number), ` ${move.move}`, html('small', {}, ` → ${move.best}`)), lossBadge(move),
      html('small', {class: 'kind'}, [move.reason && KINDS[kindOf(move)], again.length > 0 && `${again.length} more in this fight`].filter(Boolean).join(' · ')))
  }
  const entries = moves.filter(move => move.color === color && isFault(move) && !move.repeat).sort(worstFirst).map(entry)
  return html('div', {}, html('h4', {}, stoneIcon(color), nameOf(color)),
    entries.length > 0 ? entries.slice(0, WORST_SHOWN) : html('small', {}, 'None'),
    entries.length > WORST_SHOWN &&
      html('details', {}, html('summary', {}, `${entries.length - WORST_SHOWN} more`), entries.slice(WORST_SHOWN)))
}

function summary() {
  const cells = totals => (totals.moves === 0 ? ['–', '–', '–']
    : [perMove(totals), totals.mistake + totals.blunder, `${Math.round((100 * totals.best) / totals.moves)}%`])
  return html('table', {class: 'summary'}, reviewed.map(color => [
    row('th', [[stoneIcon(color), nameOf(color)], 'Points lost a move', 'Mistakes', "Hayago's choice"]),
    Object.entries({...players[color].phases, 'whole game': players[color].total})
      .map(([phase, totals]) => row('td', [phase, ...cells(totals)])),
  ]))
}

function chooseSides({target}) {
  sides = [...target.value]
  viewer.go(viewer.turn)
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
  practice: html('button', {onclick: () => flip('practice')}, 'Practice'),
}
const sidePicker = html('select', {'aria-label': 'Whose mistakes', autocomplete: 'off', onchange: chooseSides},
  Object.entries({BW: 'Both', ...COLOR_NAMES}).map(([value, name]) => html('option', {value}, name)))
const overview = html('div', {}, rateGraph.element, leadGraph.element,
  html('h3', {}, 'Worst moves'), html('div', {class: 'worst'}, reviewed.map(worstMoves)),
  html('h3', {}, 'By phase'), summary())

Object.assign(viewer.keys, {
  n: () => seekMistake(1),
  p: () => seekMistake(-1),
  b: () => viewer.turn > 0 && !isAsking() && toggleLine(optionsAt(viewer.turn)[0]),
  h: () => flip('hints'),
  o: () => flip('ownership'),
  t: () => flip('practice'),
  Escape: () => viewer.go(viewer.turn),
})
addEventListener('keydown', event => viewer.press(event))

viewer.element.prepend(heading())
setChildren(viewer.panel,
  html('div', {class: 'tools'}, previousButton, nextButton, reviewed.length > 1 && sidePicker, Object.values(switches)),
  html('section', {class: 'move'}, verdict, lesson, choices, comment),
  overview,
  html('p', {class: 'note'}, `Estimates by ${review.engine}. Keys: ← → step, with Shift by ten; Home, End; N and P next and `,
    'previous mistake; B the best line; Esc back to the game; H hints; O ownership; T practice.'))
document.body.append(viewer.element)
followAddress(place => {
  const [, mode, number] = place.match(/^(move|try)-(\d+)$/) ?? []
  shown.practice = mode === 'try'
  viewer.go(mode ? turnOf({number}) : 0)
})
