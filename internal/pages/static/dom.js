// Finding and making elements, with types that the checker can follow. List it first in `scripts`.
"use strict";

/**
 * An element that the page's template is sure to have.
 * @param {string} id
 */
function byId(id) {
  return findOne(`#${id}`, HTMLElement);
}

/**
 * The first match, which must be there and of this type: `findOne("#query", HTMLInputElement)`.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} root
 */
function findOne(selector, type, root = document) {
  const found = root.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`The page has no ${type.name} for ${selector}`);
  return found;
}

/**
 * @param {string} selector
 * @param {ParentNode} root
 */
function findAll(selector, root = document) {
  return /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);
}

/**
 * A new element. Children that are strings become text, whatever they hold.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function element(tag, className = "", ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}
