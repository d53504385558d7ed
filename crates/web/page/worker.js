// Runs after the bindings of the engine. Its first message is the engine itself; the rest are requests.

/** @type {(letter: import("./protocol.js").Letter) => void} */
const post = (letter) => self.postMessage(letter);

/** The engine calls this. @type {(news: string) => void} */
self.tell = (news) => post({ news: JSON.parse(news) });

/** Gives up, for good. The engine calls this too. @type {(cause: string) => void} */
self.fail = (failure) => post({ failure });

/** @param {string} packed gzip, in base 64 */
async function load(packed) {
  const text = atob(packed);
  // In a page that is opened from disk, WebKit does not let a worker read a Blob.
  const zipped = new Response(new Uint8Array(text.length).map((_, at) => text.charCodeAt(at))).body;
  const code = await new Response(zipped?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  wasm_bindgen.initSync({ module: code });
}

/** @param {Uint8Array | object} request */
function answer(request) {
  try {
    const isFile = request instanceof Uint8Array;
    post(JSON.parse(isFile ? wasm_bindgen.decode(request) : wasm_bindgen.respond(JSON.stringify(request))));
  } catch (error) {
    const isMemory = /unreachable|out of memory|allocation|string length/i.test(String(error));
    self.fail(isMemory ? "the engine ran out of memory: the dlx command can use more" : `the engine failed (${error})`);
  }
}

self.onmessage = (first) => {
  const loaded = load(first.data);
  self.onmessage = ({ data }) =>
    loaded.then(
      () => answer(data),
      (error) => self.fail(`the engine could not start in this browser (${error})`),
    );
};
