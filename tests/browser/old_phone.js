// Takes from this browser what iOS 15.0 or Chrome 100 lacks. The lists come from floor.py.
(apis, selectors) => {
  for (const api of apis) {
    const path = api.split(".");
    const member = path.pop();
    delete path.reduce((owner, name) => owner[name], window)[member];
  }

  for (const owner of [Document.prototype, Element.prototype]) {
    for (const name of ["querySelector", "querySelectorAll", "matches", "closest"]) {
      const real = owner[name];
      if (!real) continue;
      owner[name] = function (selector) {
        if (new RegExp(selectors).test(selector)) throw new DOMException(selector, "SyntaxError");
        return real.call(this, selector);
      };
    }
  }

  window.FormData = class extends FormData {
    // biome-ignore lint/complexity/noUselessConstructor: it drops the second argument, the submitter
    constructor(form) {
      super(form);
    }
  };

  const focus = HTMLElement.prototype.focus;
  HTMLElement.prototype.focus = function () {
    focus.call(this);
  };
};
