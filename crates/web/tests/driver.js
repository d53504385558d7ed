// Starts a browser, and speaks WebDriver to it. Each driver must be on the path.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

/** How long to wait for anything, in milliseconds. */
const PATIENCE = 60_000;
/** How long to wait between two looks. */
const PAUSE = 25;
const OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
const AS_ROOT = process.getuid?.() === 0 ? ["--no-sandbox"] : [];

/** For each browser, the command of its driver and what that is asked for. */
export const BROWSERS = {
  chromium: [["chromedriver"], { "goog:chromeOptions": { args: ["--headless", ...OFFLINE, ...AS_ROOT] } }],
  firefox: [
    ["geckodriver"],
    { "moz:firefoxOptions": { args: ["-headless"], prefs: { "network.dns.disabled": true } } },
  ],
  webkit: [["xvfb-run", "-a", "-s", "-screen 0 1280x1024x24", "WebKitWebDriver"], {}],
};

/** Looks again until `look` gives something true. It is for looking only: an action that is repeated would hide a fault. */
export async function until(look, what, patience = PATIENCE) {
  const end = Date.now() + patience;
  while (Date.now() < end) {
    const result = await look();
    if (result) return result;
    await sleep(PAUSE);
  }
  throw new Error(`waited in vain for ${what}`);
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Gives `send`, which takes a path within the session and any body to post, and `quit`. */
export async function launch(name) {
  const [[program, ...flags], alwaysMatch] = BROWSERS[name];
  const port = await freePort();
  const driver = spawn(program, [...flags, `--port=${port}`], { stdio: "ignore", detached: true });
  await once(driver, "spawn");
  process.on("exit", () => process.kill(-driver.pid));
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));
  driver.unref();
  async function request(path, body, method = body ? "POST" : "GET") {
    const reply = await fetch(`http://127.0.0.1:${port}${path}`, {
      method,
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
    });
    const { value } = await reply.json();
    if (!reply.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  }
  await until(() => request("/status").catch(() => false), program);
  const { sessionId } = await request("/session", { capabilities: { alwaysMatch } });
  const send = (path, ...rest) => request(`/session/${sessionId}${path}`, ...rest);
  if (name === "firefox") {
    // Only a popup can be as narrow as a phone.
    const first = await send("/window");
    await send("/execute/sync", { script: `open("", "", "width=400,height=400")`, args: [] });
    const findPopup = async () => (await send("/window/handles")).find((handle) => handle !== first);
    await send("/window", { handle: await until(findPopup, "a popup") });
  }
  return { send, quit: () => send("", undefined, "DELETE") };
}
