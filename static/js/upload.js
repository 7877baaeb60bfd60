// Sends videos one request each, so that a failure costs one file and only that one is sent again.

import { getRequestHeaders, showRefusal } from "./api.js";

const AT_ONCE = 3;
const HIDDEN = /(^|\/)(\.|__MACOSX\/)/;

const form = document.querySelector("#upload");
const start = document.querySelector("#start");
const controls = form.querySelector("fieldset");
const sending = form.querySelector("#sending");
const unsent = form.querySelector("#unsent");
const { mostBytes, mostFiles, ...says } = form.dataset;

let videos = [];
let filesAddress;

/** Files of every type are sent: only the server can tell whether one decodes as video, and it names the rest. */
function chosenVideos() {
  const label = form.querySelector("#label").value.trim();
  const files = [...form.querySelector("#folder").files, ...form.querySelector("#videos").files];
  return files
    .map((file) => ({ file, path: file.webkitRelativePath.replace(/^[^/]*\//, "") || file.name, bytesSent: 0 }))
    .filter(({ path }) => !HIDDEN.test(path))
    .map((video) => (label && !/\/|\.csv$/.test(video.path) ? { ...video, path: `${label}/${video.path}` } : video));
}

/** Resolves to the reply's body, which has a `detail` if it failed. Unlike fetch, this reports progress. */
function post(address, data, onProgress = () => {}) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open("POST", address);
    request.responseType = "json";
    for (const [name, value] of Object.entries(getRequestHeaders())) request.setRequestHeader(name, value);
    request.upload.addEventListener("progress", (event) => onProgress(event.loaded / event.total));
    request.addEventListener("loadend", () => resolve(request.response ?? { detail: says.unsent }));
    request.send(data);
  });
}

function showProgress() {
  const sum = (bytesOf) => videos.reduce((total, video) => total + bytesOf(video), 0);
  sending.querySelector("progress").value = sum((video) => video.bytesSent) / sum((video) => video.file.size) || 0;
  sending.querySelector("output").value = `${videos.filter((video) => video.hasArrived).length} / ${videos.length}`;
}

async function send(video) {
  const data = new FormData();
  data.set("path", video.path);
  data.set("file", video.file, "video");
  const reply =
    video.file.size > Number(mostBytes)
      ? { detail: says.tooLarge }
      : await post(filesAddress, data, (share) => (video.bytesSent = share * video.file.size));
  video.trouble = reply.detail;
  video.hasArrived = !reply.detail;
  video.bytesSent = video.hasArrived ? video.file.size : 0;
}

async function sendTheRest() {
  unsent.hidden = true;
  const ticking = setInterval(showProgress, 200);
  const waiting = videos.filter((video) => !video.hasArrived).reverse();
  const sendOneByOne = async () => {
    while (waiting.length) await send(waiting.pop());
  };
  await Promise.all(Array.from({ length: AT_ONCE }, sendOneByOne));
  clearInterval(ticking);
  showProgress();

  const failed = videos.filter((video) => !video.hasArrived);
  if (!failed.length) return startImport();
  unsent.querySelector("pre").textContent = failed.map((video) => `${video.path}: ${video.trouble}`).join("\n");
  unsent.querySelector("#go-on").disabled = failed.length === videos.length;
  unsent.hidden = false;
  unsent.querySelector("#resend").focus();
}

function startImport() {
  videos = [];
  start.elements.csrfmiddlewaretoken.value = getRequestHeaders()["X-CSRFToken"];
  start.submit();
}

function refusalOf(chosen) {
  if (!chosen.length) return says.none;
  if (chosen.length > Number(mostFiles)) return says.tooMany;
  const seen = new Set();
  const namesake = chosen.find(({ path }) => seen.size === seen.add(path).size);
  return namesake ? `${namesake.path}: ${says.twice}` : "";
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const chosen = chosenVideos();
  const options = new FormData(form);
  const refusal = refusalOf(chosen);
  showRefusal(refusal);
  if (refusal) return;
  controls.disabled = true;
  const reply = await post(location.pathname, options);
  if (reply.detail) {
    controls.disabled = false;
    return showRefusal(reply.detail);
  }
  [videos, filesAddress] = [chosen, reply.files];
  start.setAttribute("action", reply.start);
  controls.hidden = true;
  sending.hidden = false;
  sendTheRest();
});
unsent.querySelector("#resend").addEventListener("click", sendTheRest);
unsent.querySelector("#go-on").addEventListener("click", startImport);
addEventListener("beforeunload", (event) => videos.length && event.preventDefault());
