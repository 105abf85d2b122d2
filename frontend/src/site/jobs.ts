import type { components } from "../api/schema";

/** Keeps the progress bar of templates/job.html moving, and reloads the page when its job ends. */
export async function followJob(element: HTMLElement): Promise<void> {
  const bar = element.querySelector("progress");
  const warning = element.querySelector<HTMLElement>("[data-no-worker]");
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, 400));
    const response = await fetch(`/api/jobs/${element.dataset.job}/`).catch(() => undefined);
    if (response && response.status >= 400 && response.status < 500) return;
    if (!response?.ok) continue;
    const job: components["schemas"]["Job"] = await response.json();
    if (job.state !== "waiting" && job.state !== "running") break;
    if (bar && job.progress > 0) bar.value = job.progress;
    if (warning) warning.hidden = job.worker_is_alive;
  }
  if (bar) bar.value = 1;
  if (isBusy) element.textContent = "Done. Reload the page to see the result.";
  else location.replace(location.href.replace(/#.*/, ""));
}

// A reload must not throw away a form that someone is filling in, nor cancel their move to another page.
let isBusy = false;
for (const event of ["input", "beforeunload"]) {
  addEventListener(event, () => {
    isBusy = true;
  });
}
