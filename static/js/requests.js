// What requests share: failures are shown, and an ended session leads to the login page.

const toast = document.getElementById("toast");
let toastTimer;

export function complain(message) {
  toast.textContent = message;
  toast.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.hidden = true), 8000);
}

// Logging in again, in any tab, replaces the token that this page was rendered with.
const currentToken = () => document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];

// Django checks the last value. The rendered one stays, as the server tells a form that is sent twice by it.
document.addEventListener("formdata", ({ formData }) => {
  const token = currentToken();
  if (token && formData.has("csrfmiddlewaretoken")) formData.append("csrfmiddlewaretoken", token);
});

document.addEventListener("htmx:configRequest", ({ detail: { headers, parameters } }) => {
  const token = currentToken();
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
