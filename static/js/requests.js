// What every htmx request shares: failures are shown, and an ended session leads to the login page.

const toast = document.getElementById("toast");
let toastTimer;

export function complain(message) {
  toast.textContent = message;
  toast.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.hidden = true), 8000);
}

// Logging in again, in any tab, replaces the token that this page was rendered with.
document.addEventListener("htmx:configRequest", ({ detail: { headers, parameters } }) => {
  const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
  if (!token) return;
  headers["X-CSRFToken"] = token;
  delete parameters.csrfmiddlewaretoken;
});

document.addEventListener("htmx:sendError", () => complain("Seenbefore cannot be reached. Try again."));

document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const page = new DOMParser().parseFromString(xhr.responseText, "text/html");
  complain(page.querySelector("[data-reason]")?.textContent ?? `The request failed with status ${xhr.status}.`);
});

document.addEventListener("htmx:beforeSwap", (event) => {
  if (new URL(event.detail.xhr.responseURL).pathname === document.body.dataset.loginUrl) {
    event.preventDefault();
    location.reload();
  }
});
