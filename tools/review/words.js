// What a review's page and the index both say of moves.

const COLORS = ['B', 'W']
const GRADES = {best: "Hayago's choice", good: 'Good', inaccuracy: 'Inaccuracy', mistake: 'Mistake', blunder: 'Blunder'}
const KINDS = {
  dies: 'Lost stones', lives: 'Missed a capture', cut: 'Was cut', weak: 'Left stones weak', eased: 'Let up an attack',
  small: 'Played small', other: 'No clear reason',
}

const severity = move => Object.keys(GRADES).indexOf(move.grade)
const isFault = move => severity(move) > severity({grade: 'good'})
const isMistake = move => severity(move) > severity({grade: 'inaccuracy'})
const worstFirst = (a, b) => severity(b) - severity(a) || b.points_lost - a.points_lost
const kindOf = move => move.reason?.kind ?? 'other'
const lossBadge = move => html('span', {class: `badge ${move.grade}`}, `−${move.points_lost.toFixed(1)}`)
const perMove = ({moves, points_lost: lost}) => (moves === 0 ? '–' : (lost / moves).toFixed(1))
