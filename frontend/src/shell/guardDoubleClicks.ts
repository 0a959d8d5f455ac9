const buttonAt = ({ target }: Event) =>
  target instanceof Element ? target.closest("button, [role=menuitem], [role=option]") : null;

function drop(event: Event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * Makes a double click, or a held Enter, press one button once. The second press would repeat the first, or land on
 * whatever has taken its place. A button that is meant to be pressed in quick succession has `data-repeats`.
 */
export function guardDoubleClicks() {
  let first: Element | null = null;

  function onMouse(event: MouseEvent) {
    const button = buttonAt(event);
    if (event.detail <= 1) {
      if (event.type === "mousedown") first = button;
      return;
    }
    const mayRepeat = button === first && (!button || button.hasAttribute("data-repeats"));
    if (!mayRepeat) drop(event);
  }

  function onKeyDown(event: KeyboardEvent) {
    const button = buttonAt(event);
    if (event.repeat && event.key === "Enter" && button && !button.hasAttribute("data-repeats")) drop(event);
  }

  addEventListener("mousedown", onMouse, { capture: true });
  addEventListener("click", onMouse, { capture: true });
  addEventListener("keydown", onKeyDown, { capture: true });
}
