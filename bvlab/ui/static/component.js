// Mounts a live scene in Streamlit, which calls this again whenever the data or the theme changes.

function loadPlotly() {
  return (window.bvlabPlotly ??= new Promise((loaded, failed) => {
    const script = make("script", "", document.head, { src: ASSETS + PLOTLY });
    script.onload = () => loaded(window.Plotly);
    script.onerror = () => {
      window.bvlabPlotly = undefined;
      failed(new Error("The chart library did not load. Reload the page."));
    };
  }));
}

export default async function mount({ parentElement, data, setTriggerValue }) {
  const Plotly = await loadPlotly();
  const scene = (parentElement.bvlabScene ??= new LiveScene(parentElement, Plotly));
  scene.report = setTriggerValue;
  scene.tools ??= new Tools(scene);
  scene.show(data);
  return () => {
    scene.tools.remove();
    scene.remove();
    delete parentElement.bvlabScene;
  };
}
