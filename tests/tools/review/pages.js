// Uses the reviews, the index and the match reports of the working folder, at a desk and on a phone.
// HAYAGO_BROWSER=firefox-esr runs it in Firefox, which has a mouse in place of the finger.
const assert = require('assert').strict
const {execSync} = require('child_process')
const fs = require('fs')
const {pathToFileURL} = require('url')
const {chromium, firefox} = require('playwright-core')

const BROWSER = process.env.HAYAGO_BROWSER ?? 'chromium'
const HAS_TOUCH = !BROWSER.includes('firefox')
const DESK = {viewport: {width: 1280, height: 720}}
const PHONE = {viewport: {width: 320, height: 640}, ...(HAS_TOUCH && {hasTouch: true, isMobile: true})}

const review = JSON.parse(fs.readFileSync('game.review.json', 'utf8'))
const status = page => page.getByRole('status').textContent()
const button = (page, name) => page.getByRole('button', {name}).first()
const points = (page, selector) => page.locator(`.goban ${selector}`).evaluateAll(all => all.map(one => one.dataset.at).sort())
const tap = element => (HAS_TOUCH ? element.tap() : element.click())
const text = (page, selector) => page.locator(selector).first().textContent()
const reachPlace = (page, hash) => page.waitForFunction(wanted => location.hash === wanted, hash)
const showsStatus = (page, pattern) => page.getByRole('status').filter({hasText: pattern}).waitFor()

async function checkFits(page) {
  assert.ok(await page.evaluate('document.documentElement.scrollWidth') <= page.viewportSize().width)
  assert.deepEqual(await page.locator('button, button > :not(.sequel)').evaluateAll(all =>
    all.filter(one => one.scrollWidth > one.clientWidth + 1 && one.clientWidth > 0).map(one => one.textContent)), [])
}

// The sample's page with other figures.
function pageOf(name, figures) {
  const json = JSON.stringify(figures).replaceAll('<', '\\u003c')
  fs.writeFileSync(name, fs.readFileSync('game.review.html', 'utf8').replace(/(id="review">).*?(<\/script>)/s, (_, a, b) => a + json + b))
  return name
}

