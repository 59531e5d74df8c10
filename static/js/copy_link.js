// The clipboard API needs HTTPS, which a team's own server may lack.
const [link, button] = [document.getElementById("link"), document.getElementById("copy")];
link.onclick = () => link.select();
button.onclick = () => {
  link.select();
  if (document.execCommand("copy")) button.textContent = "Copied";
};
