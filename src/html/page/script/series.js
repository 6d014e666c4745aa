// Gives each series a colour and a shape of its own. Eight colours and seven shapes make 56 pairs.
import { seriesColour } from "ui/theme.js";

// Paths within a square from -1 to 1: circle, triangle, square, diamond, inverted triangle, cross, saltire.
const SHAPES = [
  "M1,0A1,1 0 1,1 -1,0A1,1 0 1,1 1,0Z",
  "M0,-1.2L1.2,.9L-1.2,.9Z",
  "M-.85,-.85H.85V.85H-.85Z",
  "M0,-1.25L1.25,0L0,1.25L-1.25,0Z",
  "M0,1.2L1.2,-.9L-1.2,-.9Z",
  "M-.4,-1.2H.4V-.4H1.2V.4H.4V1.2H-.4V.4H-1.2V-.4H-.4Z",
  "M0,-.5L.65,-1.15L1.15,-.65L.5,0L1.15,.65L.65,1.15L0,.5L-.65,1.15L-1.15,.65L-.5,0L-1.15,-.65L-.65,-1.15Z",
];

export const styled = (label, index) => ({ label, colour: seriesColour(index), shape: SHAPES[index % SHAPES.length] });

export const limitSeries = (label) => ({ label, colour: "--muted", shape: SHAPES[0], isLimit: true });
