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

function setChildren(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(child => child !== false && child != null))
  return element
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children)
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children)

const COLOR_NAMES = {B: 'Black', W: 'White'}
const opponent = color => (color === 'B' ? 'W' : 'B')
const clamp = (value, least, most) => Math.min(Math.max(value, least), most)
const stoneIcon = color => html('span', {class: `icon ${color}`, role: 'img', 'aria-label': COLOR_NAMES[color]})

