// Copies of index.html's templates.

export const fromTemplate = (id) =>
  document.getElementById(id).content.firstElementChild.cloneNode(true);
