// Turns keys into clicks, and drops the presses that came before anybody could have read the screen.
const READING_MS = 300; // The second half of a double tap comes within 250 ms.

let shownAt = performance.now();
let pointerDownAt = 0;
let keyBeingPressed = null;
let lastTap = { button: null, at: -Infinity };

// Call this when something new is under the user's finger.
export function markShown() {
  shownAt = performance.now();
}

// Call this when the user has gone back to what they have read already.
export function markKnown() {
  shownAt = -Infinity;
}

// A slow phone hands events over late, so what counts is when the finger or the key went down.
function pressedAt(click) {
  return keyBeingPressed?.timeStamp ?? (click.detail ? pointerDownAt : click.timeStamp);
}

// A button that matches `mustBeRead` waits for the reading. On any button, a burst of taps is one tap.
export function dropUnreadPresses(mustBeRead) {
  addEventListener("pointerdown", (event) => (pointerDownAt = event.timeStamp), true);
  addEventListener("keydown", dropUnmeantEnter, true);
  document.addEventListener("visibilitychange", markShown);
  addEventListener("click", (click) => {
    const button = click.target.closest("button");
    if (!button) return;
    const at = pressedAt(click);
    const isUnread = button.matches(mustBeRead) && at - shownAt < READING_MS;
    const isRepeat = click.detail > 0 && button === lastTap.button && at - lastTap.at < READING_MS;
    if (click.detail > 0 && (isRepeat || !isUnread)) lastTap = { button, at };
    if (!isUnread && !isRepeat) return;
    click.preventDefault();
    click.stopPropagation();
  }, true);
}

// Enter presses the focused button, also while it is held, and when it only ends an IME's conversion.
function dropUnmeantEnter(event) {
  const isUnmeant = event.repeat || event.isComposing || event.keyCode === 229;
  if (isUnmeant && event.code.endsWith("Enter") && !event.target.matches("textarea")) event.preventDefault();
}

// A clicked button must not keep the focus, or Space and Enter would press it again.
export function keepFocusOff(buttons) {
  addEventListener("mousedown", (event) => event.target.closest(buttons) && event.preventDefault());
}

// Presses the button whose data-key is the key that went down.
export function pressByKey(scope) {
  addEventListener("keydown", (event) => {
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("textarea")) return;
    // With an IME on, event.key is "Process" or a kana; event.code is the physical key.
    const key = event.code === "Backspace" ? "Z" : event.code.replace(/^(Digit|Numpad|Key)/, "");
    const button = scope()?.querySelector(`[data-key~="${CSS.escape(key)}"]:not([hidden])`);
    if (!button) return;
    event.preventDefault();
    keyBeingPressed = event;
    button.click();
    keyBeingPressed = null;
  });
}
