// Elements are made only here, from nodes and text, so nothing that a user wrote can become markup.

export const byId = id => document.getElementById(id);

const present = children => children.filter(child => child != null && child !== false);

export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...present(children));
  return made;
}

/** Replaces only the children that differ, so that a refresh keeps the focus and the selected text. */
export function fill(parent, ...children) {
  const focusedLink = parent.contains(document.activeElement) && document.activeElement.getAttribute("href");
  const wanted = present(children).map(child => child instanceof Node ? child : new Text(child));
  wanted.forEach((child, index) => {
    const old = parent.childNodes[index];
    if (!old) parent.append(child);
    else if (!old.isEqualNode(child)) old.replaceWith(child);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
  if (focusedLink) parent.querySelector(`[href="${CSS.escape(focusedLink)}"]`)?.focus({preventScroll: true});
}

/** @param tone "good", "bad" or "" */
export function report(box, tone, ...children) {
  box.className = `outcome ${tone}`;
  fill(box, ...children);
}

export const leaseLink = id => element("a", {href: `#${id}`}, `#${id}`);

export const typeBadge = type =>
  element("span", {class: "type", "data-type": type}, type === "AR" ? "Reservation" : type);

export function confirmed(question) {
  const dialog = byId("confirm");
  byId("question").textContent = question;
  dialog.returnValue = "no";
  dialog.showModal();
  return new Promise(resolve =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), {once: true}));
}
