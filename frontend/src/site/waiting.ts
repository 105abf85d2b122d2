/** Shows a bar until the next page arrives. Not for downloads, after which this page stays. */
export function showWaitingForPages(): void {
  const bar = document.createElement("progress");
  bar.className = "waiting";
  bar.ariaLabel = "Loading";
  addEventListener("pageshow", () => bar.remove());
  addEventListener("keydown", ({ key }) => key === "Escape" && bar.remove());
  addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest(".page a, .masthead a");
    if (!(link instanceof HTMLAnchorElement) || link.target || link.origin !== location.origin) return;
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    const isPage = link.pathname.endsWith("/") && !link.pathname.startsWith("/api/");
    if (isPage && link.pathname !== location.pathname) document.body.append(bar);
  });
}
