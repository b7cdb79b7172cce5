// Drives the executable through Sabaki's own client library, in the order that Sabaki does.
// Usage: node sabaki.js PATH_TO_HAYAGO
'use strict'

const assert = require('node:assert/strict')

const SKIPPED = 77
const PATIENCE_MS = 120_000

let gtp
try {
  gtp = require('@sabaki/gtp')
} catch (error) {
  if (error.code !== 'MODULE_NOT_FOUND') throw error
  console.log("skipped: @sabaki/gtp is not installed; run 'npm ci --prefix tests'")
  process.exit(SKIPPED)
}

const tracker = gtp.ControllerStateTracker.fromController(
  process.argv[2], ['--backend', 'cpu', '--threads', '1', '--seed', '1', '--visits', '16'])
const {controller} = tracker
const play = (color, vertex) => ({name: 'play', args: [color, vertex]})

async function ask(text, subscriber) {
  const response = await controller.sendCommand(gtp.Command.fromString(text), subscriber)
  assert.ok(!response.error, `${text}: ${response.content}`)
  return response.content
}

// The moves of the engine's own record, such as 'B[ee]'.
async function recordedMoves() {
  return (await ask('printsgf')).match(/(?<=;)[BW]\[\w*\]/g) ?? []
}

// Checks the fields that Sabaki reads, and the scale that it assumes for the command.
function checkInfoLine(line, command) {
  const candidates = line.split(/\s*info\s+/).slice(1)
  assert.ok(candidates.length > 0)
  for (const candidate of candidates) {
    const fields = candidate.match(/^move (\w+) visits (\d+) winrate (\S+) .*\bpv (\w+)(?: [A-T]\d+| pass)*$/)
    assert.ok(fields, candidate)
    const [, move, visits, winrate, firstOfVariation] = fields
    assert.equal(firstOfVariation, move)
    assert.ok(+visits > 0)
    assert.match(winrate, command.startsWith('kata-') ? /^(0\.\d+|1\.0+)$/ : /^(\d{1,4}|10000)$/)
    if (!command.startsWith('lz-')) assert.match(candidate, / scoreLead -?\d/)
  }
}

async function start() {
  controller.start()
  const [name, , protocol, commands] =
    await Promise.all(['name', 'version', 'protocol_version', 'list_commands'].map(text => ask(text)))
  assert.equal(name, 'Hayago')
  assert.equal(protocol, '2')
  assert.ok(commands.split('\n').includes('genmove_analyze'))
}

async function browse() {
  const handicap = {name: 'set_free_handicap', args: ['C3', 'G7']}
  const line = [handicap, play('W', 'E5'), play('B', 'C7'), play('W', 'pass'), play('B', 'G3')]
  await tracker.sync({komi: 0.5, boardsize: [9, 9], history: line})
  assert.deepEqual(await recordedMoves(), ['W[ee]', 'B[cc]', 'W[]', 'B[gg]'])
  assert.match(await ask('printsgf'), /KM\[0.5\]/)

  await tracker.sync({history: [...line.slice(0, 3), play('W', 'D5')]})  // By undo.
  assert.deepEqual(await recordedMoves(), ['W[ee]', 'B[cc]', 'W[de]'])
  await tracker.sync({history: [play('B', 'E5')]})  // By clearing the board.
  assert.deepEqual(await recordedMoves(), ['B[ee]'])
}

async function analyse(command) {
  const lines = []
  await ask(`${command} W 5`, ({line}) => {
    if (line.startsWith('info ') && lines.push(line) === 2) ask('protocol_version')
  })
  assert.ok(lines.length >= 2)
  for (const line of lines) checkInfoLine(line, command)
}

async function generate(command, color) {
  const lines = (await ask(`${command} ${color} 50`)).trim().split('\n')
  const [, vertex] = lines.pop().match(/^play ([A-J][1-9])$/)
  checkInfoLine(lines.pop(), command)
  assert.deepEqual(tracker.state.history.at(-1), play(color, vertex))
  assert.equal((await recordedMoves()).length, tracker.state.history.length)
}

async function main() {
  await start()
  await browse()
  for (const prefix of ['', 'kata-', 'lz-']) {
    await analyse(`${prefix}analyze`)
    for (const color of ['W', 'B']) await generate(`${prefix}genmove_analyze`, color)
  }
  const status = new Promise(resolve => controller.process.once('exit', resolve))
  await ask('quit')
  assert.equal(await status, 0)
  console.log('passed')
}

function fail(error) {
  console.error(error)
  controller.kill()
  process.exit(1)
}

const watchdog = setTimeout(fail, PATIENCE_MS, new Error('the engine stopped answering'))
main().then(() => clearTimeout(watchdog), fail)
