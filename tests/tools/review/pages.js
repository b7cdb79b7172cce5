// Uses game.review.html, odd.review.html and match/report.html of the working folder in Chromium, at a desk and on a phone.
const assert = require('assert').strict
const {execSync} = require('child_process')
const fs = require('fs')
const {pathToFileURL} = require('url')
const {chromium} = require('playwright-core')

const DESK = {viewport: {width: 1280, height: 720}}
const PHONE = {viewport: {width: 320, height: 640}, hasTouch: true, isMobile: true}

const review = JSON.parse(fs.readFileSync('game.review.json', 'utf8'))
const status = page => page.getByRole('status').textContent()
const button = (page, name) => page.getByRole('button', {name}).first()
const points = (page, selector) => page.locator(`.goban ${selector}`).evaluateAll(all => all.map(one => one.dataset.at).sort())
const checkFits = async page => assert.equal(await page.evaluate('document.documentElement.scrollWidth'), page.viewportSize().width)

// A page may raise no error or dialog, ask for no other file, and hold no element that a name or comment spells.
async function visit(browser, file, device, use) {
  const page = await browser.newPage({...device, offline: true})
  const faults = []
  page.on('pageerror', error => faults.push(error.message))
  page.on('console', message => faults.push(message.text()))
  page.on('dialog', dialog => faults.push(dialog.message()) && dialog.dismiss())
  await page.goto(pathToFileURL(file).href)
  await use(page)
  assert.equal(await page.locator('img, i').count(), 0)
  assert.equal(await page.evaluate('performance.getEntriesByType("resource").length'), 0)
  assert.deepEqual(faults, [])
  await page.close()
}

// Drags a finger across the middle of an element, between two shares of its width.
async function drag(page, selector, from, to) {
  const element = page.locator(selector).first()
  await element.scrollIntoViewIfNeeded()
  const {x, y, width, height} = await element.boundingBox()
  const session = await page.context().newCDPSession(page)
  for (const [type, share] of [['touchStart', from], ['touchMove', (from + to) / 2], ['touchMove', to], ['touchEnd']]) {
    const touchPoints = share === undefined ? [] : [{x: x + share * width, y: y + height / 2}]
    await session.send('Input.dispatchTouchEvent', {type, touchPoints})
    await page.evaluate('new Promise(done => setTimeout(done, 50))')  // Slower than a fling.
  }
}

async function studyByKeys(page) {
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key)
  }
  assert.equal(await page.title(), `${review.players.B.name} vs ${review.players.W.name}: review`)
  assert.deepEqual(await page.locator('h1 bdi').allTextContents(), [review.players.B.name, review.players.W.name])
  await press('n')
  assert.equal(await status(page), `Move 1: J9Blunder −${review.moves[0].points_lost.toFixed(1)}`)
  assert.equal(await page.locator('.comment').textContent(), '<i>Why</i> here? [1] \\ &amp;')
  assert.deepEqual(await points(page, '.choice.A'), ['E7'])

  await press('b', 'Shift+ArrowRight')
  assert.ok(!(await points(page, '.stone')).includes('J9'))
  assert.deepEqual(await points(page, '.number'), [...new Set(review.positions[0].choices[0].line)].sort())
  await press('Escape', 'h')
  assert.deepEqual(await points(page, ':is(.number, .choice)'), [])

  await press('ArrowRight')
  assert.deepEqual(await points(page, '.stone.W'), ['D3', 'F3', 'F5', 'F7', 'J9'])  // Three are captured.
  assert.deepEqual(await points(page, '.owned'), [])
  await press('o')
  assert.ok((await points(page, '.owned.B')).includes('B7') && (await points(page, '.owned.W')).includes('H3'))

  await press('End', 'ArrowRight', 'ArrowLeft', 'ArrowLeft')
  assert.match(await status(page), /^Move 4: pass/)
  await press('Home', 'Control+ArrowRight')
  assert.equal(await status(page), 'The start')
  const {points_lost: lost, moves} = review.players.W.total
  assert.equal(await page.locator('.summary tr').last().locator('td').nth(1).textContent(), (lost / moves).toFixed(1))
}

