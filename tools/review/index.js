// A folder's page: one player's games, trend, and points lost by phase and by kind of mistake.

const {games, problems} = JSON.parse(document.getElementById('index').textContent)
const WORST_MOMENTS = 10
const LEAST_GAMES_FOR_TREND = 4

// A seat is one player's side of one game. Games with no date come last.
const seats = games.toSorted((a, b) => (a.date || '9').localeCompare(b.date || '9')).flatMap(game =>
  (game.side ? [game.side] : COLORS).map(color => ({
    game, color, ...game.players[color], name: game.players[color].name || COLOR_NAMES[color],
    faults: game.moves.filter(move => move.color === color),
  })))
const seatsOf = name => seats.filter(seat => name === '' || seat.name === name)
const names = [...new Set(seats.map(seat => seat.name))].sort((a, b) => seatsOf(b).length - seatsOf(a).length)

const link = (game, place, ...text) => html('a', {href: `./${game.page.split('/').map(encodeURIComponent).join('/')}${place}`}, text)
const titleOf = game => game.page.replace(/\.review\.html$/, '')
const together = totals => ({moves: sum(totals.map(each => each.moves)), points_lost: sum(totals.map(each => each.points_lost))})
const table = (id, heading, rows) => html('table', {id, class: 'figures'}, row('th', heading), rows.map(cells => row('td', cells)))
const bar = share => html('span', {class: 'bar', style: `width: ${100 * share || 0}%`})

function trend(own) {
  const means = own.map(({total}) => total.points_lost / Math.max(total.moves, 1))
  const most = Math.max(1, Math.ceil(Math.max(...means)))
  const half = Math.floor(own.length / 2)
  const meanOf = part => perMove(together(part.map(seat => seat.total)))
  return [
    html('p', {id: 'trend'}, `${meanOf(own)} points lost a move in ${countOf(new Set(own.map(seat => seat.game)).size, 'game')}`,
      own.length >= LEAST_GAMES_FOR_TREND && `: ${meanOf(own.slice(0, half))} in the earlier half, and ${meanOf(own.slice(half))} in the later`, '.'),
    table('games', ['Game', 'Player', 'Mistakes', 'Points lost a move', ''], own.map(({game, color, name, total}, index) => [
      [link(game, '', titleOf(game)), html('small', {}, [game.date, game.result].filter(Boolean).join(' · '))],
      [stoneIcon(color), html('bdi', {}, name),
        html('small', {}, 'against ', html('bdi', {}, game.players[opponent(color)].name || COLOR_NAMES[opponent(color)]))],
      total.mistake + total.blunder, perMove(total), bar(means[index] / most)])),
  ]
}

// Both tables add up to all the points that were lost.
function losses(own) {
  const whole = together(own.map(seat => seat.total))
  const cells = (name, count, lost) => [name, count, lost.toFixed(1), bar(lost / whole.points_lost)]
  const faults = own.flatMap(seat => seat.faults)
  const lostBy = moves => sum(moves.map(move => move.points_lost))
  const kinds = Object.entries(KINDS).map(([kind, name]) => [name, faults.filter(move => !move.repeat && kindOf(move) === kind)])
    .sort(([, a], [, b]) => lostBy(b) - lostBy(a))
  return [
    html('h3', {}, 'By phase'),
    table('phases', ['Phase', 'Moves', 'Points lost', ''], Object.keys(own[0].phases).map(phase => {
      const {moves, points_lost: lost} = together(own.map(seat => seat.phases[phase]))
      return cells(phase[0].toUpperCase() + phase.slice(1), moves, lost)
    })),
    html('h3', {}, 'By kind of mistake'),
    table('kinds', ['Kind', 'Moves', 'Points lost', ''], [
      ...[...kinds, ['Again in the same fight', faults.filter(move => move.repeat)]]
        .filter(([, moves]) => moves.length > 0).map(([name, moves]) => cells(name, moves.length, lostBy(moves))),
      cells('Good moves', whole.moves - faults.length, Math.max(whole.points_lost - lostBy(faults), 0))]),
  ]
}

function worstMoments(own) {
  const moments = own.flatMap(({game, faults}) => faults.filter(move => !move.repeat).map(move => ({game, ...move})))
  return [
    html('h3', {}, 'The worst moments, to practise'),
    table('moments', ['Position', 'Kind', 'Points lost'], moments.sort(worstFirst).slice(0, WORST_MOMENTS).map(move =>
      [link(move.game, `#try-${move.number}`, `${titleOf(move.game)}, move ${move.number}`), KINDS[kindOf(move)], lossBadge(move)])),
    problems > 0 && html('p', {}, html('a', {href: 'review-problems.sgf'}, 'review-problems.sgf'), ` has ${countOf(problems, 'problem')} from all games.`),
  ]
}

const content = html('div')
const picker = html('select', {'aria-label': 'Player', autocomplete: 'off', onchange: () => showPlayer(picker.value)},
  names.length > 1 && html('option', {value: ''}, 'Everyone'), names.map(name => html('option', {value: name}, name)))

function showPlayer(name) {
  picker.value = name
  setAddress(new URLSearchParams({player: name}).toString())
  setChildren(content, [trend, losses, worstMoments].map(part => part(seatsOf(name))))
}

document.body.append(html('main', {class: 'index'}, html('h1', {}, 'Reviews of ', picker), content))
// A folder of one's own games opens on the player who is in all of them.
followAddress(place => {
  const usual = names.length === 1 || (games.length > 1 && seatsOf(names[0]).length >= games.length) ? names[0] : ''
  const asked = new URLSearchParams(place).get('player')
  showPlayer([...picker.options].some(option => option.value === asked) ? asked : usual)
})
