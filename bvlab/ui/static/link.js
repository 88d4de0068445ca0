// Keeps the address bar in step with the screen, without a trip to the server.

// What the visitor chose with each control. It outlives scenes, and so carries across pages.
const chosen = (window.bvlabChosen ??= new Map(
  [...new URLSearchParams(location.search)].map(([name, value]) => [name, { value }]),
));

function startingPosition(control) {
  const { value, scope = control.scope } = chosen.get(control.name) ?? {};
  const position = value !== undefined && scope === control.scope ? nearest(control, value) : -1;
  if (position < 0) return remember(control, control.start);
  chosen.set(control.name, { value, scope });
  return position;
}

function nearest(control, value) {
  const exact = control.values.map(String).indexOf(value);
  if (exact >= 0 || value.trim() === "") return exact;
  const distances = control.values.map((step) => Math.abs(step - Number(value)));
  const least = Math.min(...distances);
  return Number.isFinite(least) ? distances.indexOf(least) : -1;
}

function remember(control, position) {
  chosen.set(control.name, { value: String(control.values[position]), scope: control.scope });
  return position;
}

function writeLink(parameters) {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(parameters)) {
    if (value === null) url.searchParams.delete(name);
    else url.searchParams.set(name, value);
  }
  if (url.href !== location.href) history.replaceState(history.state, "", url);
}
