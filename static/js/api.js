// Requests to the server. An important one is retried until it is answered, and the page shows why it waits.

const MAX_RETRY_DELAY_MS = 5000;
const REQUEST_TIMEOUT_MS = 15000;

export const campaignApi = (slug) => `/api/v1/campaigns/${encodeURIComponent(slug)}`;

/** Returns a random idempotency key. `crypto.randomUUID` is missing on plain HTTP. */
export const createKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** The server refuses a request with these headers if another user has signed in since the page was rendered. */
export const getRequestHeaders = () => ({
  // Read each time, because signing in again in another tab changes it.
  "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "",
  "Dokodare-User": document.body.dataset.user,
});

/** Sends the request once. Resolves to {status, body}, or to {trouble} if it should be retried. */
export async function attempt(url, data, method = "POST", { key, signal } = {}) {
  const headers = getRequestHeaders();
  const isJson = method === "POST" && !(data instanceof URLSearchParams);
  if (isJson) headers["Content-Type"] = "application/json";
  if (key && method === "POST") headers["Idempotency-Key"] = key;
  try {
    const body = isJson ? JSON.stringify(data ?? {}) : data;
    const timeout = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
    const response = await fetch(url, { method, headers, body, signal: signal ? AbortSignal.any([signal, timeout]) : timeout });
    const { status } = response;
    if (response.redirected) return { trouble: "signed-out" };
    if (status >= 500) return { trouble: "failing" };
    const content = response.headers.get("Content-Type")?.includes("json") && status !== 204 && (await response.json());
    if (status === 401) return { trouble: content.trouble ?? "signed-out" };
    // An error page is a final answer too, and its heading is the reason.
    return { status, body: content || (response.ok ? {} : { detail: await readHeading(response) }) };
  } catch {
    return { trouble: "offline" };
  }
}

async function readHeading(response) {
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  return page.querySelector("h1")?.textContent ?? String(response.status);
}

/**
 * Retries until the server answers, and resolves to {status, body}. Every retry carries the same `key`, so the
 * server acts once and repeats its first response; pass `key: null` if the request is idempotent by itself.
 * Aborting `signal` stops the request and its retries, and resolves to {trouble}.
 */
export async function insist(url, data, method, { key = createKey(), signal } = {}) {
  for (let delay = 500; ; delay = Math.min(delay * 2, MAX_RETRY_DELAY_MS)) {
    const reply = await attempt(url, data, method, { key, signal });
    if (signal?.aborted) return reply;
    showTrouble(reply.trouble);
    if (!reply.trouble) return reply;
    await new Promise((resolve) => setTimeout(resolve, delay));
  }
}

/** Shows the notice for `trouble`, and hides the others. */
export function showTrouble(trouble) {
  for (const notice of document.querySelectorAll("[data-trouble]")) notice.hidden = notice.dataset.trouble !== trouble;
}

/** Shows why the server refused, or with no text takes that away. */
export function showRefusal(text = "") {
  const notice = document.querySelector("[data-refusal]");
  notice.textContent = text;
  notice.hidden = !text;
}
