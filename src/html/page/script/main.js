// Puts the page together. A section with nothing to show returns nothing.
import { aboutSection, answerSection } from "sections/answer.js";
import { casesSection } from "sections/cases.js";
import { changesSection } from "sections/changes.js";
import { historySections } from "sections/history.js";
import { rooflineSection } from "sections/roofline.js";
import { standingSection } from "sections/standing.js";
import { sweepsSection } from "sections/sweeps.js";
import { h, present, replace } from "ui/dom.js";
import { followTheme } from "ui/theme.js";

const SECTIONS = [
  answerSection,
  changesSection,
  historySections,
  standingSection,
  sweepsSection,
  rooflineSection,
  casesSection,
  aboutSection,
];

followTheme();
const sections = present(SECTIONS.map((make) => make()));
replace(document.querySelector("main"), sections);
replace(
  document.querySelector("nav"),
  sections.map(({ id, dataset }) => id && h("a", { href: `#${id}` }, dataset.name)),
);
