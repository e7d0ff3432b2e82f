const CHEVRON =
  "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'><path d='m4 6 4 4 4-4' fill='none' stroke='gray' stroke-width='1.6' stroke-linecap='round'/></svg>";

export const stylesheet = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f6f7f9, #0e1014);
  --card: light-dark(#ffffff, #171a21);
  --well: light-dark(#f6f7f9, #1e222b);
  --line: light-dark(#e3e6eb, #2a2f3a);
  --edge: light-dark(#c9ced8, #414857);
  --text: light-dark(#1a1f2b, #eceef2);
  --quiet: light-dark(#5b6475, #a0a8b8);
  --accent: #4f46e5;
  --link: light-dark(#4f46e5, #a5b0ff);
  --problem: light-dark(#a8172f, #ffb3bd);
  --problem-well: light-dark(#fdf0f2, #34191f);
  --done: light-dark(#0b7043, #86e0b2);
  --done-well: light-dark(#e7f7ee, #14291f);
  --caution: light-dark(#744a00, #f3d08a);
  --caution-well: light-dark(#fdf7e7, #2c2413);
}
* { box-sizing: border-box; margin: 0; }
body {
  min-height: 100vh;
  padding: clamp(24px, 10vh, 96px) 16px 48px;
  background: var(--page);
  color: var(--text);
  font: 15px/1.5 Inter, system-ui, -apple-system, 'Segoe UI', sans-serif;
  overflow-wrap: anywhere;
}
header, main, footer { max-width: 440px; margin-inline: auto; }
header { display: flex; align-items: center; justify-content: center; gap: 10px; margin-bottom: 28px; font-size: 18px; font-weight: 600; letter-spacing: -0.02em; }
main {
  padding: clamp(24px, 6vw, 36px);
  background: var(--card);
  border: 1px solid var(--line);
  border-radius: 14px;
  box-shadow: 0 1px 2px #0000000a, 0 12px 32px #0000000d;
}
main, main form { display: grid; grid-template-columns: minmax(0, 1fr); gap: 20px; }
footer { margin-top: 24px; color: var(--quiet); font-size: 14px; text-align: center; }
h1 { font-size: 22px; font-weight: 600; line-height: 1.3; letter-spacing: -0.02em; }
hgroup p { margin-top: 8px; color: var(--quiet); }
strong { color: var(--text); font-weight: 500; }
a, button.link { padding: 0; border: 0; background: none; color: var(--link); font: inherit; font-weight: 500; text-decoration: none; cursor: pointer; }
a:hover, button.link:hover { text-decoration: underline; }
.field { display: grid; grid-template-columns: minmax(0, 1fr) auto; gap: 6px; align-content: start; font-size: 14px; }
.field label { font-weight: 500; }
.field :is(input, select, small) { grid-column: 1 / -1; }
.field a { grid-area: 1 / 2; }
small { color: var(--quiet); font-size: 13px; }
input, select, .button { width: 100%; height: 42px; padding: 0 12px; border: 1px solid var(--edge); border-radius: 8px; background: var(--card); color: inherit; font: inherit; font-size: 15px; }
select { appearance: none; padding-right: 36px; background: var(--card) url("data:image/svg+xml,${CHEVRON}") no-repeat right 12px center / 16px; text-overflow: ellipsis; }
@media (pointer: coarse) { input, select { font-size: 16px; } }
input:read-only { background: var(--well); color: var(--quiet); }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px; }
:is(input, select):focus-visible { outline-offset: -1px; }
.button { display: grid; place-items: center; font-weight: 500; cursor: pointer; }
.button:hover { background: var(--well); text-decoration: none; }
.button.primary { border-color: transparent; background: var(--accent); color: #fff; }
.button.primary:hover { background: #4338ca; }
.pair { display: grid; grid-template-columns: 1fr 1fr; gap: 12px; }
.pair .primary { order: 1; }
.or { display: flex; align-items: center; gap: 12px; color: var(--quiet); font-size: 13px; }
.or::before, .or::after { content: ''; flex: 1; border-top: 1px solid var(--line); }
.problem, .caution { padding: 10px 14px; border-radius: 8px; font-size: 14px; }
.problem { background: var(--problem-well); color: var(--problem); }
.caution { background: var(--caution-well); color: var(--caution); }
.mark { justify-self: center; width: 52px; padding: 12px; border-radius: 50%; fill: none; stroke: currentColor; stroke-width: 2.2; stroke-linecap: round; stroke-linejoin: round; }
.mark.done { background: var(--done-well); color: var(--done); }
.mark.failed { background: var(--problem-well); color: var(--problem); }
.mark + hgroup { text-align: center; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 8px 20px; padding: 14px 16px; border-radius: 8px; background: var(--well); font-size: 14px; }
dt { color: var(--quiet); }
.code, #user_code { font: 600 24px ui-monospace, Menlo, Consolas, monospace; letter-spacing: 0.12em; text-align: center; text-transform: uppercase; }
.code { padding: 18px; border-radius: 8px; background: var(--well); }
#user_code { height: 60px; }
`;
