// Finds a control by its label, scrolls to it, and returns where to tap; null if it cannot be tapped now.
function find(label, rowText) {
  const named = (element) => element.textContent.trim() === label || element.getAttribute("aria-label") === label;
  const ownWords = (element) => [...element.childNodes].some((node) => named(node instanceof Element ? node : new Option(node.textContent)));
  const matches = (element) => named(element) || ownWords(element) || [...element.querySelectorAll("p")].some(named);
  const inRow = (element) => !rowText || element.closest("li")?.textContent.includes(rowText);
  const controls = [...document.querySelectorAll("button:not([aria-busy], :disabled), a[href], label, summary")];
  const control = controls.find((element) => matches(element) && inRow(element) && element.checkVisibility());
  if (!control) return null;

  if (!control.closest("footer")) control.scrollIntoView({ block: "center" });
  const box = control.getBoundingClientRect();
  const point = { X: box.x + box.width / 2, Y: box.y + box.height / 2 };
  if (!control.contains(document.elementFromPoint(point.X, point.Y))) return null;
  window.tapMissed = true;
  // A redraw may put a twin in the control's place, and a second tap would then do the thing twice.
  const isTwin = (element) => element.tagName === control.tagName && matches(element) && inRow(element);
  const confirm = (event) => (window.tapMissed &&= !event.composedPath().some((element) => element === control || isTwin(element)));
  addEventListener("click", confirm, { once: true, capture: true });
  return point;
}
