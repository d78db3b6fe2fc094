// Kubernetes quantities, as the API writes them: {"cpu": "1500m", "memory": "4Gi"}.

const DECIMAL = { n: 1e-9, u: 1e-6, m: 1e-3, '': 1, k: 1e3, M: 1e6, G: 1e9, T: 1e12, P: 1e15, E: 1e18 };
const BINARY = ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
/** So that what would round to 1,024 GiB is 1 TiB. */
const JUST_UNDER = 1024 / 1023.95;
const FIRST = ['cpu', 'memory'];

export function amountOf(resources, name) {
  if (!resources || !Object.hasOwn(resources, name)) return 0;
  const [, digits, suffix] = /^(.*?)([KMGTPE]i|[numkMGTPE])?$/.exec(resources[name]);
  return Number(digits) * (DECIMAL[suffix ?? ''] ?? 1024 ** BINARY.indexOf(suffix));
}

const inBytes = (name) => /memory|storage|^hugepages-/.test(name);

/** What a price is for. */
export const unitText = (name) => `1 ${inBytes(name) ? 'GiB of ' : ''}${name}`;

export function amountText(name, amount) {
  if (amount === 0 || !inBytes(name)) {
    return d3.format(Math.abs(amount) >= 100 ? ',.0f' : ',.3~f')(amount);
  }
  const power = Math.max(0, Math.min(BINARY.length - 1, Math.floor(Math.log2(Math.abs(amount) * JUST_UNDER) / 10)));
  return `${d3.format(',.1~f')(amount / 1024 ** power)}\u00a0${BINARY[power]}B`;
}

/** Those that any of the maps has some of: cpu and memory first, and pods last. */
export function resourceNames(maps) {
  const names = new Set(maps.flatMap((map) => Object.keys(map ?? {}).filter((name) => amountOf(map, name) > 0)));
  const rank = (name) => (FIRST.includes(name) ? 0 : name === 'pods' ? 2 : 1);
  return d3.sort(names, rank, (name) => name);
}

export function resourcesText(resources) {
  return resourceNames([resources])
    .map((name) => [name, amountOf(resources, name)])
    .map(([name, amount]) => `${amountText(name, amount)}\u00a0${name === 'pods' && amount === 1 ? 'pod' : name}`)
    .join(', ');
}

export const shortName = (name) => name.slice(name.lastIndexOf('/') + 1);
