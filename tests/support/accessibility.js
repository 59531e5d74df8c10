// The serious and critical findings of axe-core, which is already on the page.
async () => {
  const found = [];
  const root = document.documentElement;
  if (root.scrollWidth > root.clientWidth) found.push("the page scrolls sideways");
  const themes = { light: {}, dark: { runOnly: ["color-contrast", "link-in-text-block"] } };
  for (const [theme, rules] of Object.entries(themes)) {
    root.dataset.theme = theme;
    const { violations } = await axe.run({ ...rules, resultTypes: ["violations"], iframes: false, preload: false });
    for (const { id, impact, nodes } of violations) {
      const places = nodes.slice(0, 3).map((node) => node.html.slice(0, 120));
      if (impact === "serious" || impact === "critical") found.push(`${id} (${impact}, ${theme}) at ${places}`);
    }
  }
  delete root.dataset.theme;
  return found;
}
