export const number = d3.format(',');
export const decimal = d3.format(',.2~f');

/** A cost: to a hundredth, or to three digits if it is below 1. */
export const money = (amount) => (Math.abs(amount) < 1 ? d3.format('.3~r')(amount) : d3.format(',.2f')(amount).replace(/\.00$/, ''));

export function count(amount, noun, plural = `${noun}s`) {
  return `${number(amount)} ${amount === 1 ? noun : plural}`;
}

/** Never shows nearly full as full, nor nearly empty as empty. */
export function percent(share) {
  if (share > 0 && share < 0.005) return '<1%';
  return `${share < 1 ? Math.min(99, Math.round(share * 100)) : Math.round(share * 100)}%`;
}

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const fullName = ({ namespace, name }) => (namespace ? `${namespace}/${name}` : name);

/** The first few, and how many more there are. */
export function some(texts, most) {
  const more = texts.length - most;
  return more > 0 ? `${texts.slice(0, most).join(', ')} and ${number(more)} more` : texts.join(', ');
}

export function ago(time) {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60000);
  if (minutes < 1) return 'just now';
  if (minutes < 120) return `${minutes} min ago`;
  return minutes < 2880 ? `${Math.floor(minutes / 60)} h ago` : `${Math.floor(minutes / 1440)} days ago`;
}

export const moment = (time) => new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

/** Whether the text has every word of the search, in any case. */
export function matches(search, text) {
  const lower = text.toLowerCase();
  return search.toLowerCase().split(/\s+/).every((word) => lower.includes(word));
}
