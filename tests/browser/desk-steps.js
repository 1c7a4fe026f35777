// What a teacher does at the desk, for the tests that need one.

import { dialog, shows } from "./harness.js";

export const choose = (page, label, option) => dialog(page).getByLabel(label, { exact: true }).last().selectOption({ label: option });
export const tab = (page, name) => page.getByRole("link", { name, exact: true }).click();

export async function pressNext(page, label) {
  await shows(page, "#next", label);
  await page.click("#next");
}

export async function typeBoard(page, board) {
  await choose(page, "Puzzle", "Type a board");
  await dialog(page).getByLabel("The board", { exact: true }).last().fill(board);
  await dialog(page).locator(".picker").last().getByText(/at best|dead end|not known/).waitFor();
}