async function studyByTouch(page) {
  await button(page, 'Forward').tap()
  await page.locator('.choice.A').tap()
  assert.ok((await points(page, '.stone.W')).includes('E7'))
  await button(page, 'Last move').tap()
  await button(page, /^1 J9/).tap()
  assert.match(await status(page), /^Move 1:/)
  await drag(page, '.goban', 0.7, 0.3)
  assert.match(await status(page), /^Move 2:/)
  await drag(page, '.goban', 0.3, 0.7)
  assert.match(await status(page), /^Move 1:/)
  await drag(page, '.plot', 0.1, 5 / 6)
  assert.match(await status(page), /^Move 5:/)
  await checkFits(page)
}

// odd.sgf is a rectangle with no komi, a retaken ko at move 2, and a setup before move 3.
async function studyOddRecord(page) {
  assert.match(await page.locator('header').textContent(), /komi 7.5 \(assumed\)/)
  await page.keyboard.press('End')
  assert.deepEqual(await points(page, '.stone.B'), ['A3', 'B2', 'G1'])
  assert.match(await page.locator('.comment').textContent(), /sets up stones/)
  await page.keyboard.press('b')
  assert.ok(!(await points(page, '.stone.B')).includes('B4') || (await points(page, '.number')).includes('B4'))
  await page.keyboard.press('Escape')
  await page.keyboard.press('ArrowLeft')
  assert.deepEqual(await points(page, '.stone.B'), ['A3', 'B2', 'B4'])
  assert.match(await page.locator('.comment').textContent(), /retakes a ko/)
}

async function replayGames(page) {
  for (const game of fs.readFileSync('match/results.jsonl', 'utf8').trim().split('\n').map(line => JSON.parse(line))) {
    await button(page.locator(`#game-${game.game}`), 'Replay').click()
    assert.equal((await points(page, '.stone.B')).length, 2)
    await page.keyboard.press('End')
    for (const [color, letter] of [['B', 'X'], ['W', 'O']]) {
      const stones = game.board.flatMap((row, y) =>
        [...row.toUpperCase()].flatMap((stone, x) => (stone === letter ? 'ABCDEFG'[x] + (7 - y) : [])))
      assert.deepEqual(await points(page, `.stone.${color}`), stones.sort())
    }
    // White moves first in a handicap game.
    for (const [color, parity] of [['white', 0], ['black', 1]]) {
      const rate = game.win_rates.findLast((each, move) => each !== null && move % 2 === parity)
      const [name, shown] = await page.locator(`dialog tr.by-${color} td`).allTextContents()
      assert.equal(name, `As ${game[color]} saw it`)
      assert.ok(Math.abs(parseFloat(shown) - 100 * rate) < 0.11)
    }
    await page.keyboard.press('Escape')
    await page.locator('dialog').waitFor({state: 'detached'})
  }
}

async function replayByTouch(page) {
  await page.locator('#game-1 .board').tap()
  await drag(page, '.goban', 0.7, 0.3)
  assert.match(await status(page), /^Move 1 of/)
  await checkFits(page)
  await button(page, 'Close').tap()
  await page.locator('dialog').waitFor({state: 'detached'})
}

async function main() {
  const executablePath = execSync('command -v chromium', {encoding: 'utf8'}).trim()
  const browser = await chromium.launch({executablePath, args: ['--disable-gpu']})
  try {
    await visit(browser, 'game.review.html', DESK, studyByKeys)
    await visit(browser, 'game.review.html', PHONE, studyByTouch)
    await visit(browser, 'odd.review.html', DESK, studyOddRecord)
    await visit(browser, 'match/report.html', DESK, replayGames)
    await visit(browser, 'match/report.html', PHONE, replayByTouch)
  } finally {
    await browser.close()
  }
}

main()
