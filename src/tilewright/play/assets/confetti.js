// A moment of celebration.

import { calm, html } from "./dom.js";

const SCRAPS = 60;

/** @param {HTMLElement} over */
export function confetti(over) {
  if (calm()) return;
  const { width, height } = over.getBoundingClientRect();
  for (let k = 0; k < SCRAPS; k++) {
    const scrap = over.appendChild(html("i", { class: "scrap" }));
    scrap.style.background = `hsl(${k * 47} 75% 62%)`;
    const [x, drift] = [Math.random() * width, 160 * (Math.random() - 0.5)];
    const transform = [
      `translate(${x}px, -20px) rotate3d(1, 1, 1, 0deg)`,
      `translate(${x + drift}px, ${height}px) rotate3d(1, 1, 1, ${300 + 600 * Math.random()}deg)`,
    ];
    const timing = {
      duration: 1500 + 900 * Math.random(),
      delay: 500 * Math.random(),
      easing: "ease-in",
    };
    scrap.animate({ transform, opacity: [1, 1, 0] }, timing).onfinish = () => scrap.remove();
  }
}
