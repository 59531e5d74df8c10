// One key for each verdict and cause. Each control names its own in aria-keyshortcuts.
const form = document.getElementById("settle");
const piece = document.querySelector("abc-piece");

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.isComposing) return;
  if (event.target.matches("input:not([type=radio]), select, textarea")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  if (["Enter", " "].includes(event.key) && event.target.closest("a, button, summary")) return;
  const key = event.key === "Enter" ? "Enter" : event.key.toLowerCase();
  const control = [...form.elements].find((each) => each.ariaKeyShortcuts === key);
  if (control) {
    event.preventDefault();
    if (control.matches("input")) control.focus();
    control.click();
  } else if (key === " " && piece) {
    event.preventDefault();
    piece.togglePlay();
  }
});
