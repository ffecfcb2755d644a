#pragma once

#include <string_view>

namespace onegin::io {

inline constexpr std::string_view report_style = R"css(
:root { color-scheme: light dark; --paper: #fff; --ink: #1c1f24; --soft: #565c66; --rule: #d5d8dd }
@media screen and (prefers-color-scheme: dark) {
  :root { --paper: #15181c; --ink: #e4e6ea; --soft: #a6acb6; --rule: #3b4048 }
}
body { max-width: 1040px; margin: 0 auto; padding: 20px 16px 48px; overflow-wrap: anywhere;
  background: var(--paper); color: var(--ink); font: 15px/1.45 Helvetica, Arial, sans-serif }
h1 { margin: 0; font-size: 26px }
h2 { margin: 30px 0 10px; padding-bottom: 4px; font-size: 18px; border-bottom: 1px solid var(--rule) }
h3 { margin: 14px 0 4px; font-size: 15px }
h4 { margin: 0 0 3px; font-size: 13px }
p { margin: 6px 0 }
.soft, small { color: var(--soft) }
p.soft { font-size: 13px }
.omitted { font-size: 13px; font-style: italic; color: var(--soft) }
.warning { padding: 2px 10px; border-left: 4px solid #d55e00 }
.beside { display: flex; flex-wrap: wrap; gap: 0 40px }
.beside > * { flex: 1 1 340px; min-width: 0 }
figure { margin: 0; break-inside: avoid }
h2, h3 { break-after: avoid }

.tables { display: flex; flex-wrap: wrap; gap: 0 40px }
.table { margin: 8px 0 14px; overflow-x: auto; overflow-wrap: normal }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums;
  border-top: 1.5px solid; border-bottom: 1.5px solid }
th, td { padding: 3px 10px; text-align: right; vertical-align: top; white-space: nowrap }
th:first-child { padding-left: 2px; text-align: left }
thead { border-bottom: 1px solid }
tbody th { font-weight: normal }

.legend { display: flex; flex-wrap: wrap; gap: 2px 16px; margin: 6px 0 8px; padding: 0;
  list-style: none; font-size: 13px }
.swatch { width: 26px; height: 14px; margin-right: 6px; vertical-align: -2px }
.patterns { position: absolute; width: 0; height: 0 }
pattern rect { opacity: .22 }
pattern path { opacity: .6 }
.apart { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(290px, 100%), 1fr));
  gap: 4px 16px; align-items: end }
.apart > .chart { max-width: 560px }
.chart { container-type: inline-size; padding: 0 10px 44px }
.upper { padding-bottom: 10px }
.diagram { max-width: 100%; margin: auto }
.chart > svg, .diagram > svg { display: block; width: 100%; overflow: visible }
.diagram > svg { height: auto }
svg path { vector-effect: non-scaling-stroke; stroke-linejoin: round }
.grid { stroke: var(--rule); opacity: .6 }
.frame { fill: none; stroke: var(--soft); stroke-width: .75 }
.tick { fill: var(--soft) }
text { font-size: 12px; text-anchor: middle; dominant-baseline: central; fill: var(--soft);
  white-space: pre }
text.x { transform: translateY(13px) }
text.y { transform: translateX(-5px); text-anchor: end }
text.last { transform: translate(20px, 13px); text-anchor: end }
text.name { fill: var(--ink) }
text.x.name { transform: translateY(29px) }
text.note { fill: var(--ink); stroke: var(--paper); stroke-width: 5; stroke-linejoin: round;
  paint-order: stroke }
@container (max-width: 520px) { .crowded { display: none } }
)css";

}  // namespace onegin::io
