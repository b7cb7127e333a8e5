import { $ } from "./dom.js";

/** The token is kept for every tab of this address, so that a copied link opens. */
function takeToken() {
  const given = new URLSearchParams(location.hash.slice(1));
  if (!given.has("token")) return false;
  localStorage.token = given.get("token");
  given.delete("token");
  history.replaceState(null, "", `#${given}`); // so that no copied link holds it
  return true;
}

takeToken();
addEventListener("hashchange", () => takeToken() && location.reload());

/** Calls the API, and throws an Error with the server's own sentence if it refuses. */
export async function call(method, route, { query, body, signal } = {}) {
  const headers = localStorage.token ? { Authorization: `Bearer ${localStorage.token}` } : {};
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const url = `api/${route}${query ? `?${new URLSearchParams(query)}` : ""}`;
  const response = await fetch(url, { method, headers, body, signal }).catch((error) => {
    throw signal?.aborted ? error : new Error("the server does not answer: check that situate serve is running");
  });
  if (response.headers.has("situate-token")) localStorage.token = response.headers.get("situate-token"); // for a ticket of one use
  if (response.ok) return response;
  if (response.status === 401 && !$("unlock").open) $("unlock").showModal();
  const refusal = await response.json().catch(() => null);
  const message = refusal?.error?.message ?? `the server failed (${response.status}): its log says why`;
  throw Object.assign(new Error(message), { status: response.status });
}

export const get = async (route, query, signal) => (await call("GET", route, { query, signal })).json();
export const post = async (route, body, signal) => (await call("POST", route, { body, signal })).json();

/** Waits for a request, and meanwhile shows the steps that the server is running. */
export async function watched(request, show) {
  let pending = true;
  const poll = async () => {
    const progress = pending && (await get("progress").catch(() => null));
    if (pending && progress) show(progress.tasks);
    if (pending) setTimeout(poll, 400);
  };
  setTimeout(poll, 200);
  return request.finally(() => (pending = false));
}

$("unlock").addEventListener("submit", (event) => {
  event.preventDefault();
  localStorage.token = $("token").value;
  location.reload();
});
