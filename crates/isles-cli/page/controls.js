// A control for each option in the library's list, and the buttons that start from a kind of input.

/** @import {OptionInfo} from "./api.js" */
import { find, make } from "./dom.js";
import { adopted, change, chosen, open, textsOf } from "./settings.js";
import { on, report, setup, state } from "./state.js";

/** The options that stand beneath the histogram. */
const PRIMARY = ["threshold", "dark", "smooth", "flatten"];
/** Those that say what the regions are, and that a preset therefore clears. */
const CHOICE = ["auto", "diameter", "threshold", "smooth", "flatten", "peak_share", "window"];
CHOICE.push("by_value", "by_label", "background", "foreground", "tolerance");

/** @type {{title: string, name: string, text: string, clears: string[]}[]} */
const PRESETS = [
  { title: "Auto", name: "auto", text: "", clears: ["dark"] },
  { title: "Threshold", name: "threshold", text: "otsu", clears: [] },
  { title: "Mask", name: "", text: "", clears: [] },
  { title: "Labels", name: "by_label", text: "", clears: ["dark"] },
  { title: "Classes", name: "by_value", text: "", clears: ["dark"] },
];

/** @type {Record<string, string>} */
const GUESSES = {
  Mask: "Opened as a mask, since it has only two values.",
  Labels: "Opened as a label image, since it has flat patches on a ground of 0.",
  Classes: "Opened as a map of classes, in which equal neighbours join.",
  Picture: "Opened with --auto, since it is no mask or label image.",
  LargePicture: "Opened with Otsu's threshold, since --auto would take long on so many pixels.",
};

/** An arrow key takes a number one up or down in its last digit. @param {KeyboardEvent} event @param {HTMLInputElement} input */
function stepNumber(event, input) {
  const sign = { ArrowUp: 1, ArrowDown: -1 }[event.key];
  const parts = /^(-?\d*\.?(\d*))([a-z]*\d?)$/.exec(input.value || (input.dataset.start ?? ""));
  if (!sign || !parts?.[1]) return;
  event.preventDefault();
  const digits = Math.min(parts[2].length, 2);
  const number = Number(parts[1]) + (sign * (event.shiftKey ? 10 : 1)) / 10 ** digits;
  input.value = number.toFixed(digits) + parts[3];
  input.dispatchEvent(new Event("change", { bubbles: true }));
}

/** @param {OptionInfo} info */
function field({ form, choices, isFixed, flag }) {
  if (form === "Switch") return make("input", { type: "checkbox" });
  if (choices.length > 0)
    return make("select", {}, ...["", ...choices].map((value) => make("option", { value }, value)));
  const input = make("input", {
    type: "text",
    readOnly: isFixed,
    autocomplete: "off",
    spellcheck: false,
    ariaLabel: flag,
  });
  if (!isFixed) input.addEventListener("keydown", (event) => stepNumber(event, input));
  return input;
}

/** @param {OptionInfo} info */
function control(info) {
  const { name, form, isFixed } = info;
  const fields = [Object.assign(field(info), { id: `option-${name}` })];
  const title = isFixed ? `${info.help}\n\nOnly the command line sets this.` : info.help;
  const row = make(
    "div",
    { className: "option", title },
    make("label", { htmlFor: fields[0].id }, info.flag),
    ...fields,
  );
  row.classList.toggle("wide", form === "Test" || form.startsWith("Grid"));
  row.addEventListener("change", () => {
    const [first] = fields;
    const texts = fields.map((it) => it.value.trim() || it.value).filter(Boolean);
    change({ [name]: "checked" in first && form === "Switch" ? (first.checked ? [""] : []) : texts });
  });

  let shown = "";
  /** @type {string | undefined} */
  let shownOfAuto;
  const update = () => {
    const [texts, [ofAuto]] = [isFixed ? info.given : textsOf(name), textsOf(name, chosen())];
    // To write a field anew makes the browser lay out the page, which would slow a drag.
    if (shown === JSON.stringify(texts) && shownOfAuto === ofAuto) return;
    row.classList.toggle("set", texts.length > 0);
    row.classList.toggle("chosen", ofAuto !== undefined);
    const count = form === "Test" ? texts.length + 1 : Math.max(texts.length, 1);
    while (fields.length > count) fields.pop()?.remove();
    while (fields.length < count) fields.push(row.appendChild(Object.assign(field(info), { id: "" })));
    for (const [nth, it] of fields.entries()) {
      // What is being typed stays, unless the option itself has changed.
      if (form !== "Switch" && shown !== JSON.stringify(texts)) it.value = texts[nth] ?? "";
      if (!("checked" in it)) {
        it.options[0].textContent = ofAuto ? `(${ofAuto})` : "";
      } else if (form === "Switch") {
        Object.assign(it, {
          checked: texts.length > 0,
          indeterminate: texts.length === 0 && ofAuto !== undefined,
        });
      } else {
        it.placeholder = ofAuto ?? info.value;
        it.dataset.start = ofAuto ?? "0";
      }
    }
    [shown, shownOfAuto] = [JSON.stringify(texts), ofAuto];
  };
  on(["settings", "result", "scene"], update);
  return row;
}

const offered = setup.options.filter((info) => !info.isFixed || info.given.length > 0);
const isPrimary = (/** @type {OptionInfo} */ info) => PRIMARY.includes(info.name);
find("div", "primary").append(...offered.filter(isPrimary).map(control));

// The presets and the histogram do most of the choosing, so the steps come before the rest of that.
const [choosing, steps, ...others] = new Set(setup.options.map((info) => info.group));
for (const group of [steps, choosing, ...others]) {
  const members = offered.filter((info) => info.group === group && !isPrimary(info));
  const details = make(
    "details",
    { open: group === steps },
    make("summary", {}, group),
    ...members.map(control),
  );
  details.open ||= members.some((info) => info.given.length > 0);
  find("div", "options").append(details);
}

const presets = PRESETS.map(({ title, name, text, clears }) => {
  const help = setup.options.find((info) => info.name === name)?.help ?? "The foreground is what is not 0";
  const button = make("button", { type: "button", title: help }, title);
  const cleared = Object.fromEntries([...CHOICE, ...clears].map((option) => [option, []]));
  button.addEventListener("click", () => {
    const isDark = name === "threshold" && chosen().some(([option]) => option === "dark");
    change({ ...cleared, ...(name && { [name]: [text] }), ...(isDark && { dark: [""] }) });
  });
  return button;
});
find("fieldset", "presets").append(...presets);

const adopt = find("button", "adopt");
adopt.addEventListener("click", () => change(adopted()));
find("button", "reset").addEventListener("click", () => open().catch(report));

on(["settings", "result", "scene"], () => {
  const pressed = PRESETS.find(({ name }) => textsOf(name).length > 0)?.name ?? "";
  for (const [nth, button] of presets.entries()) button.ariaPressed = String(PRESETS[nth].name === pressed);
  const guess = find("p", "guess");
  guess.textContent = GUESSES[state.guess] ?? "";
  guess.hidden = !guess.textContent;
  adopt.hidden = chosen().length === 0;
  find("div", "intensities").hidden = pressed.startsWith("by_");
});
