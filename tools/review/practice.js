// Practice: how a move that the player tries compares with Hayago's choice and with the game's move.

const FIRM_DIFFERENCE = 1  // In points.
const CLOSE_ENOUGH = 1

// `before` has the figures of the position, and `played` is the game's move in it.
function judgeTry(vertex, played, before) {
  const points = loss => `${loss.toFixed(1)} points`
  if (vertex === played.best) return {isSolved: true, text: `Right: ${vertex} is Hayago's choice.`}
  if (vertex === played.move) {
    return {isSolved: !isFault(played), text: `${vertex} is the game's move, which loses ${points(played.points_lost)}.`}
  }
  const choice = before.choices.find(({line}) => line[0] === vertex)
  const loss = choice ? Math.abs(before.lead - choice.lead) : before.tried?.[vertex]
  if (loss === undefined) {
    return {isSolved: false, text: `${vertex} is not among the moves that Hayago found worth reading, so it has no figure.`}
  }
  const gain = played.points_lost - loss
  const comparison = Math.abs(gain) < FIRM_DIFFERENCE ? 'about the same as' : gain > 0 ? 'better than' : 'worse than'
  return {
    isSolved: choice !== undefined && loss < CLOSE_ENOUGH,
    text: `${vertex} loses ${points(loss)}${choice ? '' : ' at a short look'}: ${comparison} the game's move, ` +
      `which loses ${played.points_lost.toFixed(1)}.`,
  }
}
