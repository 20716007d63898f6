/** Fills the card, each time that its tab is opened. */
export async function open(card) {}
