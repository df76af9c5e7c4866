// No form is sent twice, and one with data-confirm asks first. Both listen before htmx does.

// A plain form may leave its page in place: for a download, or if loading is stopped.
const PATIENCE_MS = 5000;
let onTheirWay = new WeakSet();

function cancel(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

// A quick reply may already have put another button, such as Undo, under the second click.
function dropSecondClick(event) {
  const button = event.target.closest("button, [type=submit]");
  if (event.detail > 1 && button?.type === "submit") cancel(event);
}

function guardSubmit(event) {
  const form = event.target;
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (onTheirWay.has(form) || (question && !confirm(question))) return cancel(event);
  if (form.getAttribute("method") === "post") {
    onTheirWay.add(form);
    setTimeout(() => onTheirWay.delete(form), PATIENCE_MS);
  }
}

document.addEventListener("click", dropSecondClick, { capture: true });
document.addEventListener("submit", guardSubmit, { capture: true });
document.addEventListener("htmx:afterRequest", ({ detail }) => onTheirWay.delete(detail.requestConfig.elt));
addEventListener("pageshow", () => (onTheirWay = new WeakSet()));
