// Builds elements. Strings become text nodes, so no name or comment is ever read as markup.
'use strict'

// Attributes that start with "on" are listeners. Children may be nested in arrays, and false is left out.
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value)
    else element.setAttribute(name, value)
  }
  return setChildren(element, children)
}

// The focus passes from an old child to the new one with the same data-key.
function setChildren(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key
  element.replaceChildren(...children.flat(Infinity).filter(child => child !== false && child != null))
  if (key) element.querySelector(`[data-key="${key}"]`)?.focus({preventScroll: true})
  return element
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children)
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children)

const row = (tag, cells, attributes = {}) => html('tr', attributes, cells.map(cell => html(tag, {}, cell)))

// Keeps the place in the address, for reloads and links. It waits, since browsers refuse many changes in a row.
const ADDRESS_DELAY_MS = 120
let addressTimer
function setAddress(place) {
  clearTimeout(addressTimer)
  const {hash, href} = location
  addressTimer = setTimeout(() => {
    // A link that was followed meanwhile goes first.
    if (location.hash === hash) history.replaceState(null, '', place ? `#${place}` : href.split('#')[0])
  }, ADDRESS_DELAY_MS)
}

// Calls `follow` with the place now, and whenever a link or the browser's Back changes it.
function followAddress(follow) {
  const read = () => follow(location.hash.slice(1))
  addEventListener('hashchange', read)
  read()
}

const sum = values => values.reduce((total, value) => total + value, 0)
const countOf = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`
const COLOR_NAMES = {B: 'Black', W: 'White'}
const opponent = color => (color === 'B' ? 'W' : 'B')
const clamp = (value, least, most) => Math.min(Math.max(value, least), most)
const stoneIcon = color => html('span', {class: `icon ${color}`, role: 'img', 'aria-label': COLOR_NAMES[color]})

