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
