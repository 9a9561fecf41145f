// Presses the button whose data-key is the key that went down.
export function pressByKey(scope) {
  addEventListener("keydown", (event) => {
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("textarea")) return;
    // With an IME on, event.key is "Process" or a kana; event.code is the physical key.
    const key = event.code === "Backspace" ? "Z" : event.code.replace(/^(Digit|Numpad|Key)/, "");
    const button = scope()?.querySelector(`[data-key~="${CSS.escape(key)}"]:not([hidden])`);
    if (!button) return;
    event.preventDefault();
    button.click();
  });
}
