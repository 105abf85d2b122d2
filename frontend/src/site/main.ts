import "./tokens.css";
import "./elements.css";
import "./components.css";
import { followJob } from "./jobs";
import { toggleTheme } from "./theme";
import { showWaitingForPages } from "./waiting";

showWaitingForPages();
for (const element of document.querySelectorAll<HTMLElement>("[data-job]")) void followJob(element);

document.addEventListener("click", async ({ target }) => {
  if (!(target instanceof HTMLElement)) return;
  if (target.closest("[data-toggle-theme]")) toggleTheme();
  if (target.matches(".copy button")) {
    const input = target.parentElement?.querySelector("input");
    input?.select();
    // Over plain HTTP there is no clipboard, and the selected link is left for Ctrl+C.
    if (!input || !navigator.clipboard) return;
    await navigator.clipboard.writeText(input.value);
    target.textContent = "Copied";
  }
});

document.querySelector<HTMLInputElement>("[webkitdirectory]")?.addEventListener("change", ({ target }) => {
  const { files, form } = target as HTMLInputElement;
  const paths = form?.elements.namedItem("paths") as HTMLInputElement;
  paths.value = JSON.stringify([...(files ?? [])].map((file) => file.webkitRelativePath));
});

// A button with data-confirm asks first, and a form with data-busy says what the server is doing.
document.addEventListener("submit", (event) => {
  const { target, submitter } = event;
  const question = submitter?.dataset.confirm;
  if (question && !confirm(question)) return event.preventDefault();
  if (!(target instanceof HTMLFormElement) || !target.dataset.busy) return;
  // biome-ignore lint/suspicious/noDocumentCookie: cookieStore needs HTTPS
  document.cookie = "downloaded=; max-age=0; path=/";
  const status = document.createElement("label");
  status.className = "hint";
  status.append(` ${target.dataset.busy} `, document.createElement("progress"));
  (submitter ?? target).after(status);
  addEventListener("pageshow", () => status.remove(), { once: true });
  const watching = setInterval(() => {
    if (!document.cookie.split("; ").includes("downloaded=1")) return;
    clearInterval(watching);
    status.remove();
  }, 200);
});
