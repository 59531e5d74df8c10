const playground = document.getElementById("playground");
playground.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.repeat) return;
  event.preventDefault();
  playground.requestSubmit();
});
