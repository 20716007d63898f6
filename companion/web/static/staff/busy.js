// Slow work behind a button.

/** Says `text` in `status` meanwhile, and keeps the buttons from being pressed twice. A refusal stays in `status`. */
export async function whileBusy(buttons, status, text, work) {
  for (const button of buttons) button.disabled = true;
  status.classList.remove("refused");
  status.textContent = text;
  try {
    await work();
    if (status.textContent === text) status.textContent = "";
  } catch (error) {
    if (error.status === undefined) throw error;
    status.classList.add("refused");
    status.textContent = error.message;
  } finally {
    for (const button of buttons) button.disabled = false;
  }
}
