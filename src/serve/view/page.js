// The live page. It sends what the designer does, and swaps in the parts that the server draws.
(() => {
  /** @typedef {{ action: string, level?: string, value?: string, typed?: string, list?: string }} Action */

  /** How long a field waits for the next keystroke, in milliseconds. */
  const TYPING_PAUSE = 350;

  /** @type {(id: string) => HTMLElement} */
  const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  /** @type {(milliseconds: number) => Promise<void>} */
  const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  const search = /** @type {HTMLInputElement} */ (byId("search"));
  const dialog = /** @type {HTMLDialogElement} */ (byId("save"));
  const tab = crypto.randomUUID();

  /** The markup that each part has now. @type {Map<string, string>} */
  const drawn = new Map();
  /** Actions that wait to be sent. A later value takes the place of an earlier one. @type {Map<string, Action>} */
  const waiting = new Map();
  let isSending = false;
  let typingTimer = 0;
  /** The revision on view, and the first that shows all that this tab has done. */
  let seen = 0;
  let awaited = 0;
  let polling = new AbortController();
  /** Whether to list the changes as soon as the view has caught up, and the id of the list that was then shown. */
  let wantsList = false;
  let listed = "";
  /** The slider under the pointer, which must not be set while it is held. @type {EventTarget | null} */
  let held = null;

  const focus = () => {
    const [level, result] = location.hash.slice(1).split("/");
    return { level, result: /^\d{1,6}$/.test(result) ? result : "0" };
  };

  /** Makes `old` like `fresh` in place, so that the focus, a drag and open groups last. @type {(old: Node, fresh: Node) => void} */
  const patchChildren = (old, fresh) => {
    const wanted = [...fresh.childNodes];
    wanted.forEach((child, index) => {
      const present = old.childNodes[index];
      if (!present) old.appendChild(child);
      else if (!isCounterpart(present, child)) present.replaceWith(child);
      else if (present instanceof Element && child instanceof Element) patchElement(present, child);
      else if (present.nodeValue !== child.nodeValue) present.nodeValue = child.nodeValue;
    });
    while (old.childNodes.length > wanted.length) old.lastChild?.remove();
  };

  /** @type {(old: Node, fresh: Node) => boolean} */
  const isCounterpart = (old, fresh) =>
    old.nodeName === fresh.nodeName && (!(old instanceof Element && fresh instanceof Element) || old.id === fresh.id);

  /** @type {(old: Element, fresh: Element) => void} */
  const patchElement = (old, fresh) => {
    if (old === held) return;
    for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
      const value = fresh.getAttribute(name);
      if (name === "open" || value === old.getAttribute(name)) continue;
      if (value === null) old.removeAttribute(name);
      else old.setAttribute(name, value);
    }
    if (old instanceof HTMLInputElement && old.value !== old.defaultValue) old.value = old.defaultValue;
    patchChildren(old, fresh);
  };

  /** @type {(parts: Record<string, string>) => void} */
  const show = (parts) => {
    const isSettled = !isSending && waiting.size === 0 && seen >= awaited;
    for (const [id, markup] of Object.entries(parts)) {
      // Fields that are ahead of the server are left alone until it has caught up.
      if (drawn.get(id) === markup || (id === "values" && !isSettled)) continue;
      drawn.set(id, markup);
      if (id === "overview") {
        byId(id).innerHTML = markup;
        if (markup) enhanceTable();
      } else {
        const template = document.createElement("template");
        template.innerHTML = markup;
        patchChildren(byId(id), template.content);
      }
    }
    document.title = `${document.querySelector("#heading h2")?.firstChild?.textContent?.trim()} – calibra`;
    if (wantsList && isSettled) {
      wantsList = false;
      listed = byId("changes").querySelector("ul")?.dataset.list ?? "";
      if (!dialog.open) dialog.showModal();
    }
  };

  /** Asks for the view, again and again. The server holds each answer back until there is news. */
  const poll = async () => {
    for (;;) {
      polling = new AbortController();
      const { signal } = polling;
      // A browser has only six connections to one server, so a tab that is out of view gives up its own.
      if (document.hidden) {
        await new Promise((resolve) => signal.addEventListener("abort", resolve));
        continue;
      }
      try {
        const query = new URLSearchParams({ tab, ...focus(), search: search.value, seen: String(seen) });
        const response = await fetch(`view?${query}`, { signal });
        if (!response.ok) throw new Error(await response.text());
        const view = await response.json();
        if (signal.aborted) continue;
        seen = view.revision;
        byId("stopped").hidden = true;
        const started = performance.now();
        show(view.parts);
        // News may come without a break, and the page must stay free for the designer.
        const pause = (view.parts.overview ? 300 : 15) + 2 * (performance.now() - started);
        await Promise.race([sleep(pause), new Promise((resolve) => signal.addEventListener("abort", resolve))]);
      } catch {
        if (signal.aborted) continue;
        byId("stopped").hidden = false;
        seen = 0;
        await sleep(1000);
      }
    }
  };

  /** Asks for the view at once, news or not. */
  const refresh = () => {
    drawn.delete("values");
    seen = 0;
    polling.abort();
  };

  /** Gives why the server refused an action, or nothing. @type {(action: Action) => Promise<string>} */
  const post = async (action) => {
    const headers = { "Content-Type": "application/json" };
    try {
      const response = await fetch("act", { method: "POST", headers, body: JSON.stringify(action), keepalive: true });
      if (!response.ok) return await response.text();
      awaited = await response.json();
      return "";
    } catch {
      return "That was not done, since the server does not answer.";
    }
  };

  /** Sends the waiting actions, one at a time and in order. */
  const send = async () => {
    clearTimeout(typingTimer);
    if (isSending || waiting.size === 0) return;
    isSending = true;
    for (const [key, action] of waiting) {
      waiting.delete(key);
      const refusal = await post(action);
      byId(dialog.open ? "save-refusal" : "refusal").textContent = refusal;
      if (action.action === "save" && !refusal) dialog.close();
      else if (dialog.open) wantsList = true;
    }
    isSending = false;
    refresh();
  };

  /** @type {(action: Action) => void} */
  const queue = (action) => {
    const key = `${action.action} ${action.value}`;
    waiting.delete(key);
    waiting.set(key, action);
  };

  /** @type {(element: Element) => string | undefined} */
  const idOfValue = (element) => element.closest("[data-value]")?.getAttribute("data-value") ?? undefined;

  byId("values").addEventListener("input", ({ target }) => {
    if (!(target instanceof HTMLInputElement)) return;
    const value = idOfValue(target);
    const field = /** @type {HTMLInputElement} */ (byId(`field-${value}`));
    if (target !== field) field.value = `${target.dataset.before}${target.value}${target.dataset.after}`;
    queue({ action: "set", level: focus().level, value, typed: field.value });
    clearTimeout(typingTimer);
    if (target === field) typingTimer = setTimeout(send, TYPING_PAUSE);
    else send();
  });
  byId("values").addEventListener("change", send);
  byId("values").addEventListener("pointerdown", ({ target }) => {
    if (target instanceof HTMLInputElement && target.type === "range") held = target;
  });
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, () => {
      if (!held) return;
      held = null;
      refresh();
    });
  }

  document.addEventListener("click", ({ target }) => {
    const button = target instanceof Element ? target.closest("button") : null;
    const action = button?.dataset.action;
    if (!button || !action) return;
    if (action === "close") return dialog.close();
    // A value that was typed a moment ago is not counted yet, but can be saved or reset.
    if (button.ariaDisabled === "true" && waiting.size === 0 && !isSending && seen >= awaited) return;
    const value = idOfValue(button);
    if (action === "review") {
      wantsList = true;
      byId("save-refusal").textContent = "";
      refresh();
    } else if (action === "save") queue({ action, list: listed });
    else if (action === "find") queue({ action, level: focus().level, value });
    else if (action === "undo") queue({ action, value });
    else queue({ action });
    // This button goes away with the change, so the keyboard goes on from the field.
    if (action === "undo" && !dialog.open) byId(`field-${value}`).focus();
    send();
  });

  addEventListener("hashchange", ({ oldURL }) => {
    send();
    refresh();
    if (new URL(oldURL).hash.slice(1).split("/")[0] === focus().level) return;
    byId("values").scrollTop = 0;
    byId("heading").focus({ preventScroll: true });
    scrollTo(0, 0);
  });
  search.addEventListener("input", refresh);
  document.addEventListener("visibilitychange", () => {
    send();
    refresh();
  });
  poll();
})();
