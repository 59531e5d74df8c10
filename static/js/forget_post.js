// A reload then asks for a page, and does not send the form again: this page, unless it names another.
const instead = document.querySelector("a[data-on-reload]");
history.replaceState(null, "", instead?.href ?? location.href);
