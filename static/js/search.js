// The search box: Enter searches, arrow down leaves for the results, and a dropped file is sent as a log.

import { complain } from "./requests.js";

const MAX_BYTES = 2 ** 20;
const box = document.querySelector("[data-search-box]");
const picker = box.form.elements.file;
const holdsLog = () => box.value.trim().includes("\n");
const restyle = () => box.classList.toggle("has-log", holdsLog());
const hasFile = (event) => event.dataTransfer.types.includes("Files");
let wasPasted = false;

function showDecidingLine() {
  const number = document.querySelector("[data-deciding-line]")?.dataset.decidingLine;
  if (number) box.scrollTo(0, (number - 2) * parseFloat(getComputedStyle(box).lineHeight));
}

restyle();
showDecidingLine();

box.addEventListener("input", ({ inputType }) => {
  restyle();
  // Someone who is editing the log must not lose their place.
  wasPasted = inputType === "insertFromPaste";
});

document.addEventListener("htmx:afterSettle", () => wasPasted && showDecidingLine());

box.form.addEventListener("htmx:confirm", (event) => {
  if ((picker.files[0] ?? new Blob([box.value])).size > MAX_BYTES) {
    event.preventDefault();
    picker.value = "";
    complain("This is more than 1 MB. Paste the part around the error.");
  }
});

box.form.addEventListener("htmx:beforeSend", () => (picker.value = ""));

box.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    box.form.requestSubmit();
    // Puts away a phone's keyboard.
    if (matchMedia("(pointer: coarse)").matches) box.blur();
  } else if (event.key === "ArrowDown" && !holdsLog()) {
    event.preventDefault();
    document.querySelector("[data-row] a[href]")?.focus();
  }
});

document.addEventListener("dragover", (event) => {
  if (!hasFile(event)) return;
  event.preventDefault();
  box.classList.add("drop-target");
});

document.addEventListener("dragleave", () => box.classList.remove("drop-target"));

document.addEventListener("drop", (event) => {
  if (!hasFile(event)) return;
  event.preventDefault();
  box.classList.remove("drop-target");
  picker.files = event.dataTransfer.files;
  box.form.requestSubmit();
});
