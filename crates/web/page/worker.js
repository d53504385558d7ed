// Runs after the bindings of the engine. Its first message is the engine itself; the rest are requests.

/** @type {(letter: import("./protocol.js").Letter) => void} */
const post = (letter) => self.postMessage(letter);

/** The engine calls this. @type {(news: string) => void} */
self.tell = (news) => post({ news: JSON.parse(news) });

/** @param {string} packed gzip, in base 64 */
async function load(packed) {
  const text = atob(packed);
  const zipped = new Blob([new Uint8Array(text.length).map((_, at) => text.charCodeAt(at))]);
  const code = await new Response(zipped.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  wasm_bindgen.initSync({ module: code });
}

/** @param {Uint8Array | object} request */
function answer(request) {
  if (request instanceof Uint8Array) post({ answer: wasm_bindgen.decode(request) });
  else post(JSON.parse(wasm_bindgen.respond(JSON.stringify(request))));
}

self.onmessage = (first) => {
  const loaded = load(first.data);
  self.onmessage = ({ data }) => loaded.then(() => answer(data)).catch(reportError);
};
