// Checks game.review.sgf in the working folder against game.review.json, with Sabaki's parser.
const assert = require('assert')
const fs = require('fs')
const sgf = require('@sabaki/sgf')

const review = JSON.parse(fs.readFileSync('game.review.json', 'utf8'))
const vertex = value => (value === '' ? 'pass' : 'ABCDEFGHJ'[sgf.parseVertex(value)[0]] + (9 - sgf.parseVertex(value)[1]))
let [node] = sgf.parseFile('game.review.sgf')
assert.deepStrictEqual(node.data.PB, ['<img src=x onerror=alert(1)> 碁'])
assert.ok(node.children[0].data.C[0].startsWith('<i>Why</i> here? [1] \\ &amp;\n\n'))
assert.deepStrictEqual(node.children[0].children[1].data.C, ['A variation.'])
for (const move of review.moves) {
  const better = node.children.at(-1)
  node = node.children[0]
  assert.strictEqual(vertex(node.data[move.color][0]), move.move)
  assert.strictEqual(Number(node.data.SBKV[0]), Math.round(1000 * move.win_rate) / 10)
  assert.ok(node.data.C[0].includes(`Points lost: ${move.points_lost.toFixed(1)}`))
  if (node.data.BM) assert.strictEqual(vertex(better.data[move.color][0]), move.best)
}
