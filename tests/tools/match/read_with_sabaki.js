// Usage: node read_with_sabaki.js FOLDER. Checks a match's SGF files against its results, with Sabaki's parser.
const assert = require('assert')
const fs = require('fs')
const path = require('path')
const sgf = require('@sabaki/sgf')

const folder = process.argv[2]
const lines = fs.readFileSync(path.join(folder, 'results.jsonl'), 'utf8').trim().split('\n')
for (const game of lines.map(line => JSON.parse(line))) {
  const [root] = sgf.parseFile(path.join(folder, game.sgf))
  assert.deepStrictEqual([root.data.PB, root.data.PW, root.data.RE], [[game.black], [game.white], [game.result]])
  let moves = 0
  for (let node = root.children[0]; node; node = node.children[0]) moves++
  assert.strictEqual(moves, game.moves)
}
console.log(`read ${lines.length} games`)
