// A double click must not upload a file twice, or make a decision that then conflicts with itself.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button.ls-button:not([type=button])")) event.preventDefault();
});
