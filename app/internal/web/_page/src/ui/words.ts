import { chain, now } from "../chain/chain";
import type { Info, Terms } from "../chain/rows";

export const [second, minute, day] = [1000, 60_000, 86_400_000];

export const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export const sentence = (text: string) => capital(text) + (/[.!?]$/.test(text) ? "" : ".");

export const number = (n: number) => n.toLocaleString("en");

export const count = (n: number, noun: string) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

export const signUpText: Record<Info["sign_up"], string> = {
  anyone: "anyone",
  invited: "invited",
  validators: "invited by validators",
};

/** Who may add a player, on a chain that needs an invitation. */
export const inviter = () => (chain.signUp === "validators" ? "validator" : "member");

export function termsText(terms?: Terms): string {
  if (!terms) return "plain game";
  const parts = [terms.clock === "none" ? "no clock" : terms.clock, terms.rated ? "rated" : "casual"];
  if (terms.opening.length) parts.push("set opening");
  if (terms.draw_after) parts.push(`drawn after ${count(terms.draw_after, "move")}`);
  return parts.join(" · ");
}

const relative = new Intl.RelativeTimeFormat("en");
const units = [
  ["year", 31_536_000],
  ["month", 2_592_000],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

export function when(time?: string): string {
  if (!time) return "";
  const seconds = (Date.parse(time) - now()) / 1000;
  const unit = units.find(([, length]) => Math.abs(seconds) >= length);
  if (unit) return relative.format(Math.round(seconds / unit[1]), unit[0]);
  return seconds > 1 ? "in under a minute" : "just now";
}

export const dateText = (time?: string) =>
  time ? new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }) : "";

/** Says a length of time in the largest unit that is exact. */
export function lengthText(ms: number): string {
  const [unit, length] = units.slice(2).find(([, seconds]) => ms % (seconds * second) === 0) ?? ["second", 1];
  return count(ms / second / length, unit);
}

export function clockText(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  const [days, hours, minutes] = [Math.floor(seconds / 86_400), Math.floor(seconds / 3600) % 24, Math.floor(seconds / 60) % 60];
  const two = (n: number) => String(n).padStart(2, "0");
  if (days) return `${days}d ${hours}h`;
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}
