// Changing the page a little at a time, so that a step stays quick and keeps the reader's place.
"use strict";

/**
 * Like replaceChildren, but a child that is already right stays, and is not laid out again.
 * @param {Element} parent
 * @param {Element[]} nodes
 */
function update(parent, nodes) {
  const old = [...parent.children];
  nodes.forEach((node, index) => {
    if (index >= old.length) parent.append(node);
    else if (!node.isEqualNode(old[index])) old[index].replaceWith(node);
  });
  for (const node of old.slice(nodes.length)) node.remove();
}

/**
 * Scroll a pane, and nothing outside it, until a row is well inside it.
 * @param {HTMLElement} pane
 * @param {HTMLElement | undefined} node
 */
function reveal(pane, node) {
  if (!node) return;
  const margin = Math.min(32, (pane.clientHeight - node.offsetHeight) / 4);
  const above = node.offsetTop - margin < pane.scrollTop;
  const below = node.offsetTop + node.offsetHeight + margin > pane.scrollTop + pane.clientHeight;
  if (above || below) {
    pane.scrollTop = node.offsetTop - Math.max(0, (pane.clientHeight - node.offsetHeight) / 2);
  }
}

/**
 * Give a class to just these nodes, of all those inside a container.
 * @param {Element} container
 * @param {string} className
 * @param {(Element | null | undefined)[]} nodes
 */
function mark(container, className, nodes) {
  for (const node of findAll(`.${className}`, container)) node.classList.remove(className);
  for (const node of nodes) node?.classList.add(className);
}

/**
 * Set an element's text. The whole of it is also its tooltip, since it may be cut to fit.
 * @param {string} id
 * @param {string} text
 */
function setText(id, text) {
  Object.assign(byId(id), { textContent: text, title: text });
}

/**
 * A name that loses its start if it does not fit.
 * @param {string} text
 * @param {string} className
 */
function nameTag(text, className = "") {
  const tag = element("span", `keep-end ${className}`, element("bdi", "", text));
  return Object.assign(tag, { title: text });
}