// A page may raise no error or dialog, ask for no other file, and hold no element that a name or comment spells.
async function visit(browser, file, device, ...uses) {
  const page = await browser.newPage({...device, offline: HAS_TOUCH})
  const faults = []
  page.on('pageerror', error => faults.push(error.message))
  page.on('console', message => faults.push(message.text()))
  page.on('dialog', dialog => faults.push(dialog.message()) && dialog.dismiss())
  await page.goto(pathToFileURL(file).href)
  for (const use of uses) await use(page)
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
  if (!HAS_TOUCH) {
    await page.mouse.move(x + from * width, y + height / 2)
    await page.mouse.down()
    await page.mouse.move(x + to * width, y + height / 2)
    return page.mouse.up()
  }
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

  assert.deepEqual(await points(page, '.subject'), ['B7', 'C7', 'D7'])
  assert.match(await text(page, '.lesson'), /White's 3 stones around D7 /)
  await button(page, 'Show the punishment').click()
  assert.match(await text(page, '.caption'), /^Stone 2 of/)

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
  await tap(button(page, 'Forward'))
  await tap(page.locator('.choice.A'))
  assert.ok((await points(page, '.stone.W')).includes('E7'))
  await tap(button(page, 'Last move'))
  await tap(button(page, /^1 J9/))
  assert.match(await status(page), /^Move 1:/)
  await drag(page, '.goban', 0.7, 0.3)
  assert.match(await status(page), /^Move 2:/)
  await drag(page, '.goban', 0.3, 0.7)
  assert.match(await status(page), /^Move 1:/)
  await drag(page, '.plot', 0.1, 5 / 6)
  assert.match(await status(page), /^Move 5:/)
  for (const selector of ['.goban', '.plot']) {
    const {y, height} = await page.locator(selector).first().boundingBox()
    assert.ok(y >= 0 && y + height <= PHONE.viewport.height + 1, `${selector} is off the screen`)
  }
  await drag(page, '.plot', 0.5, 1 / 6)
  await checkFits(page)
}

async function keepPlace(page) {
  await page.goto(`${pathToFileURL('game.review.html').href}#move-4`)
  await showsStatus(page, /^Move 4:/)
  await page.keyboard.press('ArrowLeft')
  await reachPlace(page, '#move-3')
  await page.reload()
  assert.match(await status(page), /^Move 3:/)
  await page.goto(pathToFileURL('odd.review.html').href)
  await page.goBack({waitUntil: 'commit'})
  await showsStatus(page, /^Move 3:/)
  assert.equal(await page.getByRole('slider').inputValue(), '3')
}

// On each move's rows, the first lead and the played one differ by the points lost.
async function addUp(page) {
  for (const move of review.moves) {
    await page.keyboard.press('ArrowRight')
    const rows = await page.locator('.choices button').evaluateAll(all => all.map(one => [...one.children].map(cell => cell.textContent)))
    const lead = ([, , shown]) => (shown === 'even' ? 0 : Number(shown.slice(2)) * (shown[0] === move.color ? 1 : -1))
    const played = rows.find(([, name]) => name.endsWith('played'))
    assert.ok(Math.abs(Math.max(lead(rows[0]) - lead(played), 0) - move.points_lost) < 0.01)
    assert.ok(rows.every(each => each === played || lead(each) <= lead(rows[0])))
  }
  // The address lags, and a link to the place that it still shows would do nothing.
  await reachPlace(page, `#move-${review.moves.length}`)
}

// Figures made up for the sample: a line with a pass and a point played twice, and seven slips, two in one fight.
function madeUp() {
  const figures = structuredClone(review)
  figures.positions[0].choices[0].line = ['A9', 'B9', 'pass', 'A8', 'J1', 'A9']
  figures.positions[0].tried = {E7: 0, H2: 30}
  figures.moves = [...figures.moves, ...figures.moves.slice(0, 1)].map((move, index) => ({
    ...move, number: index + 1, color: 'W', move: index > 0 ? `J${index + 1}` : 'J9', grade: 'blunder', points_lost: 20 - index,
    fight: index === 1 ? 1 : index + 1, repeat: index === 1,
  }))
  figures.positions.push(figures.positions[0])
  return figures
}

async function followLine(page) {
  await page.keyboard.press('n')
  await page.locator('.choices button').first().focus()
  await page.keyboard.press('Enter')
  assert.equal(await page.evaluate('document.activeElement.getAttribute("aria-pressed")'), 'true')
  assert.equal(await text(page, '.caption'), 'Stone 1 of 6: A9')
  await button(page, 'Forward').click()
  assert.deepEqual(await points(page, '.number'), ['A9', 'B9'])
  await page.keyboard.press('Shift+ArrowRight')
  assert.equal(await text(page, '.caption'), 'Stone 6 of 6: A9 (3 passes, 6 at 1)')
  assert.equal(await text(page, '.number[data-at=A9]'), '1')

  await page.keyboard.press('n')
  assert.match(await status(page), /^Move 3:/)  // Move 2 is in the fight of move 1.
  assert.match(await text(page, '.worst button'), /^1 J9.*1 more in this fight$/)
  assert.equal(await text(page, '.worst summary'), '1 more')
}

async function practise(page) {
  const play = async (x, y) => {
    const box = await page.locator('.goban').boundingBox()
    await page.mouse.click(box.x + ((x + 1.2) * box.width) / 10, box.y + ((y + 0.8) * box.height) / 10)
    return text(page, '.feedback')
  }
  await button(page, 'Practice').click()
  assert.equal(await status(page), 'Move 1: White to play')
  assert.doesNotMatch(await page.locator('.panel').innerText(), /E7|J9/)
  assert.ok(!(await points(page, '.stone')).includes('J9'))
  assert.match(await play(1, 1), /^B8 cannot be played/)
  assert.match(await play(8, 0), /^J9 is the game's move, which loses 20.0/)
  assert.match(await play(7, 7), /^H2 loses 30.0 points at a short look: worse than the game's move/)
  await page.getByLabel('Your move').fill('h1')
  await page.keyboard.press('Enter')
  assert.match(await text(page, '.feedback'), /^H1 is not among/)
  assert.match(await play(4, 2), /^Right: E7/)
  assert.match(await status(page), /^Move 1: J9/)
  await button(page, 'Next mistake').click()
  assert.equal(await status(page), 'Move 3: White to play')
  await page.getByLabel('Whose mistakes').selectOption('B')
  assert.ok(await button(page, 'Next mistake').isDisabled())
}

async function openFirstFormat(page) {
  await page.keyboard.press('n')
  assert.match(await status(page), /^Move 1: J9Blunder/)
  assert.deepEqual(await points(page, '.choice.A'), ['E7'])
}

async function readIndex(page) {
  const total = async id =>
    (await page.locator(`#${id} td:nth-child(3)`).allTextContents()).reduce((all, cell) => all + Number(cell), 0).toFixed(1)
  await page.getByLabel('Player').selectOption(review.players.W.name)
  assert.equal(await total('kinds'), await total('phases'))
  assert.match(await text(page, '#kinds'), /Lost stones|Left stones weak/)
  await checkFits(page)
  await page.getByRole('link', {name: 'a #1, move 1'}).click()
  await showsStatus(page, 'Move 1: White to play')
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
    await page.getByRole('link', {name: `Game ${game.game}`, exact: true}).click()
    assert.equal((await points(page, '.stone.B')).length, 2)
    await page.keyboard.press('End')
    for (const [color, letter] of [['B', 'X'], ['W', 'O']]) {
      const stones = game.board.flatMap((row, y) =>
        [...row.toUpperCase()].flatMap((stone, x) => (stone === letter ? 'ABCDEFG'[x] + (7 - y) : [])))
      assert.deepEqual(await points(page, `.stone.${color}`), stones.sort())
    }
    assert.equal((await points(page, '.stone.dead')).length, game.board.join('').replace(/[^xo]/g, '').length)
    await reachPlace(page, `#game-${game.game}-move-${game.moves}`)
    await page.reload()
    assert.match(await status(page), new RegExp(`^Move ${game.moves} of`))
    // White moves first in a handicap game.
    for (const [color, parity] of [['white', 0], ['black', 1]]) {
      const rate = game.win_rates.findLast((each, move) => each !== null && move % 2 === parity)
      const [name, shown] = await page.locator(`dialog tr.by-${color} td`).allTextContents()
      assert.equal(name, `Black's win rate, as ${game[color]} (${color === 'black' ? 'Black' : 'White'}) saw it`)
      assert.ok(Math.abs(parseFloat(shown) - 100 * rate) < 0.11)
    }
    await page.keyboard.press('Escape')
    await page.locator('dialog').waitFor({state: 'detached'})
  }
}

async function replayByTouch(page) {
  await tap(page.locator('#game-1 .board'))
  await drag(page, '.goban', 0.7, 0.3)
  assert.match(await status(page), /^Move 1 of/)
  await checkFits(page)
  await tap(button(page, 'Close'))
  await page.locator('dialog').waitFor({state: 'detached'})
}

async function readSweep(page) {
  assert.equal(await text(page, '.verdict'), 'best is stronger than worst: it scored 10-0.')
  const left = selector => page.locator(selector).first().evaluate(line => line.x1.baseVal.value)
  assert.ok(await left('.chart .interval') > 1.4 * await left('.chart .zero'))
  const labels = await page.locator('.chart text').evaluateAll(all => all.map(one => one.getBoundingClientRect().toJSON()))
  labels.filter(({width}) => width > 0).reduce((before, label) => assert.ok(before.right <= label.left) ?? label)
  await checkFits(page)
  await tap(button(page, 'Replay'))
  await page.keyboard.press('End')
  assert.deepEqual(await points(page, '.stone.dead'), ['A1'])
}

async function main() {
  const executablePath = execSync(`command -v ${BROWSER}`, {encoding: 'utf8'}).trim()
  // The driver does not see a page come back from Firefox's cache.
  const firefoxUserPrefs = {'browser.sessionhistory.max_total_viewers': 0}
  const browser = await (HAS_TOUCH ? chromium.launch({executablePath, args: ['--disable-gpu']})
    : firefox.launch({executablePath, channel: 'moz-firefox', firefoxUserPrefs}))
  try {
    await visit(browser, 'game.review.html', DESK, studyByKeys)
    await visit(browser, 'game.review.html', PHONE, studyByTouch)
    await visit(browser, 'game.review.html', DESK, addUp, keepPlace)
    await visit(browser, pageOf('made-up.html', madeUp()), DESK, followLine)
    await visit(browser, 'made-up.html', PHONE, practise)
    await visit(browser, pageOf('first.html', require('./format-1.review.json')), DESK, openFirstFormat)
    await visit(browser, 'club/review-index.html', PHONE, readIndex)
    await visit(browser, 'sweep/report.html', PHONE, readSweep)
    await visit(browser, 'odd.review.html', DESK, studyOddRecord)
    await visit(browser, 'match/report.html', DESK, replayGames)
    await visit(browser, 'match/report.html', PHONE, replayByTouch)
  } finally {
    await browser.close()
  }
}

main()
